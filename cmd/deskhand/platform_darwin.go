package main

import (
	"runtime"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/checkup"
	"github.com/deskhand/deskhand/internal/macos"
)

// Only a lock taken during initialisation keeps main on the main thread.
func init() { runtime.LockOSThread() }

func openPlatform() *desktop.Platform { return macos.Open(macos.ThisMac()) }

// runMain runs body while the main thread serves the run loop.
func runMain(body func() int) int { return macos.Serve(body) }

func thisSystem() checkup.System { return checkup.System{Mac: true, Run: checkup.RunProcess} }
