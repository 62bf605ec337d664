// Deskhand lets an agent see and operate desktop applications.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/deskhand/deskhand/internal/cli"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/mcp"
)

func main() {
	os.Exit(runMain(run))
}

func run() int {
	// The first signal cancels, so that held keys are let go. A second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return program().Run(ctx, os.Args[1:])
}

func program() cli.Program {
	return cli.Program{
		Commands:     slices.Concat(command.All(), mcp.Commands(), platformCommands()),
		OpenPlatform: openPlatform,
		EnterDesktop: enterDesktop,
		Stdin:        os.Stdin,
		Stdout:       os.Stdout,
		Stderr:       os.Stderr,
	}
}
