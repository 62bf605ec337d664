package see

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// StateRequest is the arguments of `state`.
type StateRequest struct {
	Target
	Budget
}

// Validate refuses a malformed request.
func (r StateRequest) Validate() error { return cmp.Or(r.Target.Validate(), r.Budget.Validate()) }

// State is the reply of `state`.
type State struct {
	Observed
	BundleID string   `json:"bundle_id,omitempty"`
	PID      int      `json:"pid,omitempty"`
	Focused  *Element `json:"focused_element,omitempty"`
	// Selected is the start of the selected text, of SelectedLength characters.
	Selected       string                      `json:"selected_text,omitempty"`
	SelectedLength int                         `json:"selected_length,omitempty"`
	Permissions    map[desktop.Permission]bool `json:"permissions"`
	Lines          []string                    `json:"visible_text"`
	Truncation     *Truncation                 `json:"truncation,omitempty"`
}

// Text is a few lines of facts, and then the visible text in a margin.
func (s State) Text() string {
	lines := s.lines()
	if s.PID != 0 {
		lines = append(lines, fmt.Sprintf("app %s pid %d", desktop.QuoteWithin(s.BundleID, 50), s.PID))
	}
	missing := filter(slices.Sorted(maps.Keys(s.Permissions)), func(p desktop.Permission) bool { return !s.Permissions[p] })
	if len(missing) == 0 {
		lines = append(lines, "permissions granted")
	} else {
		lines = append(lines, fmt.Sprintf("permissions missing %s: permissions status", missing))
	}
	if s.Focused != nil {
		lines = append(lines, "focus "+s.Focused.String())
	}
	if s.Selected != "" {
		lines = append(lines, fmt.Sprintf("selected %s (%d characters)", desktop.Quote(s.Selected), s.SelectedLength))
	}
	return joinLines(lines, inMargin(strings.Join(s.Lines, "\n")), s.Truncation.lines())
}

// State sums up the front window, or a named one, and keeps a snapshot of it.
// It answers even where there is no window or no tree.
func (o *Observer) State(ctx context.Context, session string, req StateRequest) (State, error) {
	var report desktop.GrantReport
	var probing errgroup.Group
	probing.Go(func() (err error) {
		report, err = o.platform.Grants.Status(ctx)
		return err
	})
	look, err := o.LookFor(ctx, req.Target, LookOptions{})
	if err := probing.Wait(); err != nil {
		return State{}, err
	}
	state := State{Permissions: map[desktop.Permission]bool{}, Lines: []string{}}
	for _, grant := range report.Grants {
		state.Permissions[grant.Permission] = grant.Granted
	}
	if desktop.HasCode(err, desktop.WindowNotFound) && !req.Given() {
		state.Warnings = []string{err.Error()}
		return state, nil
	}
	if err != nil {
		return State{}, err
	}
	state.Observed = o.observed(session, snapshot.Snapshot{View: look.View})
	state.Warnings = append(state.Warnings, promptWarnings(look.View)...)
	state.BundleID, state.PID = look.Window().App.BundleID, look.Window().App.PID
	if focus := look.Focus(); focus != nil {
		// The visible text repeats both, so each gets only a small share.
		share := req.room(state.Text()) / 16
		const leastLine = 80
		state.Focused = new(present(look.View, focus).within(leastLine + share))
		selected := o.selectedText(ctx, look, focus)
		state.Selected, state.SelectedLength = firstPage(selected, share), utf8.RuneCountInString(selected)
	}
	text := writeOut(look)
	// The reserve allows for the first line once more, which leaves room for the cut.
	shown := firstPage(text, req.room(state.Text()))
	for line := range strings.Lines(shown) {
		state.Lines = append(state.Lines, strings.TrimSuffix(line, "\n"))
	}
	omitted := utf8.RuneCountInString(text[len(shown):])
	for e := range look.All() {
		if e.ValueLength > 0 {
			omitted += max(e.ValueLength-desktop.MaxValueLength, 0)
		}
	}
	state.Truncation = cut(omitted, "more characters: text --window-id %d", look.Window().ID)
	return state, nil
}

// selectedText is empty for a secret, and for an element that has no text.
func (o *Observer) selectedText(ctx context.Context, look *Look, focus *snapshot.Element) string {
	if focus.State.Has(desktop.Secure) || !standsAlone(focus) {
		return ""
	}
	if known := look.derived.selection.Load(); known != nil {
		return *known
	}
	w, _ := look.WindowByID(focus.Window)
	text, err := o.platform.Reader.ReadText(ctx, w, focus.Handle)
	if err != nil {
		return ""
	}
	chars := []rune(text.Content)
	selected := string(chars[min(text.Selection.Start, len(chars)):min(text.Selection.End, len(chars))])
	look.derived.selection.Store(&selected)
	return selected
}
