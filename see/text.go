package see

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// TextRequest is the arguments of `text`.
type TextRequest struct {
	On     string `json:"on,omitempty" help:"element ID or label"`
	Offset int    `json:"offset,omitempty" help:"characters to skip"`
	Target
	Budget
}

// Validate refuses a malformed request.
func (r TextRequest) Validate() error {
	return cmp.Or(checkOffset(r.Offset), r.Target.Validate(), r.Budget.Validate())
}

// TextPage is the reply of `text`.
type TextPage struct {
	Application string           `json:"application_name"`
	WindowTitle string           `json:"window_title"`
	WindowID    desktop.WindowID `json:"window_id"`
	Content     string           `json:"text"`
	// Length counts the characters of every page. Next is 0 on the last.
	Length     int         `json:"total_length"`
	Next       int         `json:"next_offset,omitempty"`
	Truncation *Truncation `json:"truncation,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`

	window desktop.Window
}

// TargetWindow is the window that was read.
func (p TextPage) TargetWindow() desktop.Window { return p.window }

// Text is the page, with each of its lines in a margin.
func (p TextPage) Text() string {
	body := inMargin(p.Content)
	if len(body) == 0 {
		body = []string{"no text"}
	}
	return joinLines([]string{DescribeWindow(p.window)}, mapped(p.Warnings, func(warning string) string { return "warning: " + warning }), body, p.Truncation.lines())
}

// Text reads all the text of a window or an element. It keeps no snapshot.
func (o *Observer) Text(ctx context.Context, session string, req TextRequest) (TextPage, error) {
	read, err := o.readFor(ctx, session, req)
	if err != nil {
		return TextPage{}, err
	}
	// The view may be one that snapshots share.
	view := *read.View
	view.Elements = slices.Clone(view.Elements)
	w := view.Window()
	result := TextPage{Application: w.App.Name, WindowTitle: w.Title, WindowID: w.ID, window: w}
	result.Warnings = filter([]string{view.Partial, view.Gap}, func(warning string) bool { return warning != "" })
	for e := range view.All() {
		if e.Name, e.Value, err = o.fullText(ctx, &view, e); err != nil {
			return TextPage{}, err
		}
		if isSheet(e) {
			result.Warnings = append(result.Warnings, "only the cells in view are read, "+desktop.Plain(e.Value)+"; scroll for others")
		}
	}
	var text string
	if req.On != "" && len(view.Elements) > 0 && standsAlone(&view.Elements[0]) {
		text = view.Elements[0].Value
	} else {
		text = writeOut(&Look{View: &view, Trees: read.Trees})
	}
	chars := []rune(text)
	skipped := min(req.Offset, len(chars))
	result.Content = firstPage(string(chars[skipped:]), req.room(append([]string{DescribeWindow(w)}, result.Warnings...)...))
	result.Length = len(chars)
	if next := skipped + utf8.RuneCountInString(result.Content); next < len(chars) {
		result.Next, result.Truncation = next, cut(len(chars)-next, "more characters: the same text with --offset %d", next)
	}
	return result, nil
}

// standsAlone reports whether an element's text is its value, without its name.
func standsAlone(e *snapshot.Element) bool {
	return takesLabel(e.Role) && (e.Role != desktop.RoleComboBox || e.Value != "") ||
		e.Role == desktop.RoleTerminal || e.Role == desktop.RoleCell && e.State.Has(desktop.Editable)
}

// readFor reads all of the window or element that a request names.
func (o *Observer) readFor(ctx context.Context, session string, req TextRequest) (*Look, error) {
	look, root, err := o.lookForElement(ctx, session, req)
	switch {
	case err != nil:
		return nil, err
	case root == nil:
		return o.readWhole(ctx, look)
	}
	part, err := o.readUnder(ctx, look, root)
	if err != nil {
		return nil, err
	}
	if root.State.Has(desktop.Secure) || len(part.Elements) > 0 && part.Elements[0].State.Has(desktop.Secure) {
		return nil, withheld(root)
	}
	return part, nil
}

func (o *Observer) lookForElement(ctx context.Context, session string, req TextRequest) (*Look, *snapshot.Element, error) {
	if id, ok := snapshot.ParseElementID(req.On); ok {
		root, w, err := o.held(ctx, session, id)
		if err != nil {
			return nil, nil, err
		}
		look, err := o.Look(ctx, w, LookOptions{})
		if err != nil {
			return nil, nil, err
		}
		return look, root, req.Agrees(look.Window(), look.Desktop)
	}
	look, err := o.LookFor(ctx, req.Target, LookOptions{})
	if err != nil || req.On == "" {
		return look, nil, err
	}
	found, whole, err := o.lookUp(ctx, look, req.On)
	if err != nil {
		return nil, nil, err
	}
	if len(found) == 0 {
		found = labelled(whole.View, req.On, true)
	}
	switch len(found) {
	case 0:
		return nil, nil, desktop.Errorf(desktop.ElementNotFound, "nothing in the window is labelled %s", desktop.QuoteShort(req.On, 80)).
			WithHint("run `deskhand see` for what is there")
	case 1:
		return look, found[0], nil
	}
	return nil, nil, ambiguous(req.On, found)
}
