package main

import "github.com/deskhand/deskhand/desktop"

func openPlatform() *desktop.Platform {
	return &desktop.Platform{OS: "linux", Mod: desktop.Control}
}

func runMain(body func() int) int { return body() }
