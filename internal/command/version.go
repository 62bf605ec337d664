package command

import (
	"context"

	"github.com/deskhand/deskhand/internal/version"
)

func versionCommand() *Command {
	return Define(Spec{
		Name:    "version",
		Summary: "Print the version, as --version does",
		Example: "deskhand --version --json",
		Kind:    Manages,
		Place:   InCaller,
	}, func(context.Context, *Call, struct{}) (version.Info, error) {
		return version.Read(), nil
	})
}
