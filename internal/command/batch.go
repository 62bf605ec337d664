package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

const (
	batchName       = "batch"
	summaryDeadline = 10 * time.Second
)

type batchArgs struct {
	Steps []json.RawMessage `json:"steps,omitempty" arg:"STEPS" help:"each is a command and its arguments: {\"command\":\"set-value\",\"on\":\"Name\",\"value\":\"x\"}"`
	see.Target
	Snapshot   string           `json:"snapshot,omitempty" help:"snapshot ID, or latest"`
	Foreground bool             `json:"foreground,omitempty" help:"allow real input, which takes the focus"`
	WaitFor    desktop.Duration `json:"wait_for,omitempty" help:"longest wait for a label (default 5s)"`
	see.Budget
}

func (b batchArgs) options() act.Options {
	return act.Options{Target: b.Target, Snapshot: b.Snapshot, WaitFor: b.WaitFor, Budget: b.Budget}
}

func (b batchArgs) Validate() error { return cmp.Or(checkLimits(b.Steps), b.options().Validate()) }

func batchCommand() *Command {
	return Define(Spec{
		Name:    batchName,
		Summary: "Run up to 100 steps, each on the result of the last; stops at a failure",
		Details: "The steps are a JSON array of at most 4 MB, given as the argument or on standard input. All are checked before the first runs. " +
			"After the first action a label must be a whole name, and is waited for. A batch has 10 minutes.",
		Example:     `deskhand batch --app Contacts '[{"command":"set-value","on":"Name","value":"Ada"},{"command":"click","on":"Save","expect":"Saved"}]'` + "\ndeskhand batch --snapshot latest < steps.json",
		Kind:        Acts,
		Destructive: true,
		Deadline:    10 * time.Minute,
	}, runBatch, prepareBatch)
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

// checkSteps validates every step, and that each action will have a snapshot.
func checkSteps(call *Call, batch batchArgs) ([]step, error) {
	steps := make([]step, len(batch.Steps))
	hasWindow := batch.Snapshot != "" || batch.Given()
	for i, raw := range batch.Steps {
		cmd, object, err := call.runtime.Commands.splitStep(raw)
		if err == nil {
			raw, err = Marshal(object)
		}
		if err == nil {
			steps[i].Command, steps[i].args, err = call.Check(cmd.Name, raw)
		}
		if err != nil {
			return nil, inStep(i, cmd, err)
		}
		opts, places := steps[i].gate()
		named := steps[i].namesTarget() || slices.ContainsFunc(places, func(p act.Place) bool { return p.Element() != 0 })
		if (opts != nil || cmd.Name == "verify") && !named && !hasWindow {
			return nil, inStep(i, cmd, desktop.Errorf(desktop.SnapshotNotFound, "it names no snapshot or window").
				WithHint("run `deskhand see --app NAME`, then give the batch --snapshot ID or the same --app"))
		}
		hasWindow = hasWindow || opts != nil || steps[i].showsWindow()
	}
	return steps, nil
}

func runBatch(ctx context.Context, call *Call, batch batchArgs) (*batchResult, error) {
	steps, err := checkSteps(call, batch)
	if err != nil {
		return nil, err
	}
	sequence, err := call.Actor.NewSequence(call.Session, batch.options())
	if err != nil {
		return nil, err
	}
	// An action on the window itself makes a successor too, and must not get an unseen prompt past the gate.
	gated := slices.IndexFunc(steps, func(s step) bool {
		opts, _ := s.gate()
		return opts != nil
	})
	if before := steps[:max(gated, 0)]; len(before) > 0 && !slices.ContainsFunc(before, step.showsWindow) {
		if err := sequence.Begin(ctx); err != nil {
			return nil, err
		}
	}
	readers := 0
	for _, s := range steps {
		if _, budgeted := s.field("budget"); budgeted && s.Kind == Observes {
			readers++
		}
	}
	// The steps that read and the changes share the budget.
	share := see.Budget{Bytes: max(cmp.Or(batch.Bytes, see.DefaultBudget)/(readers+1), 500)}
	result := &batchResult{Total: len(steps), Dispatched: []int{}}
	var failure *desktop.Error
	for i, s := range steps {
		s.inherit(share)
		s.inherit(map[string]bool{"foreground": batch.Foreground})
		response := runStep(ctx, call, sequence, s)
		result.add(s, response)
		if response.Err != nil {
			failure = inStep(i, s.Command, response.Err)
			failure.MaybeSent, result.Failed = len(result.Dispatched) > 0, i+1
			break
		}
	}
	// What a cancelled batch has changed is still worth knowing.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), summaryDeadline)
	defer cancel()
	if result.Summary = sequence.Summarize(ctx, result.Text()); failure != nil {
		return result, failure
	}
	return result, nil
}

func runStep(ctx context.Context, call *Call, sequence *act.Sequence, s step) Response {
	opts, places := s.gate()
	err := ctx.Err()
	if _, windowed := s.field("window_id"); opts == nil && windowed && !s.namesTarget() {
		s.inherit(sequence.Target())
	} else if opts != nil && err == nil {
		group, _ := s.Words()
		err = sequence.Aim(ctx, opts, places, group == "dialog")
	}
	var raw json.RawMessage
	if err == nil {
		raw, err = Marshal(s.args)
	}
	if err != nil {
		// A call of its own, so that this step is not blamed for what earlier ones sent.
		return call.runtime.newCall(call.request, call.Caller).reject(s.Command, err)
	}
	response := call.Run(ctx, s.Name, raw)
	var kept *string
	if keeper, ok := response.Result.(interface{ Kept() *string }); ok {
		kept = keeper.Kept()
	}
	var private []string
	if typist, ok := response.Result.(interface{ Private() []string }); ok {
		private = typist.Private()
	}
	sequence.Record(response.Outcome != nil && response.Outcome.Dispatched, kept, private)
	if exiting, ok := response.Result.(Exiting); ok && response.Err == nil && exiting.ExitCode() != 0 {
		response.Err = desktop.Errorf(desktop.InteractionFailed, "its condition was not met").WithHint("look at the changes, or run `deskhand see`")
	}
	if kept == nil && response.Err == nil {
		sequence.Refresh(ctx)
	}
	return response
}

// stepReport is how one step ended.
type stepReport struct {
	Step    int    `json:"step"`
	Command string `json:"command"`
	// Outcome is set for an action, and Data for a step that only reads.
	Outcome *receipts.Outcome `json:"outcome,omitempty"`
	Data    Result            `json:"data,omitempty"`
	Summary string            `json:"summary,omitempty"`
	Receipt *receipts.Receipt `json:"receipt,omitempty"`
}

type batchResult struct {
	// Steps are those that were reached.
	Steps []stepReport `json:"steps"`
	Total int          `json:"step_count"`
	// Dispatched numbers the steps that reached, or may have reached, an app.
	Dispatched []int `json:"dispatched_steps"`
	Failed     int   `json:"failed_step,omitempty"`
	act.Summary

	attachments []receipts.Attachment
}

func (r *batchResult) add(s step, response Response) {
	report := stepReport{Step: len(r.Steps) + 1, Command: s.Name, Outcome: response.Outcome, Receipt: response.Receipt}
	action, hasHeadline := response.Result.(interface{ Recap() string })
	switch {
	case hasHeadline:
		report.Summary = action.Recap()
	case response.Result == nil && response.Outcome != nil:
		report.Summary = s.Name + ": " + string(response.Outcome.State)
	case response.Result == nil:
		report.Summary = s.Name + ": failed"
	default:
		report.Data = response.Result
	}
	if attaching, ok := response.Result.(Attaching); ok {
		r.attachments = append(r.attachments, attaching.Attachments()...)
	}
	if response.Outcome != nil && response.Outcome.Dispatched {
		r.Dispatched = append(r.Dispatched, report.Step)
	}
	r.Steps = append(r.Steps, report)
}

// ActionOutcome is no better than that of the weakest step.
func (r *batchResult) ActionOutcome() *receipts.Outcome {
	state, mechanism := receipts.ConfirmedNoChange, receipts.Mechanism("")
	for _, number := range r.Dispatched {
		own := r.Steps[number-1].Outcome
		if state != receipts.DispatchedUnverified {
			state = own.State
		}
		if mechanism != receipts.GlobalEvents {
			mechanism = own.Mechanism
		}
	}
	switch {
	case r.Failed == 0:
	case len(r.Dispatched) == 0:
		state = receipts.Refused
	case r.Dispatched[0] != r.Failed || state.Succeeded():
		state = receipts.Partial
	}
	outcome := receipts.NewOutcome(state, mechanism)
	outcome.Units = len(r.Dispatched)
	return outcome
}

func (r *batchResult) TargetWindow() desktop.Window { return r.Window }

func (r *batchResult) Attachments() []receipts.Attachment { return r.attachments }

func (r *batchResult) Brief() any {
	return map[string]any{"snapshot_id": r.SnapshotID, "dispatched_steps": r.Dispatched}
}

func (r *batchResult) Text() string {
	var lines []string
	for _, s := range r.Steps {
		text := s.Summary
		if s.Data != nil {
			text = s.Command + ": " + strings.ReplaceAll(s.Data.Text(), "\n", "\n  ")
		}
		lines = append(lines, strconv.Itoa(s.Step)+" "+text)
	}
	if r.Failed > 0 {
		lines = append(lines, fmt.Sprintf("stopped at step %d of %d; steps dispatched: %v", r.Failed, r.Total, r.Dispatched))
	}
	if r.Warning != "" {
		lines = append(lines, "warning: "+r.Warning)
	}
	if r.SnapshotID != nil {
		lines = append(lines, "snapshot "+*r.SnapshotID)
	}
	return strings.Join(append(lines, r.Lines()...), "\n")
}
