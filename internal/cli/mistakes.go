package cli

import (
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

// otherCommands maps how other tools spell a command to how Deskhand does.
var otherCommands = [][2]string{
	{"image", "see --no-elements --path FILE"}, {"screenshot", "see --no-elements --path FILE"},
	{"capture", "see --no-elements --path FILE"}, {"inspect-ui", "see"},
	{"hotkey", "press mod+s"}, {"key", "press mod+s"}, {"keys", "press mod+s"},
	{"swipe", "drag"}, {"perform-action", "action"}, {"run", "batch"}, {"sleep", "verify"}, {"wait", "verify"},
	{"completions", "completion bash|zsh|fish"}, {"clean", "daemon stop"}, {"config", "policy show"},
	{"list apps", "app list"}, {"list windows", "window list"}, {"list screens", "screen list"},
	{"list menubar", "menubar list"}, {"list permissions", "permissions status"}, {"list", "app list` or `deskhand window list"},
	{"menu click-extra", "menubar click"}, {"menu list-all", "menubar list"}, {"clipboard load", "clipboard set"},
	{"permissions grant", "permissions request KIND"}, {"permissions request-accessibility", "permissions request accessibility"},
	{"permissions request-screen-recording", "permissions request screen-recording"},
	{"permissions request-event-synthesizing", "permissions request event-synthesizing"},
}

// otherFlags does the same for flags.
var otherFlags = [][2]string{
	{"coords", "at"}, {"global-coords", "global"}, {"id", "on"}, {"label", "on"}, {"max-depth", "depth"},
	{"from-coords", "from"}, {"to-coords", "to"}, {"image-path", "file-path"}, {"repeat", "count"}, {"ticks", "amount"},
	{"app-target", "app"}, {"hold-duration", "hold"}, {"max-elements", "budget"}, {"max-children", "budget"},
	{"title", "window-title"}, {"window", "window-id"}, {"to", "app"}, {"wpm", "delay"}, {"wait", "wait-for"},
}

func lookUp(table [][2]string, theirs string) (string, bool) {
	at := slices.IndexFunc(table, func(row [2]string) bool { return row[0] == theirs })
	if at < 0 {
		return "", false
	}
	return table[at][1], true
}

// ourSpelling is what Deskhand calls the command that starts with these words.
func ourSpelling(group string, rest []string) (string, bool) {
	if len(rest) > 0 {
		if ours, ok := lookUp(otherCommands, group+" "+rest[0]); ok {
			return ours, true
		}
	}
	return lookUp(otherCommands, group)
}

func noCommand() error {
	return desktop.Errorf(desktop.InvalidArgument, "no command is named").WithHint("run `deskhand --help` for the list")
}

func unknownCommand(commands command.Catalogue, word string, rest []string) error {
	err := desktop.Errorf(desktop.InvalidArgument, "there is no command %s", command.Excerpt(word))
	if ours, ok := ourSpelling(word, rest); ok {
		return err.WithHint("use `deskhand %s`", ours)
	}
	if near := command.Nearest(word, commands.Groups()); near != "" {
		return err.WithHint("did you mean `deskhand %s`?", near)
	}
	return err.WithHint("run `deskhand --help` for the list")
}

func unknownSubcommand(commands command.Catalogue, group string, rest []string) error {
	var subs []string
	for _, cmd := range commands.Group(group) {
		if _, sub := cmd.Words(); sub != "" {
			subs = append(subs, sub)
		}
	}
	choices := "use one of " + strings.Join(subs, ", ")
	if len(rest) == 0 {
		return desktop.Errorf(desktop.InvalidArgument, "%s needs a subcommand", group).WithHint("%s", choices)
	}
	err := desktop.Errorf(desktop.InvalidArgument, "%s has no subcommand %s", group, command.Excerpt(rest[0]))
	if ours, ok := ourSpelling(group, rest); ok {
		return err.WithHint("use `deskhand %s`", ours)
	}
	if near := command.Nearest(rest[0], subs); near != "" {
		return err.WithHint("did you mean `deskhand %s %s`?", group, near)
	}
	return err.WithHint("%s", choices)
}

// earlyFlag explains a flag that is not shared and that no command precedes.
func earlyFlag(commands command.Catalogue, group string, rest []string, flag string) error {
	switch {
	case group == "":
		name, _, _ := strings.Cut(flag, "=")
		err := desktop.Errorf(desktop.InvalidArgument, "%s is not a flag that every command takes", command.Excerpt(name))
		if near := command.Nearest(strings.TrimLeft(name, "-"), append(flagNames(sharedFields(nil)), "help", "version")); near != "" {
			return err.WithHint("did you mean --%s?", near)
		}
		return err.WithHint("put a command's own flags after its name")
	case len(commands.Group(group)) == 0:
		return unknownCommand(commands, group, rest)
	default:
		return unknownSubcommand(commands, group, rest)
	}
}

func flagNames(fields []command.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Flag()
	}
	return names
}

func unknownFlag(cmd *command.Command, name string, fields []command.Field) error {
	err := desktop.Errorf(desktop.InvalidArgument, "%s has no flag %s", cmd.Name, command.Excerpt("--"+name))
	names := flagNames(fields)
	ours, _ := lookUp(otherFlags, name)
	unitless := name
	for _, unit := range []string{"-ms", "-sec", "-seconds", "-minutes"} {
		unitless = strings.TrimSuffix(unitless, unit)
	}
	switch near := command.Nearest(name, names); {
	case slices.Contains(names, ours):
		return err.WithHint("use --%s", ours)
	case slices.Contains(names, unitless):
		return err.WithHint("use --%s, with a unit: 250ms or 2s", unitless)
	case cmd.Name == "type" && name == "return":
		return err.WithHint("use --submit")
	case cmd.Name == "type" && slices.Contains([]string{"tab", "escape", "delete"}, name):
		return err.WithHint("follow it with `deskhand press %s`", name)
	case near != "":
		return err.WithHint("did you mean --%s?", near)
	case len(positionalFields(cmd)) > 0:
		return err.WithHint("the form is `%s`; text that starts with a dash goes after --", usage(cmd))
	default:
		return err.WithHint("see `deskhand %s --help`", cmd.Name)
	}
}
