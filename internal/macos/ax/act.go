package ax

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf16"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// Perform implements [desktop.Actor].
func (c *Client) Perform(ctx context.Context, w desktop.Window, h desktop.Handle, action desktop.Action) error {
	return c.do(ctx, w.App, func(x *session) error {
		if err := winserver.Unlocked(x.Scope); err != nil {
			return err
		}
		e, err := x.element(h)
		if err != nil {
			return err
		}
		return x.act(e, action)
	})
}

func (x *session) act(e entry, action desktop.Action) error {
	switch action.Verb {
	case desktop.VerbPress:
		return x.performOrSelect(e.element, "AXPress", "AXPick")
	case desktop.VerbOpen:
		return x.perform(e.element, "AXOpen")
	case desktop.VerbShowMenu:
		return x.perform(e.element, "AXShowMenu")
	case desktop.VerbCancel:
		return x.cancel(e.element)
	case desktop.VerbFocus:
		return x.set(e.element, "AXFocused", x.True)
	case desktop.VerbSelect:
		return x.choose(e.element)
	case desktop.VerbScrollIntoView:
		return x.perform(e.element, "AXScrollToVisible")
	case desktop.VerbScrollPage:
		return x.scrollPage(e.element, action.Text)
	case desktop.VerbIncrement:
		return x.perform(e.element, "AXIncrement")
	case desktop.VerbDecrement:
		return x.perform(e.element, "AXDecrement")
	case desktop.VerbSetText:
		return x.set(e.element, "AXValue", x.NewString(action.Text))
	case desktop.VerbInsertText:
		if e.web {
			return unsupported("web pages accept inserted text and then ignore it")
		}
		return x.set(e.element, "AXSelectedText", x.NewString(action.Text))
	case desktop.VerbSetNumber:
		return x.set(e.element, "AXValue", x.NewFloat(action.Number))
	case desktop.VerbSelectText:
		return x.selectText(e.element, action.Range)
	case desktop.VerbNamed:
		return x.perform(e.element, action.Text)
	default:
		return desktop.Errorf(desktop.InvalidArgument, "%q is not a verb", action.Verb).WithHint("run `deskhand action --help`")
	}
}

func unsupported(format string, args ...any) *desktop.Error {
	return desktop.Errorf(desktop.Unsupported, format, args...).WithHint("use the pointer or the keyboard instead")
}

func (x *session) actions(element native.Ref) ([]string, error) {
	var out native.Ref
	code := x.AXUIElementCopyActionNames(element, &out)
	var names []string
	for _, name := range x.List(x.Own(out)) {
		names = append(names, x.Text(name))
	}
	return names, x.fatal(code)
}

// perform does the first of the wanted actions that the element offers. Asking
// first matters: apps report success for actions that they do not have.
func (x *session) perform(element native.Ref, wanted ...string) error {
	offered, err := x.actions(element)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(wanted, func(name string) bool { return slices.Contains(offered, name) })
	if i < 0 {
		return unsupported("the element has no action %s", desktop.Quote(wanted[0])).WithCandidates(offered)
	}
	if err := x.Commit(); err != nil {
		return err
	}
	// An action that opens a menu or a dialog is not answered until that closes.
	// The app was answering a moment ago, so a timeout means that it has the action.
	const briefSeconds = 0.3
	x.AXUIElementSetMessagingTimeout(element, briefSeconds)
	defer x.AXUIElementSetMessagingTimeout(element, 0)
	switch code := x.AXUIElementPerformAction(element, x.NewString(wanted[i])); code {
	case native.AXCannotComplete:
		return nil
	case native.AXActionUnsupported:
		return unsupported("the app refuses the action %s", desktop.Quote(wanted[i]))
	default:
		return x.afterSending(code)
	}
}

// set changes an attribute that the element lets be changed.
func (x *session) set(element native.Ref, name string, value native.Ref) error {
	settable, err := x.settable(element, name)
	if err != nil {
		return err
	}
	if !settable {
		return unsupported("the app does not let %s of this element be set", name)
	}
	if err := x.Commit(); err != nil {
		return err
	}
	switch code := x.AXUIElementSetAttributeValue(element, x.Name(name), value); code {
	case native.AXCannotComplete:
		return x.notResponding().AfterSending()
	case native.AXIllegalArgument, native.AXAttributeUnsupported:
		return unsupported("the app refuses this value for %s", name)
	default:
		return x.afterSending(code)
	}
}

// afterSending judges the result of a request that may have had its effect: an
// element can destroy itself in answering, and apps report failures after acting.
func (x *session) afterSending(code int32) error {
	switch code {
	case native.AXSuccess:
		return nil
	case native.AXDisabled:
		return x.fatal(code)
	case native.AXNotImplemented:
		return unsupported("the app does not implement accessibility actions")
	default:
		return desktop.Errorf(desktop.InteractionFailed, "the app answered with accessibility error %d", code).
			WithHint("run `deskhand see` to learn whether it acted").AfterSending()
	}
}

// performOrSelect also serves rows, which a click selects and which have no action.
func (x *session) performOrSelect(element native.Ref, wanted ...string) error {
	err := x.perform(element, wanted...)
	if !desktop.HasCode(err, desktop.Unsupported) {
		return err
	}
	if selecting := x.set(element, "AXSelected", x.True); !desktop.HasCode(selecting, desktop.Unsupported) {
		return selecting
	}
	return err
}

func (x *session) choose(element native.Ref) error {
	v, err := x.read(element, "AXRole", "AXParent")
	if err != nil {
		return err
	}
	// A tab is a radio button, and selecting a menu item would only highlight it.
	if role := x.Text(v["AXRole"]); role == "AXRadioButton" || role == "AXMenuItem" {
		return x.perform(element, "AXPress")
	}
	err = x.set(element, "AXSelected", x.True)
	if desktop.HasCode(err, desktop.Unsupported) && x.IsElement(v["AXParent"]) {
		if x.Text(v["AXRole"]) == "AXCell" {
			return x.set(v["AXParent"], "AXSelected", x.True)
		}
		return x.set(v["AXParent"], "AXSelectedChildren", x.NewArray(element))
	}
	return err
}

// scrollPage moves the scroll bar of the area around element. The actions named
// AXScroll...ByPage are not used: apps disagree on which way they go.
func (x *session) scrollPage(element native.Ref, direction string) error {
	var area native.Ref
	var view desktop.Rect
	err := x.climb(element, func(ancestor native.Ref, role string, frame desktop.Rect) bool {
		if role == "AXScrollArea" {
			area, view = ancestor, frame
		}
		return area == 0
	})
	if area == 0 {
		return cmp.Or[error](err, unsupported("the element is in no scroll area"))
	}
	barName, extent := "AXVerticalScrollBar", func(r desktop.Rect) float64 { return float64(r.Height) }
	if direction == "left" || direction == "right" {
		barName, extent = "AXHorizontalScrollBar", func(r desktop.Rect) float64 { return float64(r.Width) }
	}
	v, err := x.read(area, barName, "AXContents")
	contents := x.elements(v["AXContents"])
	if !x.IsElement(v[barName]) || len(contents) != 1 {
		return cmp.Or[error](err, unsupported("the scroll area has no such scroll bar"))
	}
	content, err := x.read(contents[0], "AXPosition", "AXSize")
	if err != nil {
		return err
	}
	bar, err := x.read(v[barName], "AXValue")
	position, known := x.Number(bar["AXValue"])
	travel := extent(x.frame(content)) - extent(view)
	if !known || travel <= 0 {
		return cmp.Or[error](err, unsupported("the scroll area does not say how far it can go"))
	}
	step := extent(view) / travel
	if direction == "up" || direction == "left" {
		step = -step
	}
	return x.set(v[barName], "AXValue", x.NewFloat(min(max(position+step, 0), 1)))
}

// cancel closes the menu under element.
func (x *session) cancel(element native.Ref) error {
	children, err := x.slice(element, "AXChildren", 0, page)
	for _, child := range children {
		if v, _ := x.read(child, "AXRole"); x.Text(v["AXRole"]) == "AXMenu" {
			return x.perform(child, "AXCancel")
		}
	}
	if err != nil {
		return err
	}
	return x.perform(element, "AXCancel")
}

func (x *session) selectText(element native.Ref, span desktop.TextRange) error {
	units, _, err := x.text(element)
	if err != nil {
		return err
	}
	runes := utf16.Decode(units)
	if span.Start < 0 || span.End < span.Start || span.End > len(runes) {
		return desktop.Errorf(desktop.InvalidArgument, "%d to %d is outside the text's %d characters", span.Start, span.End, len(runes)).
			WithHint("run `deskhand text` to read it again")
	}
	length := func(part []rune) int64 { return int64(len(utf16.Encode(part))) }
	selection := native.Range{Location: length(runes[:span.Start]), Length: length(runes[span.Start:span.End])}
	return x.set(element, "AXSelectedTextRange", native.Box(x.Scope, selection))
}
