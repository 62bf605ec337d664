package main

import (
	"context"
	"io"

	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/linux/private"
)

func enterDesktop(name string) (attended bool, err error) { return private.Enter(name) }

func platformCommands() command.Catalogue { return command.DesktopCommands(privateDesktops{}) }

// privateDesktops presents the Linux backend's desktops to the catalogue.
type privateDesktops struct{}

func (privateDesktops) Start(ctx context.Context, want command.PrivateDesktop) (command.PrivateDesktop, error) {
	started, err := private.Start(ctx, want.Name, private.Options{Width: want.Width, Height: want.Height, Attended: want.Attended})
	return command.PrivateDesktop(started), err
}

func (privateDesktops) List(ctx context.Context) ([]command.PrivateDesktop, error) {
	found, err := private.List(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]command.PrivateDesktop, len(found))
	for i, d := range found {
		all[i] = command.PrivateDesktop(d)
	}
	return all, nil
}

func (privateDesktops) Stop(ctx context.Context, name string) error { return private.Stop(ctx, name) }

func (privateDesktops) Spawn(name string, argv []string) (pid int, log string, err error) {
	started, err := private.Spawn(name, private.Program{Argv: argv})
	return started.PID, started.Log, err
}

func (privateDesktops) Run(ctx context.Context, name string, argv []string, stdout, stderr io.Writer) (int, error) {
	return private.Run(ctx, name, private.Program{Argv: argv}, stdout, stderr)
}
