package main

import (
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

func enterDesktop(string) (attended bool, err error) {
	return false, desktop.Errorf(desktop.Unsupported, "this build has no private desktops").
		WithHint("drop --desktop, or unset DESKHAND_DESKTOP")
}

func platformCommands() command.Catalogue { return nil }
