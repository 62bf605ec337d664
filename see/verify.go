package see

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/snapshot"
)

const (
	defaultTimeout = 5 * time.Second
	longestTimeout = 10 * time.Minute
	defaultSamples = 2
	mostSamples    = 100
	// sampleGap is the rest between looks that must agree.
	sampleGap = 25 * time.Millisecond
)

// VerifyRequest is the arguments of `verify`.
type VerifyRequest struct {
	Text         string            `json:"text,omitempty" help:"this text is there"`
	Title        string            `json:"title,omitempty" help:"a title holds this"`
	On           string            `json:"on,omitempty" help:"element ID or label"`
	Exists       bool              `json:"exists,omitempty" mcp:"-" help:"the element exists (the default with --on)"`
	ValueEquals  *string           `json:"value_equals,omitempty" help:"the element has this value"`
	Enabled      bool              `json:"enabled,omitempty" help:"it is enabled"`
	Selected     bool              `json:"selected,omitempty" help:"it is selected or checked"`
	Gone         bool              `json:"gone,omitempty" help:"the text, title, element or else window is absent"`
	WindowExists bool              `json:"window_exists,omitempty" help:"the window exists"`
	WindowBounds string            `json:"window_bounds,omitempty" mcp:"-" help:"the window is at x,y,width,height[,tolerance]"`
	Timeout      *desktop.Duration `json:"timeout,omitempty" help:"longest wait (default 5s)"`
	Samples      int               `json:"stable_samples,omitempty" mcp:"-" help:"looks in a row that must agree (default 2)"`
	Screenshot   string            `json:"screenshot,omitempty" mcp:"-" help:"write an image of the window to this file at the end"`
	Target
}

// Validate refuses conditions that are missing, malformed or contradictory.
func (r VerifyRequest) Validate() error {
	ofElement := r.Exists || r.ValueEquals != nil || r.Enabled || r.Selected
	switch {
	case ofElement && r.On == "":
		return invalid("--exists, --value-equals, --enabled and --selected need an element", "add --on ID or --on LABEL")
	case r.Gone && (ofElement || r.WindowExists && len(r.conditions()) == 1):
		return invalid("--gone contradicts a condition on what is gone", "give --gone with --text, --title or --on, or alone for the window")
	case r.Text != "" && FoldText(r.Text) == "", r.Title != "" && FoldText(r.Title) == "", r.On != "" && FoldText(r.On) == "":
		return invalid("white space alone would match anything", "give some text")
	case len(r.conditions()) == 0:
		return invalid("there is nothing to verify", "give a condition such as --text, --title, --on or --window-exists")
	case r.ExtraTime() > longestTimeout:
		return invalid("--timeout is too long", "wait at most 600s")
	case r.Samples < 0 || r.Samples > mostSamples:
		return invalid("--stable-samples is out of range", "give 1 to 100")
	}
	if _, _, ok := parseBounds(r.WindowBounds); r.WindowBounds != "" && !ok {
		return invalid(desktop.QuoteShort(r.WindowBounds, 60)+" is not a window's bounds", "give x,y,width,height and perhaps a tolerance, as whole numbers")
	}
	return r.Target.Validate()
}

// ExtraTime is the longest wait.
func (r VerifyRequest) ExtraTime() time.Duration {
	if r.Timeout == nil {
		return defaultTimeout
	}
	return r.Timeout.Std()
}

func parseBounds(text string) (bounds desktop.Rect, tolerance int, ok bool) {
	numbers := []int{0, 0, 0, 0, 1}
	fields := strings.Split(text, ",")
	if len(fields) != 4 && len(fields) != 5 {
		return bounds, 0, false
	}
	for i, field := range fields {
		var err error
		if numbers[i], err = strconv.Atoi(strings.TrimSpace(field)); err != nil {
			return bounds, 0, false
		}
	}
	bounds = desktop.Rect{X: numbers[0], Y: numbers[1], Width: numbers[2], Height: numbers[3]}
	return bounds, numbers[4], !bounds.Empty() && numbers[4] >= 0
}

// Status is whether a condition holds.
type Status string

// The statuses.
const (
	Satisfied   Status = "satisfied"
	Unsatisfied Status = "unsatisfied"
	// Unknown means that what could be read does not settle it.
	Unknown Status = "unknown"
)

// Predicate is one condition, as it stood at the last look.
type Predicate struct {
	Kind   string `json:"kind"`
	Status Status `json:"status"`
	// Detail says why it is not satisfied.
	Detail string `json:"detail,omitempty"`
}

// Verdict is the reply of `verify`.
type Verdict struct {
	Status        Status           `json:"status"`
	UnknownReason *string          `json:"unknown_reason"`
	Samples       int              `json:"sample_count"`
	Stable        int              `json:"stable_samples"`
	Required      int              `json:"required_stable_samples"`
	Seconds       float64          `json:"elapsed_seconds"`
	Predicates    []Predicate      `json:"predicates"`
	PID           int              `json:"pid,omitempty"`
	Application   string           `json:"application,omitempty"`
	WindowID      desktop.WindowID `json:"window_id,omitempty"`
	WindowBounds  desktop.Rect     `json:"window_bounds,omitzero"`
	ImagePath     string           `json:"screenshot_path,omitempty"`
	ImageError    string           `json:"screenshot_error,omitempty"`

	window desktop.Window
	image  Result
}

// ExitCode is 0 for satisfied, 1 for unsatisfied and 2 for unknown.
func (v Verdict) ExitCode() int {
	return slices.Index([]Status{Satisfied, Unsatisfied, Unknown}, v.Status)
}

// TargetWindow is the window that was judged, if there was one.
func (v Verdict) TargetWindow() desktop.Window { return v.window }

// Attachments is the image, if one was taken.
func (v Verdict) Attachments() []receipts.Attachment { return v.image.Attachments() }

// CaptureMarks are what the next capture is judged against.
func (v Verdict) CaptureMarks() []receipts.CaptureMark { return v.image.CaptureMarks() }

// Brief is the status.
func (v Verdict) Brief() any { return map[string]Status{"status": v.Status} }

// Text is the status, and each condition that is not satisfied.
func (v Verdict) Text() string {
	lines := []string{fmt.Sprintf("%s after %.2fs", v.Status, v.Seconds)}
	for _, p := range v.Predicates {
		if p.Status != Satisfied {
			lines = append(lines, fmt.Sprintf("%s %s: %s", p.Kind, p.Status, p.Detail))
		}
	}
	if v.ImageError != "" {
		lines = append(lines, "warning: no image: "+v.ImageError)
	}
	return joinLines(lines, v.image.imageLines())
}

// Verify waits until every condition holds. It keeps no snapshot of what it
// reads, since the caller is not shown that.
func (o *Observer) Verify(ctx context.Context, session string, req VerifyRequest) (Verdict, error) {
	started := time.Now()
	v := &vigil{Observer: o, req: req}
	if id, ok := snapshot.ParseElementID(req.On); ok {
		var err error
		if v.element, v.window, err = o.held(ctx, session, id); err != nil {
			return Verdict{}, err
		}
		windows, err := o.platform.Inventory.Windows(ctx)
		if _, open := v.window.Among(windows); open {
			err = req.Agrees(v.window, windows)
		}
		if err != nil {
			return Verdict{}, err
		}
	} else if !req.Given() {
		return Verdict{}, invalid("verify needs a window", "add --app, --pid or --window-id, or give --on an element ID")
	}
	verdict := Verdict{Required: cmp.Or(req.Samples, defaultSamples)}
	if err := v.keep(ctx, started.Add(req.ExtraTime()), &verdict); err != nil {
		return Verdict{}, err
	}
	verdict.Seconds = time.Since(started).Seconds()
	w := v.window
	verdict.window, verdict.PID, verdict.Application, verdict.WindowID, verdict.WindowBounds = w, w.App.PID, w.App.Name, w.ID, w.Bounds
	if req.Screenshot == "" {
		return verdict, nil
	}
	var err error
	if w.ID == 0 {
		verdict.ImageError = "there is no window"
	} else if verdict.image, err = o.See(ctx, session, Request{Target: Target{WindowID: w.ID}, NoElements: true, Path: req.Screenshot}); err != nil {
		verdict.ImageError = err.Error()
	} else {
		verdict.ImagePath = req.Screenshot
	}
	return verdict, nil
}

// keep looks until the conditions have held often enough in a row, or fail past the deadline.
func (v *vigil) keep(ctx context.Context, deadline time.Time, verdict *Verdict) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watched := v.window
	waiter := v.Watch(ctx, watched)
	for {
		// A look takes time, so only one that starts at the deadline is the last.
		last := !time.Now().Before(deadline)
		predicates, err := v.sample(ctx)
		if err != nil {
			return err
		}
		verdict.record(predicates)
		switch {
		case verdict.Stable >= verdict.Required:
			return nil
		case !v.window.Is(watched) && !last:
			// What changed before its events were listened to is caught by looking at once.
			watched = v.window
			waiter = v.Watch(ctx, watched)
		case verdict.Stable > 0:
			select {
			case <-time.After(sampleGap):
			case <-ctx.Done():
			}
		case last:
			return nil
		default:
			waiter.Next(ctx, deadline)
		}
	}
}

// record sums up one look. One condition that fails outweighs any that is unknown.
func (v *Verdict) record(predicates []Predicate) {
	v.Predicates, v.Status, v.UnknownReason = predicates, Satisfied, nil
	for _, p := range predicates {
		if p.Status == Unsatisfied {
			v.Status, v.UnknownReason = Unsatisfied, nil
		} else if p.Status == Unknown && v.Status == Satisfied {
			v.Status, v.UnknownReason = Unknown, &p.Detail
		}
	}
	v.Samples++
	if v.Stable++; v.Status != Satisfied {
		v.Stable = 0
	}
}
