package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

// binding is a flag's value: it writes to one field of a struct.
type binding struct {
	field command.Field
	into  any
	given bool
	// once refuses a second value, which would silently replace the first.
	once bool
	err  error
}

func (b *binding) Set(text string) error {
	if b.once && b.given && b.field.Type != command.Strings && b.field.Type != command.Boolean {
		b.err = desktop.Errorf(desktop.InvalidArgument, "--%s is given twice", b.field.Flag()).WithHint("give it once")
	} else {
		b.given, b.err = true, b.field.Set(b.into, text)
	}
	return b.err
}

func (b *binding) IsBoolFlag() bool { return b.field.Type == command.Boolean }
func (b *binding) Get() any         { return b }
func (b *binding) String() string   { return "" }

// parse reads the flags and arguments. The options are usable even with an error.
func (l *line) parse(ctx context.Context) (*options, any, error) {
	shared := &options{}
	err := shared.readEnvironment()
	shared.JSON = shared.JSON || l.json
	if err != nil {
		return shared, nil, err
	}
	if l.err != nil {
		return shared, nil, l.err
	}
	args := l.cmd.NewArgs()
	var bindings []*binding
	for _, field := range ownFields(l.cmd) {
		bindings = append(bindings, &binding{field: field, into: args, once: true})
	}
	for _, field := range sharedFields(l.cmd) {
		bindings = append(bindings, &binding{field: field, into: shared})
	}
	if err := l.parseFlags(ctx, bindings); err != nil {
		return shared, nil, err
	}
	if err := l.parsePositionals(bindings); err != nil {
		return shared, nil, err
	}
	return shared, args, shared.validate()
}

func (l *line) parseFlags(ctx context.Context, bindings []*binding) error {
	parser := &urfave.Command{
		Name:           l.cmd.Name,
		HideHelp:       true,
		Writer:         io.Discard,
		ErrWriter:      io.Discard,
		OnUsageError:   func(_ context.Context, _ *urfave.Command, err error, _ bool) error { return err },
		ExitErrHandler: func(context.Context, *urfave.Command, error) {},
		Action:         func(context.Context, *urfave.Command) error { return nil },
	}
	for _, b := range bindings {
		parser.Flags = append(parser.Flags, &urfave.GenericFlag{Name: b.field.Flag(), Aliases: b.field.Aliases, Value: b})
	}
	err := parser.Run(ctx, slices.Concat([]string{l.cmd.Name}, l.flags))
	if err == nil {
		return nil
	}
	// The parser's own message would repeat a bad value, which may be a secret.
	for _, b := range bindings {
		if b.err != nil {
			return b.err
		}
	}
	if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
		return unknownFlag(l.cmd, name, l.fields)
	}
	return desktop.Errorf(desktop.InvalidArgument, "%w", err).WithHint("see `deskhand %s --help`", l.cmd.Name)
}

// parsePositionals fills, in order, the fields that no flag has filled.
func (l *line) parsePositionals(bindings []*binding) error {
	rest := l.positionals
	for _, b := range bindings {
		if b.field.Positional == "" || b.given && b.field.Type != command.Strings {
			continue
		}
		count := min(len(rest), 1)
		if b.field.Type == command.Strings {
			count = len(rest)
		}
		for _, word := range rest[:count] {
			if err := b.Set(word); err != nil {
				return err
			}
		}
		rest = rest[count:]
	}
	if len(rest) > 0 {
		return desktop.Errorf(desktop.InvalidArgument, "%s got too many arguments (%d left over)", l.cmd.Name, len(rest)).
			WithHint("put quotes around text with spaces; the form is `%s`", usage(l.cmd))
	}
	return nil
}
