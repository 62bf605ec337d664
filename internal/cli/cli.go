// Package cli is the command line, derived from the catalogue.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
)

// Program is Deskhand with its platform chosen.
type Program struct {
	Commands     command.Catalogue
	OpenPlatform func() *desktop.Platform
	// EnterDesktop points this process's environment at a private desktop.
	EnterDesktop   func(name string) (attended bool, err error)
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs one command line, without the program's name, and gives its exit code.
func (p Program) Run(ctx context.Context, words []string) int {
	line := readLine(p.Commands, words)
	if line.completing || line.group == "completion" {
		return p.explain(ctx, words)
	}
	if line.help && line.err == nil {
		return p.explain(ctx, slices.Concat(line.helpTopic(), []string{"--help"}))
	}
	options, args, err := line.parse(ctx)
	if err != nil {
		return p.show(command.Failure(line.cmd, err), options)
	}
	config, err := p.enter(line.group, options.Desktop)
	if err != nil {
		return p.show(command.Failure(line.cmd, err), options)
	}
	runtime := command.NewRuntime(config)
	caller := &command.Caller{
		Runtime:  runtime,
		NoRemote: options.NoRemote,
		Socket:   options.Socket,
		Stdin:    p.Stdin,
		Stdout:   p.Stdout,
		Stderr:   p.Stderr,
		Request:  bridge.Request{Session: options.Session, Confirm: options.Confirm, View: bridge.TextView},
	}
	if options.JSON {
		caller.Request.View = bridge.DataView
	}
	// A read in the host ends with its connection, so it can spare the threads
	// that catching signals starts.
	if cmd := line.cmd; cmd.Kind != command.Observes || cmd.Place != command.InHost || options.NoRemote {
		var stop context.CancelFunc
		ctx, stop = untilSignal(ctx)
		defer stop()
	}
	reply := caller.Invoke(ctx, line.cmd, args)
	if err := runtime.Close(); err != nil {
		reply.Messages = append(reply.Messages, err.Error())
	}
	return p.show(reply, options)
}

// Check reads a command line and runs nothing.
func (p Program) Check(ctx context.Context, words []string) error {
	_, _, err := readLine(p.Commands, words).parse(ctx)
	return err
}

// enter moves to the named private desktop, for a group of commands that works
// on one. The others must run when DESKHAND_DESKTOP names one that has gone.
func (p Program) enter(group, name string) (command.Config, error) {
	config := command.Config{Commands: p.Commands, OpenPlatform: p.OpenPlatform}
	if name == "" || slices.Contains([]string{"demo", "desktop", "receipts", "tools", "version"}, group) {
		return config, nil
	}
	attended, err := p.EnterDesktop(name)
	if err == nil {
		config.Desktop, config.Unattended = name, !attended
	} else if group == "pause" || group == "resume" {
		// The stop button needs a desktop only to find its host.
		err = nil
	}
	return config, err
}

// untilSignal ends with the first signal, so that held keys are let go and the
// outcome is told. A second signal kills.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Catching it would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
