package main

import (
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux"
)

func openPlatform() *desktop.Platform { return linux.Open() }

func runMain(body func() int) int { return body() }
