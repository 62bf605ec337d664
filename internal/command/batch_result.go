package command

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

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
