package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/receipts"
)

// envelope is what --json prints.
type envelope struct {
	Success  bool              `json:"success"`
	Data     json.RawMessage   `json:"data"`
	Error    *envelopeError    `json:"error,omitempty"`
	Effect   string            `json:"effect,omitempty"`
	Outcome  *receipts.Outcome `json:"outcome,omitempty"`
	Target   *bridge.Target    `json:"target_identity,omitempty"`
	Receipt  *receipts.Receipt `json:"receipt,omitempty"`
	Messages []string          `json:"messages,omitempty"`
	Debug    []string          `json:"debug_logs"`
}

type envelopeError struct {
	*desktop.Error
	RetrySafe  *bool `json:"retry_safe,omitempty"`
	Dispatched *bool `json:"mutation_dispatched,omitempty"`
}

// show prints a reply and gives the exit code.
func (p Program) show(reply *bridge.Reply, options *options) int {
	debug := []string{}
	if options.Verbose {
		debug = diagnostics(reply)
	}
	var err error
	if options.JSON && !slices.ContainsFunc(reply.Files, streams) {
		err = writeEnvelope(p.Stdout, reply, debug)
	} else {
		err = p.writeText(reply, debug)
	}
	if err != nil {
		_, _ = io.WriteString(p.Stderr, command.Remarks(&bridge.Reply{
			Error: desktop.Errorf(desktop.FileIO, "cannot write the result: %w", err).WithHint("send standard output to a file or a pipe"),
		}))
		return cmp.Or(reply.ExitCode, 1)
	}
	return reply.ExitCode
}

func streams(file receipts.Attachment) bool { return file.Path == command.Stream }

func diagnostics(reply *bridge.Reply) []string {
	lines := []string{}
	if receipt := reply.Receipt; receipt != nil {
		lines = append(lines, fmt.Sprintf("receipt %s from host %s", receipt.ID, receipt.HostID))
	}
	if target := reply.Target; target != nil {
		lines = append(lines, fmt.Sprintf("target pid %d, window %d", target.PID, target.WindowID))
	}
	if outcome := reply.Outcome; outcome != nil && outcome.Mechanism != "" {
		lines = append(lines, fmt.Sprintf("sent by %s in the %s", outcome.Mechanism, outcome.Mode))
	}
	return lines
}

func writeEnvelope(out io.Writer, reply *bridge.Reply, debug []string) error {
	whole := envelope{
		Success: reply.Error == nil, Data: reply.Data, Outcome: reply.Outcome,
		Target: reply.Target, Receipt: reply.Receipt, Messages: reply.Messages, Debug: debug,
	}
	if reply.Error != nil {
		whole.Error = &envelopeError{Error: reply.Error}
	}
	if outcome := reply.Outcome; outcome != nil {
		whole.Effect = outcome.Effect
		if whole.Error != nil {
			whole.Error.RetrySafe, whole.Error.Dispatched = &outcome.RetrySafe, &outcome.Dispatched
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(whole); err != nil {
		return err
	}
	_, err := io.WriteString(out, command.PrintableJSON(text.String()))
	return err
}

func (p Program) writeText(reply *bridge.Reply, debug []string) error {
	text := command.Printable(reply.Text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	remarks := command.Remarks(reply)
	if len(debug) > 0 {
		remarks += command.Printable(strings.Join(debug, "\n")) + "\n"
	}
	textOut := p.Stdout
	for _, file := range reply.Files {
		if streams(file) {
			textOut = p.Stderr
			if err := stream(p.Stdout, file.Data); err != nil {
				return err
			}
		}
	}
	_, err := io.WriteString(textOut, text)
	if remarks != "" {
		_, _ = io.WriteString(p.Stderr, remarks)
	}
	return err
}

// stream writes a file's exact bytes, except to a terminal.
func stream(out io.Writer, data []byte) error {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		if !utf8.Valid(data) {
			return errors.New("it is binary, and this is a terminal")
		}
		data = []byte(command.Printable(string(data)))
	}
	_, err := out.Write(data)
	return err
}
