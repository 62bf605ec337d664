package command

import (
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

// Catalogue is a set of commands.
type Catalogue []*Command

// Find is the command with this name or alias, or the default of this group.
func (c Catalogue) Find(name string) (*Command, error) {
	if cmd := c.Lookup(name); cmd != nil {
		return cmd, nil
	}
	names := make([]string, len(c))
	for i, cmd := range c {
		names[i] = cmd.Name
	}
	err := desktop.Errorf(desktop.InvalidArgument, "there is no command %s", Excerpt(name))
	if near := Nearest(name, names); near != "" {
		return nil, err.WithHint("did you mean `%s`?", near)
	}
	return nil, err.WithHint("run `deskhand --help` for the list")
}

// Lookup is like Find, but nil for an unknown name.
func (c Catalogue) Lookup(name string) *Command {
	for _, cmd := range c {
		group, _ := cmd.Words()
		if cmd.Name == name || slices.Contains(cmd.Aliases, name) || cmd.Default && group == name {
			return cmd
		}
	}
	return nil
}

// Groups lists the commands' first words, in order.
func (c Catalogue) Groups() []string {
	var groups []string
	for _, cmd := range c {
		if group, _ := cmd.Words(); !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// Group lists the commands whose first word is name.
func (c Catalogue) Group(name string) Catalogue {
	return slices.DeleteFunc(slices.Clone(c), func(cmd *Command) bool {
		group, _ := cmd.Words()
		return group != name
	})
}
