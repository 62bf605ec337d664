package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// The limits of a batch.
const (
	mostSteps      = 100
	mostBatchBytes = 4 << 20
)

const (
	commandKey = "command"
	stepHint   = `write the steps as [{"command":"click","on":"Save"}, ...]`
)

func badSteps(format string, args ...any) error {
	return desktop.Errorf(desktop.InvalidArgument, format, args...).WithHint("%s", stepHint)
}

// readSteps reads JSON text that is one array of steps, or one step after another.
func readSteps(data []byte) ([]json.RawMessage, error) {
	data, err := withoutBOM(data)
	if err != nil {
		return nil, badSteps("the steps are not text: %w", err)
	}
	var values []json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(data)); len(values) <= mostSteps; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			at := len(bytes.TrimRight(data, " \t\r\n"))
			if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
				at = min(int(malformed.Offset), at)
			}
			return nil, badSteps("the steps are not JSON: line %d: %w", 1+bytes.Count(data[:at], []byte("\n")), err)
		}
		values = append(values, value)
	}
	var steps []json.RawMessage
	if len(values) == 1 && values[0][0] == '[' && json.Unmarshal(values[0], &steps) == nil {
		return steps, nil
	}
	return values, nil
}

func checkLimits(steps []json.RawMessage) error {
	size := 0
	for _, step := range steps {
		size += len(step)
	}
	switch {
	case len(steps) == 0:
		return badSteps("the batch has no steps")
	case len(steps) > mostSteps:
		return desktop.Errorf(desktop.LimitExceeded, "the batch has over %d steps", mostSteps).WithHint("send it in parts")
	case size > mostBatchBytes:
		return desktop.Errorf(desktop.LimitExceeded, "the batch is over %d MB", mostBatchBytes>>20).WithHint("send it in parts")
	}
	return nil
}

// splitStep gives a step's command and its arguments. The command may also be
// spelled as its MCP tool and action are.
func (c Catalogue) splitStep(step json.RawMessage) (*Command, Object, error) {
	var object Object
	var name, action string
	if json.Unmarshal(step, &object) != nil || json.Unmarshal(object[commandKey], &name) != nil || name == "" {
		return nil, nil, badSteps("it must be an object that names its %s", commandKey)
	}
	delete(object, commandKey)
	spell := strings.NewReplacer("_", "-").Replace
	if json.Unmarshal(object["action"], &action) == nil && c.Lookup(spell(name+" "+action)) != nil {
		name += " " + action
		delete(object, "action")
	}
	cmd, err := c.Find(spell(name))
	if err == nil && cmd.Name == batchName {
		err = desktop.Errorf(desktop.InvalidArgument, "a batch cannot be a step").WithHint("put its steps in this one")
	}
	return cmd, object, err
}

// inStep puts the step's number, from 1, in front of its error.
func inStep(index int, cmd *Command, err error) *desktop.Error {
	failure := *desktop.AsError(err)
	place := fmt.Sprint("step ", index+1)
	if cmd != nil {
		place += " (" + cmd.Name + ")"
	}
	failure.Message = place + ": " + failure.Message
	return &failure
}

// prepareBatch reads the steps, and does for each what its own call would do in
// the calling process.
func prepareBatch(caller *Caller, batch *batchArgs) error {
	if batch.Steps == nil && !caller.Model {
		data, err := caller.ReadStdin(mostBatchBytes)
		if err == nil {
			batch.Steps, err = readSteps(data)
		}
		if err != nil {
			return err
		}
	}
	if err := checkLimits(batch.Steps); err != nil {
		return err
	}
	for i, step := range batch.Steps {
		cmd, object, err := caller.Runtime.Commands.splitStep(step)
		if err == nil {
			batch.Steps[i], err = prepareStep(caller, cmd, object)
		}
		if err == nil {
			// A step grows by the file that it names.
			err = checkLimits(batch.Steps)
		}
		if err != nil {
			return inStep(i, cmd, err)
		}
	}
	return nil
}

func prepareStep(caller *Caller, cmd *Command, object Object) (json.RawMessage, error) {
	raw, err := Marshal(object)
	if err != nil {
		return nil, err
	}
	if raw, err = caller.PrepareStep(cmd.Name, raw); err != nil {
		return nil, err
	}
	if object, err = ParseObject(raw); err != nil {
		return nil, err
	}
	if object[commandKey], err = Marshal(cmd.Name); err != nil {
		return nil, err
	}
	return Marshal(object)
}

// step is a command whose arguments have been checked.
type step struct {
	*Command
	args any
}

func (s step) field(name string) (Field, bool) {
	at := slices.IndexFunc(s.Fields(), func(f Field) bool { return f.Name == name })
	if at < 0 {
		return Field{}, false
	}
	return s.Fields()[at], true
}

// namesTarget reports whether the step names a snapshot or a window, as an element ID does.
func (s step) namesTarget() bool {
	return slices.ContainsFunc(s.Fields(), func(f Field) bool {
		_, isID := snapshot.ParseElementID(f.in(s.args).String())
		return isID && slices.Contains([]string{"on", "root"}, f.Name) ||
			f.IsSet(s.args) && slices.Contains([]string{"snapshot", "since", "app", "pid", "window_id", "window_title", "window_index"}, f.Name)
	})
}

// showsWindow reports whether the step leaves a snapshot without needing one.
func (s step) showsWindow() bool {
	return slices.Contains([]string{"see", "find", "state", "dialog list", "open", "app launch", "app switch", "app relaunch"}, s.Name)
}

// inherit gives the step those of the batch's arguments that it takes and leaves
// unset, unless together they contradict its own, as a window does `mode: screen`.
func (s step) inherit(shared any) {
	raw, _ := Marshal(shared)
	object, _ := ParseObject(raw)
	var taken []Field
	for name, value := range object {
		if f, ok := s.field(name); ok && !f.IsSet(s.args) && f.setJSON(s.args, value) == nil {
			taken = append(taken, f)
		}
	}
	if s.validate(s.args) != nil {
		for _, f := range taken {
			f.in(s.args).SetZero()
		}
	}
}

// gate gives the options and places of a step that passes the snapshot gate, or nil.
func (s step) gate() (*act.Options, []act.Place) {
	shared, ok := s.args.(interface{ Shared() *act.Options })
	if !ok {
		return nil, nil
	}
	// Validation has passed, so the places can be read.
	switch args := s.args.(type) {
	case interface{ Places() ([]act.Place, error) }:
		places, _ := args.Places()
		return shared.Shared(), places
	case interface{ Place() (act.Place, error) }:
		place, _ := args.Place()
		return shared.Shared(), []act.Place{place}
	}
	return shared.Shared(), nil
}
