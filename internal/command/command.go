// Package command is the catalogue. A command is declared once, as an argument
// struct, a result and a handler. Its flags, help, MCP schema, bridge route,
// batch step and reference page all derive from that.
package command

import (
	"cmp"
	"context"
	"reflect"
	"strings"
	"sync"
	"time"
)

// Kind says what a command does to the desktop.
type Kind int

const (
	// Observes reads the desktop. It gets a receipt.
	Observes Kind = iota
	// Acts changes the desktop. It passes the policy and gets a receipt and an
	// outcome. Its handler calls receipts.Clear just before it sends anything.
	Acts
	// Manages works on Deskhand itself. It is neither on MCP nor a batch step.
	Manages
)

// Place says which process runs a command.
type Place int

const (
	// InHost is the host, or the caller under --no-remote.
	InHost Place = iota
	// InCaller is always the calling process.
	InCaller
	// InBoth starts in the caller, whose handler may have the host run it too.
	InBoth
)

// Offer says how MCP offers a command.
type Offer int

const (
	// AsTool offers it under its first word; a second word becomes `action`.
	AsTool Offer = iota
	// InList folds it into the read-only `list` tool.
	InList
	// NotOffered keeps it off MCP.
	NotOffered
)

const (
	defaultDeadline = 30 * time.Second
	// NoDeadline is for a command that runs until it is stopped.
	NoDeadline time.Duration = -1
)

// Spec declares a command.
type Spec struct {
	// Name is one word, or a group and a word: "see", "window list".
	Name string
	// Aliases are other whole names: "q".
	Aliases []string
	// Summary is one short line without a full stop. MCP shows it too.
	Summary string
	// Details is more help for the command line and the reference page.
	Details string
	// Example holds whole command lines, one to a line.
	Example string
	// Default makes this the subcommand that runs when only its group is named.
	Default bool

	Kind  Kind
	Place Place
	// NeedsSnapshot says that the command acts on what a snapshot showed.
	NeedsSnapshot bool
	// Foreground says that its purpose is to take the focus or the pointer.
	Foreground bool
	// Destructive says that it can lose the user's work.
	Destructive bool
	// Script says that it runs the caller's code, which the policy must allow.
	Script bool
	MCP    Offer
	// Deadline bounds the handler; the default is 30 s.
	Deadline time.Duration
	// FailureExit is the exit code of an error; the default is 1.
	FailureExit int
}

// Command is an entry of the catalogue.
type Command struct {
	Spec

	newArgs func() any
	fields  func() []Field
	prepare func(*Caller, any) error
	run     func(context.Context, *Call, any) (Result, error)
}

// Handler does a command's work. It may return a result together with an error.
type Handler[A any, R Result] func(ctx context.Context, call *Call, args A) (R, error)

// Define declares a command whose arguments are the struct A, which may be a
// [Validator] and [Patient]. Each prepare function adjusts the arguments in the
// calling process, before they are validated and sent.
func Define[A any, R Result](spec Spec, handler Handler[A, R], prepare ...func(*Caller, *A) error) *Command {
	return &Command{
		Spec:    spec,
		newArgs: func() any { return new(A) },
		fields:  sync.OnceValue(FieldsOf[A]),
		prepare: func(caller *Caller, args any) error {
			typed, _ := args.(*A)
			for _, adjust := range prepare {
				if err := adjust(caller, typed); err != nil {
					return err
				}
			}
			return nil
		},
		run: func(ctx context.Context, call *Call, args any) (Result, error) {
			typed, _ := args.(*A)
			result, err := handler(ctx, call, *typed)
			value := reflect.ValueOf(&result).Elem()
			if value.IsZero() && (err != nil || value.Kind() != reflect.Struct) {
				return nil, err
			}
			return result, err
		},
	}
}

// Validator is arguments that can be checked without touching the desktop.
type Validator interface{ Validate() error }

// Patient is arguments that ask for time on top of the command's deadline, as a
// --timeout or a long text does.
type Patient interface{ ExtraTime() time.Duration }

// NewArgs is a pointer to the command's argument struct, with nothing set.
func (c *Command) NewArgs() any { return c.newArgs() }

// Fields lists the command's arguments.
func (c *Command) Fields() []Field { return c.fields() }

// Words splits the name into the group and the subcommand, which may be empty.
func (c *Command) Words() (group, sub string) {
	group, sub, _ = strings.Cut(c.Name, " ")
	return group, sub
}

// OnMCP reports whether an MCP client may run the command.
func (c *Command) OnMCP() bool { return c.Kind != Manages && c.MCP != NotOffered }

// bound gives ctx the command's deadline, plus grace.
func (c *Command) bound(ctx context.Context, args any, grace time.Duration) (context.Context, context.CancelFunc) {
	if c.Deadline == NoDeadline {
		return context.WithCancel(ctx)
	}
	limit := cmp.Or(c.Deadline, defaultDeadline)
	if patient, ok := args.(Patient); ok {
		limit += patient.ExtraTime()
	}
	return context.WithTimeout(ctx, limit+grace)
}
