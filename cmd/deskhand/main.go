// Deskhand lets an agent see and operate desktop applications.
package main

import (
	"context"
	"os"
	"slices"

	"github.com/deskhand/deskhand/internal/checkup"
	"github.com/deskhand/deskhand/internal/cli"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/mcp"
)

func main() {
	os.Exit(runMain(func() int { return program().Run(context.Background(), os.Args[1:]) }))
}

func program() cli.Program {
	return cli.Program{
		Commands:     slices.Concat(command.All(), mcp.Commands(), platformCommands(), checkup.Commands(thisSystem())),
		OpenPlatform: openPlatform,
		EnterDesktop: enterDesktop,
		Stdin:        os.Stdin,
		Stdout:       os.Stdout,
		Stderr:       os.Stderr,
	}
}
