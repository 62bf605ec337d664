package manage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// SpaceInfo is a workspace as replies give it.
type SpaceInfo struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
	Active bool   `json:"is_active"`
}

// SpaceList is the reply of `space list`.
type SpaceList struct {
	Spaces []SpaceInfo `json:"spaces"`
}

// Text is one workspace to a line.
func (l SpaceList) Text() string {
	return eachLine(l.Spaces, func(s SpaceInfo) string {
		return fmt.Sprintf("space %d %s%s", s.Number, desktop.Quote(s.Name), suffixIf(s.Active, "active"))
	})
}

// ListSpaces lists the workspaces.
func (m *Manager) ListSpaces(ctx context.Context, _ struct{}) (list SpaceList, err error) {
	spaces, err := m.Platform.Spaces.ListSpaces(ctx)
	for _, space := range spaces {
		list.Spaces = append(list.Spaces, SpaceInfo(space))
	}
	return list, err
}

// SwitchSpace is the arguments of `space switch`.
type SwitchSpace struct {
	To int `json:"to" arg:"N" required:"true" help:"workspace number, from 1"`
}

// SwitchSpace shows a workspace.
func (m *Manager) SwitchSpace(ctx context.Context, r SwitchSpace) (*Result, error) {
	a := m.begin("space switch", desktop.Window{})
	a.intent.Foreground, a.result.Space = true, r.To
	return a.change(ctx, func() error { return m.Platform.Spaces.SwitchSpace(ctx, r.To) }, func([]desktop.Window) (bool, error) {
		spaces, err := m.Platform.Spaces.ListSpaces(ctx)
		return slices.ContainsFunc(spaces, func(s desktop.Space) bool { return s.Active && s.Number == r.To }), err
	})
}

// MoveToSpace is the arguments of `space move-window`.
type MoveToSpace struct {
	To        int  `json:"to,omitempty" help:"workspace number, from 1"`
	ToCurrent bool `json:"to_current,omitempty" mcp:"-" help:"the workspace that is shown"`
	Follow    bool `json:"follow,omitempty" mcp:"-" help:"go there too, and focus the window"`
	Window
}

// Validate wants one destination.
func (r MoveToSpace) Validate() error {
	if r.To < 0 || (r.To == 0) != r.ToCurrent {
		return invalid("the window needs one destination", "give --to N, from 1, or --to-current")
	}
	return r.Window.Validate()
}

// MoveToSpace puts a window on a workspace.
func (m *Manager) MoveToSpace(ctx context.Context, r MoveToSpace) (*Result, error) {
	a, w, err := m.onWindow(ctx, "space move-window", r.Window)
	if err != nil {
		return nil, err
	}
	spaces, err := m.Platform.Spaces.ListSpaces(ctx)
	if err != nil {
		return nil, err
	}
	for _, space := range spaces {
		if space.Active {
			r.To = cmp.Or(r.To, space.Number)
		}
	}
	a.intent.Foreground, a.result.Space = r.Follow, r.To
	moved, err := a.change(ctx, func() error { return m.Platform.Spaces.MoveToSpace(ctx, w, r.To) },
		a.windowIs(func(now desktop.Window) bool { return now.Space == r.To }))
	if err != nil || !r.Follow {
		return moved, err
	}
	w.Space = r.To
	changed := moved.outcome.State == receipts.ConfirmedChange
	followed, err := a.focus(ctx, w)
	switch {
	case !changed:
		return followed, err
	case err != nil:
		return a.fail(receipts.Partial, desktop.Errorf(desktop.AsError(err).Code, "the window has moved, but was not followed: %w", err).
			WithHint("run `deskhand window focus`"))
	}
	return a.end(receipts.ConfirmedChange), nil
}
