package main

import (
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/checkup"
	"github.com/deskhand/deskhand/internal/linux"
	"github.com/deskhand/deskhand/internal/linux/private"
)

func openPlatform() *desktop.Platform { return linux.Open() }

func runMain(body func() int) int { return body() }

func thisSystem() checkup.System {
	return checkup.System{Run: checkup.RunProcess, CheckPrivateDesktops: private.CheckPackages}
}
