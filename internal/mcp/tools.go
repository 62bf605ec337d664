package mcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

const (
	listTool = "list"
	// selector is the argument that picks one of a tool's commands.
	selector = "action"
)

// tool is one or more commands under one name.
type tool struct {
	name    string
	members []member
}

type member struct {
	// action is empty for a tool's only command.
	action string
	cmd    *command.Command
}

// PlaceOf names the tool and the action under which cmd is offered. Some groups
// share a tool, since a model chooses worse from a long list.
func PlaceOf(cmd *command.Command) (name, action string) {
	group, sub := cmd.Words()
	switch {
	case cmd.MCP == command.InList && slices.Contains([]string{"", "list", "status", "info"}, sub):
		name, action = listTool, group
	case cmd.MCP == command.InList:
		name, action = listTool, cmd.Name
	case group == "open":
		name, action = "app", cmd.Name
	case slices.Contains([]string{"dock", "menubar", "space", "notify", "system"}, group):
		name, action = "system", cmd.Name
	default:
		name, action = group, cmp.Or(sub, group)
	}
	underscores := strings.NewReplacer(" ", "_", "-", "_")
	return underscores.Replace(name), underscores.Replace(action)
}

func toolsOf(commands command.Catalogue, scripts bool) []*tool {
	var tools []*tool
	for _, cmd := range commands {
		if !cmd.OnMCP() || cmd.Script && !scripts {
			continue
		}
		name, action := PlaceOf(cmd)
		at := slices.IndexFunc(tools, func(t *tool) bool { return t.name == name })
		if at < 0 {
			at, tools = len(tools), append(tools, &tool{name: name})
		}
		tools[at].members = append(tools[at].members, member{action, cmd})
	}
	for _, t := range tools {
		if only := &t.members[0]; len(t.members) == 1 && only.action == t.name {
			only.action = ""
		}
	}
	return tools
}

func (t *tool) actions() []string {
	var actions []string
	for _, m := range t.members {
		if m.action != "" {
			actions = append(actions, m.action)
		}
	}
	return actions
}

// fallback is the command that runs when no action is given, if there is one.
func (t *tool) fallback() *command.Command {
	for _, m := range t.members {
		if len(t.members) == 1 || m.action == t.name {
			return m.cmd
		}
	}
	return nil
}

// resolve reads a call's arguments into a command and its argument struct.
func (t *tool) resolve(raw []byte) (*command.Command, any, error) {
	cmd := t.fallback()
	object, err := command.ParseObject(raw)
	if err != nil {
		return cmd, nil, err
	}
	if given, ok := object[selector]; cmd == nil || ok && t.members[0].action != "" {
		action := strings.NewReplacer(`"`, "", " ", "_", "-", "_").Replace(strings.ToLower(string(given)))
		at := slices.IndexFunc(t.members, func(m member) bool { return m.action == action })
		if at < 0 {
			err := desktop.Errorf(desktop.InvalidArgument, "%s has no action %s", t.name, command.Excerpt(action))
			if !ok {
				err = desktop.Errorf(desktop.InvalidArgument, "%s needs an action", t.name)
			}
			return nil, nil, err.WithHint("use one of %s", strings.Join(t.actions(), ", "))
		}
		cmd = t.members[at].cmd
		delete(object, selector)
	}
	args, err := cmd.Decode(object, true)
	return cmd, args, err
}
