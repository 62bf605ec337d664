package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/deskhand/deskhand/internal/command"
)

const rootExample = `deskhand window list
deskhand see --app Mousepad
deskhand click --on e12`

// explain prints help or completions, which alone need every command's flags.
func (p Program) explain(ctx context.Context, words []string) int {
	root := &urfave.Command{
		Name:                            "deskhand",
		Usage:                           "see and operate desktop applications",
		UsageText:                       "deskhand COMMAND [flags]",
		Description:                     examples(rootExample),
		Flags:                           helpFlags(sharedFields(nil), true),
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: showCompletion,
		HideHelpCommand:                 true,
		Writer:                          p.Stdout,
		ErrWriter:                       p.Stderr,
		ExitErrHandler:                  func(context.Context, *urfave.Command, error) {},
	}
	for _, group := range p.Commands.Groups() {
		root.Commands = append(root.Commands, groupHelp(group, p.Commands.Group(group)))
	}
	if err := root.Run(ctx, slices.Concat([]string{root.Name}, words)); err != nil {
		_, _ = fmt.Fprintln(p.Stderr, command.Printable(err.Error()))
		return 1
	}
	return 0
}

func showCompletion(completion *urfave.Command) {
	completion.Hidden = false
	completion.Description = examples("source <(deskhand completion bash)\ndeskhand completion fish > ~/.config/fish/completions/deskhand.fish")
}

func groupHelp(name string, commands command.Catalogue) *urfave.Command {
	var subs []*urfave.Command
	var names, lines []string
	var group *urfave.Command
	for _, cmd := range commands {
		if _, sub := cmd.Words(); sub == "" {
			group = commandHelp(name, cmd)
		} else {
			subs, names = append(subs, commandHelp(sub, cmd)), append(names, sub)
			lines = append(lines, cmd.FirstExample())
		}
	}
	switch {
	case group != nil:
	case len(subs) == 1:
		group = commandHelp(name, commands[0])
	default:
		group = &urfave.Command{
			Name:        name,
			Usage:       strings.Join(names, ", "),
			UsageText:   "deskhand " + name + " COMMAND [flags]",
			Description: examples(strings.Join(lines, "\n")),
		}
	}
	group.Commands = subs
	return group
}

// listedFields are the flags of cmd that not every command has.
func listedFields(cmd *command.Command) []command.Field {
	return slices.Concat(ownFields(cmd), sharedFields(cmd)[len(sharedFields(nil)):])
}

func commandHelp(name string, cmd *command.Command) *urfave.Command {
	return &urfave.Command{
		Name:        name,
		Usage:       cmd.Summary,
		UsageText:   usage(cmd),
		Description: strings.TrimSpace(details(cmd) + "\n\n" + examples(cmd.Example)),
		Flags:       helpFlags(listedFields(cmd), false),
	}
}

func examples(lines string) string { return "Example:\n  " + strings.ReplaceAll(lines, "\n", "\n  ") }

// usage is the command's form: "deskhand press [flags] CHORD...".
func usage(cmd *command.Command) string {
	form := []string{"deskhand", cmd.Name, "[flags]"}
	for _, field := range positionalFields(cmd) {
		word := field.Positional
		if field.Type == command.Strings {
			word += "..."
		}
		if !field.Required {
			word = "[" + word + "]"
		}
		form = append(form, word)
	}
	return strings.Join(form, " ")
}

// details is the command's own help, followed by what its declaration implies.
func details(cmd *command.Command) string {
	var facts []string
	if group, _ := cmd.Words(); cmd.Default {
		facts = append(facts, "`deskhand "+group+"` alone does the same.")
	}
	for _, alias := range cmd.Aliases {
		facts = append(facts, "Also spelled `"+alias+"`.")
	}
	if cmd.NeedsSnapshot {
		facts = append(facts, "Needs a live snapshot from `see`.")
	}
	if cmd.Foreground {
		facts = append(facts, "Takes the focus or the pointer.")
	}
	return strings.TrimSpace(cmd.Details + "\n\n" + strings.Join(facts, " "))
}

func meaning(field command.Field) string {
	text := field.Help
	if len(field.Enum) > 0 {
		text += " [" + strings.Join(field.Enum, ", ") + "]"
	}
	if field.Required {
		text += " (required)"
	}
	return strings.TrimSpace(text)
}

func helpFlags(fields []command.Field, shared bool) []urfave.Flag {
	var flags []urfave.Flag
	for _, field := range fields {
		// The library would take a word in backticks for the value's name.
		name, text := field.Flag(), strings.ReplaceAll(meaning(field), "`", "'")
		aliases := field.Aliases
		if shared {
			text += " [$" + variable(field) + "]"
			aliases = aliases[:min(len(aliases), 1)]
		}
		switch field.Type {
		case command.Boolean:
			flags = append(flags, &urfave.BoolFlag{Name: name, Aliases: aliases, Usage: text, Local: !shared, HideDefault: true})
		case command.Integer:
			flags = append(flags, &urfave.IntFlag{Name: name, Aliases: aliases, Usage: text, Local: !shared, HideDefault: true})
		case command.Number:
			flags = append(flags, &urfave.FloatFlag{Name: name, Aliases: aliases, Usage: text, Local: !shared, HideDefault: true})
		case command.Duration:
			flags = append(flags, &urfave.DurationFlag{Name: name, Aliases: aliases, Usage: text, Local: !shared, HideDefault: true})
		case command.String, command.Strings, command.Objects:
			flags = append(flags, &urfave.StringFlag{Name: name, Aliases: aliases, Usage: text, Local: !shared})
		}
	}
	return flags
}
