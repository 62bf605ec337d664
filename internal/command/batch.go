package command

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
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
