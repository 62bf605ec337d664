package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/deskhand/deskhand/internal/command"
)

// line is a command line, sorted into its parts. Finding the command before
// parsing means that only its own flags are ever built.
type line struct {
	group string
	cmd   *command.Command
	// named says that the line spelled the command out, not just its group.
	named       bool
	flags       []string
	positionals []string
	// fields are the flags that are known so far.
	fields []command.Field

	help, completing, json bool
	// err says why there is no command.
	err error
}

func readLine(commands command.Catalogue, words []string) *line {
	l := &line{fields: sharedFields(nil)}
	l.completing = len(words) > 0 && words[len(words)-1] == "--generate-shell-completion" && !slices.Contains(words[:len(words)-1], "--")
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "--":
			l.positionals = append(l.positionals, words[i+1:]...)
			i = len(words)
		case word == "--help", word == "-h", word == "help" && l.group == "":
			l.help = true
		case (word == "--version" || word == "-V") && l.group == "":
			l.addWord(commands, "version")
		case isFlag(word):
			l.flags = append(l.flags, word)
			field, known := l.field(word)
			if !known && l.cmd == nil && word != "--"+confirmFlag && l.err == nil {
				l.err = earlyFlag(commands, l.group, l.positionals, word)
			}
			l.json = l.json || field.Name == "json"
			if known && field.Type != command.Boolean && !strings.Contains(word, "=") && i+1 < len(words) {
				i++
				l.flags = append(l.flags, words[i])
			}
		default:
			l.addWord(commands, word)
		}
	}
	switch {
	case l.cmd != nil, l.err != nil:
	case l.group == "":
		l.help = l.help || len(words) == 0
		if !l.help {
			l.err = noCommand()
		}
	case len(commands.Group(l.group)) == 0:
		l.err = unknownCommand(commands, l.group, l.positionals)
	case !l.help:
		l.err = unknownSubcommand(commands, l.group, l.positionals)
	}
	if l.cmd != nil && !l.named && len(l.positionals) > 0 && len(positionalFields(l.cmd)) == 0 && len(commands.Group(l.group)) > 1 {
		l.err = unknownSubcommand(commands, l.group, l.positionals)
	}
	return l
}

// isFlag leaves "-", "-5" and "- item" to be arguments.
func isFlag(word string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-")
	return name != word && name != "" && name[0] < unicode.MaxASCII && unicode.IsLetter(rune(name[0]))
}

func (l *line) addWord(commands command.Catalogue, word string) {
	name := word
	if l.group == "" {
		l.group = word
	} else {
		name = l.group + " " + word
	}
	cmd := commands.Lookup(name)
	if cmd != nil && !l.named && len(l.positionals) == 0 {
		l.cmd, l.named = cmd, strings.Contains(name, " ")
		l.group, _ = cmd.Words()
		l.fields = slices.Concat(ownFields(cmd), sharedFields(cmd))
	} else if name != word {
		l.positionals = append(l.positionals, word)
	}
}

// field is the one that a flag such as "--app=x" names.
func (l *line) field(flag string) (command.Field, bool) {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	for _, field := range l.fields {
		if field.Flag() == name || slices.Contains(field.Aliases, name) {
			return field, true
		}
	}
	return command.Field{}, false
}

func (l *line) helpTopic() []string {
	if l.named {
		return strings.Fields(l.cmd.Name)
	}
	return strings.Fields(l.group)
}

func ownFields(cmd *command.Command) []command.Field {
	return slices.DeleteFunc(slices.Clone(cmd.Fields()), func(f command.Field) bool { return !f.OnCLI })
}

func positionalFields(cmd *command.Command) []command.Field {
	return slices.DeleteFunc(ownFields(cmd), func(f command.Field) bool { return f.Positional == "" })
}
