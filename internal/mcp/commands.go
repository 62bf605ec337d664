package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

// Commands are those that start and describe the server.
func Commands() command.Catalogue {
	return command.Catalogue{serveCommand(), toolsListCommand(), toolsDescribeCommand()}
}

type serveArgs struct {
	AllowForeground bool `json:"allow_foreground,omitempty" help:"let calls take the focus and the pointer without asking the user"`
}

func serveCommand() *command.Command {
	return command.Define(command.Spec{
		Name:     "mcp",
		Aliases:  []string{"mcp serve"},
		Summary:  "Serve the Model Context Protocol on standard input and output",
		Example:  "deskhand mcp --allow-foreground",
		Kind:     command.Manages,
		Place:    command.InCaller,
		Deadline: command.NoDeadline,
	}, func(ctx context.Context, call *command.Call, args serveArgs) (command.Streamed, error) {
		defer tuneProcess(call.Caller)()
		return command.Streamed{}, serve(ctx, call.Caller, args.AllowForeground)
	})
}

type toolList struct {
	Tools []*sdk.Tool `json:"tools"`
	Count int         `json:"count"`
}

func (l toolList) Text() string {
	lines := make([]string, len(l.Tools))
	for i, t := range l.Tools {
		lines[i] = fmt.Sprintf("%-12s %s", t.Name, strings.ReplaceAll(t.Description, "\n", "\n             "))
	}
	return strings.Join(lines, "\n")
}

func toolsListCommand() *command.Command {
	return command.Define(command.Spec{
		Name:    "tools list",
		Summary: "List the MCP tools; with --json, their schemas",
		Example: "deskhand tools --json",
		Default: true,
		Kind:    command.Manages,
		Place:   command.InCaller,
	}, func(_ context.Context, call *command.Call, _ struct{}) (toolList, error) {
		tools := describe(toolsOf(call.Caller.Runtime.Commands, call.Policy.OffersScripts()))
		return toolList{tools, len(tools)}, nil
	})
}

type describeArgs struct {
	Name string `json:"name" arg:"TOOL" required:"true" help:"the tool's name"`
}

type toolDetail struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	InputSchema *schema `json:"input_schema"`
}

func (d toolDetail) Text() string {
	// A schema holds strings only, which always encode.
	input, _ := json.MarshalIndent(d.InputSchema, "", "  ")
	return d.Name + "\n" + d.Description + "\n" + string(input)
}

func toolsDescribeCommand() *command.Command {
	return command.Define(command.Spec{
		Name:    "tools describe",
		Summary: "Print one MCP tool's schema, with every argument explained",
		Example: "deskhand tools describe see",
		Kind:    command.Manages,
		Place:   command.InCaller,
	}, func(_ context.Context, call *command.Call, args describeArgs) (toolDetail, error) {
		tools := toolsOf(call.Caller.Runtime.Commands, call.Policy.OffersScripts())
		at := slices.IndexFunc(tools, func(t *tool) bool { return t.name == strings.ReplaceAll(args.Name, "-", "_") })
		if at < 0 {
			return toolDetail{}, desktop.Errorf(desktop.InvalidArgument, "there is no tool %s", command.Excerpt(args.Name)).
				WithHint("`deskhand tools` lists them")
		}
		return toolDetail{tools[at].name, tools[at].description(), tools[at].schema()}, nil
	})
}
