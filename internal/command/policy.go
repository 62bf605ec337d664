package command

import (
	"context"

	"github.com/deskhand/deskhand/permissions"
)

func policyShowCommand() *Command {
	const name = "policy show"
	return Define(Spec{
		Name:    name,
		Summary: "Print the rules in force, and where each comes from",
		Details: "A running host answers, since its policy is the one that applies.",
		Example: "deskhand policy show",
		Default: true,
		Kind:    Manages,
		Place:   InBoth,
	}, func(ctx context.Context, call *Call, _ struct{}) (permissions.Report, error) {
		if report, asked, err := askRunningHost[permissions.Report](ctx, call, name); asked || err != nil {
			return report, err
		}
		return call.Policy.Report(call.Platform.Mod)
	})
}
