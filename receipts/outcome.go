// Package receipts says what a command did, and keeps the journal of it.
package receipts

// State is what is known of an action's effect.
type State string

// The states.
const (
	// ConfirmedChange means that the effect was read back.
	ConfirmedChange State = "confirmed_change"
	// ConfirmedNoChange means that the target already had the wanted value.
	ConfirmedNoChange State = "confirmed_no_change"
	// DispatchedUnverified means that it was sent and nothing was seen.
	DispatchedUnverified State = "dispatched_unverified"
	// Partial means that it stopped midway, or left something else than asked.
	Partial State = "partial"
	// SuspectedNoop means that what should have followed did not.
	SuspectedNoop State = "suspected_noop"
	// Indeterminate means that it may have been sent.
	Indeterminate State = "indeterminate"
	// Refused means that nothing was sent.
	Refused State = "refused"
)

// Succeeded reports whether a command that ends in s exits with 0.
func (s State) Succeeded() bool {
	return s == ConfirmedChange || s == ConfirmedNoChange || s == DispatchedUnverified
}

// Mechanism is the route by which an action reached the app.
type Mechanism string

// The mechanisms.
const (
	AccessibilityAction Mechanism = "accessibility_action"
	AccessibilityValue  Mechanism = "accessibility_value"
	TargetedEvents      Mechanism = "window_targeted_events"
	GlobalEvents        Mechanism = "global_events"
	ClipboardTransfer   Mechanism = "clipboard_transaction"
	NativeFramework     Mechanism = "native_framework"
)

// Outcome is the verdict on one action. Make it with [NewOutcome], which
// derives the other fields from the state.
type Outcome struct {
	State     State     `json:"state"`
	Effect    string    `json:"effect"`
	Mechanism Mechanism `json:"delivery_mechanism,omitempty"`
	// Mode is "background" or "foreground".
	Mode          string `json:"delivery_mode,omitempty"`
	Evidence      string `json:"evidence"`
	DispatchState string `json:"dispatch_state"`
	// Units counts the characters, chords or steps that were sent.
	Units      int  `json:"dispatched_unit_count,omitempty"`
	Dispatched bool `json:"mutation_dispatched"`
	RetrySafe  bool `json:"retry_safe"`
	// NeedsObservation says that only a new look can tell what happened.
	NeedsObservation bool `json:"requires_fresh_observation"`
}

var meanings = map[State]struct{ effect, evidence, dispatch string }{
	ConfirmedChange:      {"confirmed", "verified_change", "dispatched"},
	ConfirmedNoChange:    {"confirmed", "verified_no_change", "none"},
	DispatchedUnverified: {"unverifiable", "delivery_accepted", "dispatched"},
	Partial:              {"partial", "partial_change", "dispatched"},
	SuspectedNoop:        {"suspected_noop", "observed_no_change", "dispatched"},
	Indeterminate:        {"unverifiable", "completion_unknown", "may_have_dispatched"},
	Refused:              {"refused", "request_refused", "none"},
}

// NewOutcome is the outcome of an action that went by mechanism, which is
// empty if nothing was sent.
func NewOutcome(state State, mechanism Mechanism) *Outcome {
	meaning := meanings[state]
	outcome := &Outcome{
		State:            state,
		Effect:           meaning.effect,
		Mechanism:        mechanism,
		Evidence:         meaning.evidence,
		DispatchState:    meaning.dispatch,
		Dispatched:       meaning.dispatch != "none",
		RetrySafe:        state == Refused,
		NeedsObservation: state == DispatchedUnverified || state == Indeterminate,
	}
	switch mechanism {
	case "":
	case GlobalEvents:
		outcome.Mode = "foreground"
	default:
		outcome.Mode = "background"
	}
	return outcome
}
