package see

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// condition is one thing to verify. test says whether it holds and what was
// found; an error leaves that unknown.
type condition struct {
	kind string
	test func(s *scene, ctx context.Context) (holds bool, found string, err error)
	// negated says that it is satisfied when it does not hold.
	negated bool
}

func (r VerifyRequest) conditions() []condition {
	var conditions []condition
	add := func(asked bool, kind string, negated bool, test func(*scene, context.Context) (bool, string, error)) {
		if negated {
			kind = strings.TrimSuffix(kind, "_exists") + "_gone"
		}
		if asked {
			conditions = append(conditions, condition{kind, test, negated})
		}
	}
	ofElement := r.ValueEquals != nil || r.Enabled || r.Selected || r.Text != ""
	windowGone := r.Gone && r.On == "" && r.Text == "" && r.Title == ""
	add(r.WindowExists || windowGone, "window_exists", windowGone, (*scene).hasWindow)
	add(r.WindowBounds != "", "window_bounds", false, (*scene).hasBounds)
	add(r.Title != "", "title", r.Gone, (*scene).hasTitle)
	add(r.Text != "", "text", r.Gone, (*scene).hasText)
	add(r.Exists || r.On != "" && !ofElement, "element_exists", r.Gone, (*scene).hasElement)
	add(r.ValueEquals != nil, "element_value", false, (*scene).hasValue)
	add(r.Enabled, "element_enabled", false, (*scene).isEnabled)
	add(r.Selected, "element_selected", false, (*scene).isSelected)
	return conditions
}

// vigil is one run of `verify`.
type vigil struct {
	*Observer
	req VerifyRequest
	// element is what an ID named. window is the last that the target meant.
	element *snapshot.Element
	window  desktop.Window
}

// scene is the desktop at one look.
type scene struct {
	*vigil
	open    bool
	windows []desktop.Window
	look    *Look
}

func (v *vigil) sample(ctx context.Context) ([]Predicate, error) {
	s := &scene{vigil: v}
	failure := s.findWindow(ctx)
	var predicates []Predicate
	for _, c := range v.req.conditions() {
		holds, found, err := false, "there is no such window", failure
		if err == nil && s.open {
			holds, found, err = c.test(s, ctx)
		}
		p := Predicate{Kind: c.kind, Status: Satisfied}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil && !mayPass(err):
			return nil, err
		case err != nil:
			p.Status, p.Detail = Unknown, err.Error()
		case holds == c.negated:
			p.Status, p.Detail = Unsatisfied, found
		}
		predicates = append(predicates, p)
	}
	return predicates, nil
}

// mayPass reports whether a later look may not meet err.
func mayPass(err error) bool {
	return slices.Contains([]desktop.Code{
		desktop.AmbiguousTarget, desktop.AppNotResponding, desktop.AccessibilityIncomplete, desktop.WindowNotFound,
		desktop.ElementNotFound, desktop.SnapshotStale,
	}, desktop.AsError(err).Code)
}

// findWindow follows a window that was named, whatever becomes of its title. An
// app stands for its front window, as long as it is the same process.
func (s *scene) findWindow(ctx context.Context) (err error) {
	if s.window.ID != 0 && (s.element != nil || s.req.namesWindow()) {
		if s.windows, err = s.platform.Inventory.Windows(ctx); err != nil {
			return err
		}
		var now desktop.Window
		if now, s.open = s.window.Among(s.windows); s.open {
			s.window = now
		}
		return s.admit(s.window.App)
	}
	now, windows, err := s.Resolve(ctx, s.req.Target, Loosely)
	switch {
	case desktop.HasCode(err, desktop.WindowNotFound), desktop.HasCode(err, desktop.AppNotFound), err == nil && now.ID == 0:
		return nil
	case err != nil:
		return err
	case s.window.ID != 0 && now.App.Process != s.window.App.Process:
		return desktop.Errorf(desktop.AmbiguousTarget, "another process of %s has taken the place of the first", desktop.AppName(now.App.Name))
	}
	s.open, s.window, s.windows = true, now, windows
	return nil
}

func (s *scene) hasWindow(context.Context) (bool, string, error) {
	return true, DescribeWindow(s.window) + " is open", nil
}

func (s *scene) hasBounds(context.Context) (bool, string, error) {
	want, tolerance, _ := parseBounds(s.req.WindowBounds)
	got := s.window.Bounds
	offsets := []int{got.X - want.X, got.Y - want.Y, got.Width - want.Width, got.Height - want.Height}
	return max(slices.Max(offsets), -slices.Min(offsets)) <= tolerance, "it is at " + got.String(), nil
}

// hasTitle looks at the window and its dialogs, and for an app at all its windows.
func (s *scene) hasTitle(context.Context) (bool, string, error) {
	windows := s.redact(s.windows)
	among := s.family(s.window, windows)
	if s.element == nil && !s.req.namesWindow() {
		among = append(among, filter(windows, func(w desktop.Window) bool { return Listable(w) && w.App.Process == s.window.App.Process })...)
	}
	at := slices.IndexFunc(among, func(w desktop.Window) bool { return strings.Contains(FoldText(w.Title), FoldText(s.req.Title)) })
	return at >= 0, "the title is " + desktop.QuoteShort(among[max(at, 0)].Title, 200), nil
}

// tree reads the window, once for all the conditions.
func (s *scene) tree(ctx context.Context) (look *Look, err error) {
	if s.look == nil {
		if s.look, err = s.Look(ctx, s.window, LookOptions{}); err != nil {
			return nil, err
		}
	}
	if s.look.Partial != "" {
		return nil, desktop.Errorf(desktop.AmbiguousTarget, "%s", s.look.Partial)
	}
	return s.look, s.look.NoTree
}

// unlessIncomplete is nil if a look can show that something is not there.
func unlessIncomplete(look *Look) error {
	if look.Gap != "" {
		return desktop.Errorf(desktop.AccessibilityIncomplete, "%s", look.Gap)
	}
	return nil
}

// elements finds what --on means now, and the look that holds it.
func (s *scene) elements(ctx context.Context) ([]*snapshot.Element, *Look, error) {
	look, err := s.tree(ctx)
	if err != nil {
		return nil, nil, err
	}
	if s.element == nil {
		found, holder, err := s.lookUp(ctx, look, s.req.On)
		if err == nil && len(found) == 0 {
			err = unlessIncomplete(holder)
		}
		return found, holder, err
	}
	if live := look.ByHandle(s.element.Handle); live != nil {
		return []*snapshot.Element{live}, look, nil
	}
	part, err := s.readUnder(ctx, look, s.element)
	if desktop.HasCode(err, desktop.SnapshotStale) {
		return nil, look, nil
	}
	if err != nil {
		return nil, nil, err
	}
	// Out of the window's tree, it is still there only if it is scrolled away.
	if live := part.ByHandle(s.element.Handle); live != nil && live.State.Has(desktop.Offscreen) {
		return []*snapshot.Element{live}, part, nil
	}
	return nil, look, unlessIncomplete(look)
}

const noElement = "there is no such element"

func (s *scene) hasElement(ctx context.Context) (bool, string, error) {
	found, _, err := s.elements(ctx)
	if len(found) == 0 {
		return false, noElement, err
	}
	return true, found[0].Describe() + " is there", nil
}

// ofElement tests the one element that --on means.
func (s *scene) ofElement(ctx context.Context, test func(*snapshot.Element, *Look) (bool, string, error)) (bool, string, error) {
	switch found, holder, err := s.elements(ctx); len(found) {
	case 0:
		return false, noElement, err
	case 1:
		return test(found[0], holder)
	default:
		return false, "", ambiguous(s.req.On, found)
	}
}

func (s *scene) isEnabled(ctx context.Context) (bool, string, error) {
	return s.ofElement(ctx, func(e *snapshot.Element, _ *Look) (bool, string, error) {
		return !e.State.Has(desktop.Disabled), e.Describe() + " is disabled", nil
	})
}

func (s *scene) isSelected(ctx context.Context) (bool, string, error) {
	return s.ofElement(ctx, func(e *snapshot.Element, _ *Look) (bool, string, error) {
		return e.State.Has(desktop.Selected | desktop.Checked), e.Describe() + " is not selected", nil
	})
}

func withheld(e *snapshot.Element) error {
	return desktop.Errorf(desktop.Unsupported, "the text of %s is withheld, since it is a secret", e.Describe()).WithHint("judge it by what the app does next")
}

func (s *scene) hasValue(ctx context.Context) (bool, string, error) {
	return s.ofElement(ctx, func(e *snapshot.Element, holder *Look) (bool, string, error) {
		if e.State.Has(desktop.Secure) {
			return false, "", withheld(e)
		}
		want := *s.req.ValueEquals
		name, value, err := s.fullText(ctx, holder.View, e)
		number, notNumber := strconv.ParseFloat(want, 64)
		switch {
		case IsToggle(e) && e.State.Has(desktop.Mixed):
			value = "mixed"
		case IsToggle(e):
			want, value = strings.ToLower(want), strconv.FormatBool(e.State.Has(desktop.Checked))
		case e.Range != nil && notNumber == nil:
			want, value = desktop.FormatNumber(number), desktop.FormatNumber(e.Range.Current)
		case !standsAlone(e):
			value = cmp.Or(value, name)
		}
		return value == want, "the value is " + desktop.QuoteShort(value, 200), err
	})
}

// hasText searches the element of --on, or else the window: what is in view first.
func (s *scene) hasText(ctx context.Context) (bool, string, error) {
	if s.req.On != "" {
		return s.ofElement(ctx, func(e *snapshot.Element, _ *Look) (bool, string, error) {
			if e.State.Has(desktop.Secure) {
				return false, "", withheld(e)
			}
			part, err := s.readUnder(ctx, s.look, e)
			if err != nil {
				return false, "", err
			}
			return s.textIn(ctx, part)
		})
	}
	look, err := s.tree(ctx)
	if err != nil {
		return false, "", err
	}
	if holds, found, err := s.textIn(ctx, look); holds {
		return holds, found, err
	}
	whole, err := s.readWhole(ctx, look)
	if err != nil {
		return false, "", err
	}
	return s.textIn(ctx, whole)
}

func (s *scene) textIn(ctx context.Context, look *Look) (bool, string, error) {
	text := FoldText(s.req.Text)
	for e := range look.All() {
		shown := *e
		if e.Parent >= 0 && isSheet(&look.Elements[e.Parent]) {
			// A cell does not show its address.
			shown.Name = ""
		}
		if holds, err := s.holdsText(ctx, look.View, &shown, text); !isSheet(e) && holds || err != nil {
			return holds, "it is in " + e.Describe(), err
		}
	}
	return false, "the text is not there", unlessIncomplete(look)
}
