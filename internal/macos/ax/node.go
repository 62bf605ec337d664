package ax

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf16"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// fetch reads all that most nodes need, in one round trip.
func (x *session) fetch(element native.Ref) (values, error) {
	return x.read(element, "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXValue", "AXHelp", "AXPlaceholderValue",
		"AXTitleUIElement", "AXPosition", "AXSize", "AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXDisclosing",
		"AXMinValue", "AXMaxValue", "AXModal", "AXElementBusy")
}

// node reads one element, without its children.
func (x *session) node(element native.Ref, web bool) (*desktop.Node, error) {
	v, err := x.fetch(element)
	if err != nil {
		return nil, err
	}
	n := x.sketch(v)
	return n, x.complete(n, element, v, web)
}

func (x *session) isSecure(v values) bool {
	return x.Text(v["AXRole"]) == "AXSecureTextField" || x.Text(v["AXSubrole"]) == "AXSecureTextField"
}

// sketch makes as much of a node as needs no further round trip.
func (x *session) sketch(v values) *desktop.Node {
	role, subrole := x.Text(v["AXRole"]), x.Text(v["AXSubrole"])
	title, description := x.Text(v["AXTitle"]), x.Text(v["AXDescription"])
	n := &desktop.Node{
		Role:       cmp.Or(roles()[subrole], roles()[role], desktop.RoleOther),
		NativeRole: role,
		Name:       cmp.Or(title, description, unlabelled(subrole)),
		Bounds:     x.frame(v),
	}
	if n.Description = cmp.Or(description, x.Text(v["AXHelp"])); n.Description == n.Name {
		n.Description = x.Text(v["AXHelp"])
	}
	enabled, stated := x.Number(v["AXEnabled"])
	// AppKit calls windows, groups and labels disabled when they merely have no
	// such notion.
	n.State = flag(desktop.Disabled, stated && enabled == 0 && n.Role.IsControl()) |
		flag(desktop.Focused, x.Bool(v["AXFocused"])) |
		flag(desktop.Selected, x.Bool(v["AXSelected"])) |
		flag(desktop.Busy, x.Bool(v["AXElementBusy"])) |
		flag(desktop.Modal, role == "AXSheet" || x.Bool(v["AXModal"])) |
		flag(desktop.Expanded, x.Bool(v["AXExpanded"]) || x.Bool(v["AXDisclosing"])) |
		flag(desktop.Secure, x.isSecure(v))
	if !n.State.Has(desktop.Secure) {
		x.fillValue(n, v)
	}
	return n
}

func flag(state desktop.State, set bool) desktop.State {
	if set {
		return state
	}
	return 0
}

func (x *session) fillValue(n *desktop.Node, v values) {
	number, isNumber := x.Number(v["AXValue"])
	if !isNumber {
		text, length := cut(x.Units(v["AXValue"]))
		if n.Role == desktop.RoleStaticText {
			n.Name, n.ValueLength = cmp.Or(text, n.Name), length
		} else {
			n.Value, n.ValueLength = text, length
		}
		return
	}
	switch n.Role {
	case desktop.RoleCheckbox, desktop.RoleRadioButton, desktop.RoleToggleButton:
		if n.NativeRole == "AXDisclosureTriangle" {
			n.State |= flag(desktop.Expanded, number != 0) | flag(desktop.Collapsed, number == 0)
			return
		}
		const mixed = 2
		n.State |= flag(desktop.Checked, number == 1) | flag(desktop.Mixed, number == mixed)
	case desktop.RoleTab:
		n.State |= flag(desktop.Selected, number != 0)
	case desktop.RoleSlider, desktop.RoleSpinButton, desktop.RoleScrollBar, desktop.RoleProgress:
		n.Value = desktop.FormatNumber(number)
		least, _ := x.Number(v["AXMinValue"])
		most, _ := x.Number(v["AXMaxValue"])
		if n.Role == desktop.RoleScrollBar {
			least, most = 0, 1
		}
		n.Range = &desktop.Range{Min: least, Max: most, Current: number}
	case desktop.RoleHeading, desktop.RoleMenuItem, desktop.RoleSeparator:
		// Their number is a level, a mark or a position.
	default:
		n.Value = desktop.FormatNumber(number)
	}
}

// cut gives as much of a text as a node carries, and its length if that is not all.
func cut(units []uint16) (text string, length int) {
	runes := utf16.Decode(units)
	if len(runes) > desktop.MaxValueLength {
		return string(runes[:desktop.MaxValueLength]), len(runes)
	}
	return string(runes), 0
}

// complete gives a sketch its handle, and what only some roles need.
func (x *session) complete(n *desktop.Node, element native.Ref, v values, web bool) (err error) {
	if n.Handle, err = x.client.handles.name(x.Scope, x.app.Process, element, web); err != nil {
		return err
	}
	if label := v["AXTitleUIElement"]; n.Name == "" && x.IsElement(label) {
		text, err := x.read(label, "AXValue", "AXTitle", "AXRole", "AXSubrole")
		if unlessGone(err) != nil {
			return err
		}
		if !x.isSecure(text) {
			n.Name = strings.TrimRight(cmp.Or(x.Text(text["AXValue"]), x.Text(text["AXTitle"])), ": ")
		}
	}
	n.Name = cmp.Or(n.Name, x.Text(v["AXPlaceholderValue"]))
	switch n.Role {
	case desktop.RoleMenuItem:
		return x.completeMenuItem(n, element)
	case desktop.RoleTextField, desktop.RoleTextArea, desktop.RoleComboBox, desktop.RoleSlider, desktop.RoleSpinButton:
		if n.NativeRole == "AXPopUpButton" {
			return nil
		}
		editable, err := x.settable(element, "AXValue")
		// A password field takes keys even where it refuses a value.
		n.State |= flag(desktop.Editable, editable || n.State.Has(desktop.Secure))
		return err
	default:
		return nil
	}
}

// ReadElement implements [desktop.Reader].
func (c *Client) ReadElement(ctx context.Context, w desktop.Window, h desktop.Handle) (*desktop.Node, error) {
	return with(ctx, c, w.App, func(x *session) (*desktop.Node, error) {
		e, err := x.element(h)
		if err != nil {
			return nil, err
		}
		node, err := x.node(e.element, e.web)
		if err != nil {
			return nil, err
		}
		if err := x.markNeedsFront(node); err != nil {
			return nil, err
		}
		if node.Role != desktop.RoleMenuItem {
			view, err := x.viewOf(e.element)
			if err != nil {
				return nil, err
			}
			node.State |= flag(desktop.Offscreen, outOfView(node, view))
		}
		return node, nil
	})
}

// ReadActions implements [desktop.Reader].
func (c *Client) ReadActions(ctx context.Context, w desktop.Window, h desktop.Handle) ([]string, error) {
	return with(ctx, c, w.App, func(x *session) ([]string, error) {
		e, err := x.element(h)
		if err != nil {
			return nil, err
		}
		return x.actions(e.element)
	})
}

// viewOf is the area in which element can show: its window, less what the
// scroll areas around it cut off.
func (x *session) viewOf(element native.Ref) (desktop.Rect, error) {
	view := everywhere()
	err := x.climb(element, func(ancestor native.Ref, role string, frame desktop.Rect) bool {
		if ancestor != element && clips(role) {
			view = narrow(view, frame)
		}
		return !isSurface(role)
	})
	return view, err
}

// climb visits element and its ancestors until visit returns false.
func (x *session) climb(element native.Ref, visit func(element native.Ref, role string, frame desktop.Rect) bool) error {
	for depth := 0; depth < deepest && x.IsElement(element); depth++ {
		v, err := x.read(element, "AXRole", "AXParent", "AXPosition", "AXSize")
		if err != nil || !visit(element, x.Text(v["AXRole"]), x.frame(v)) {
			return err
		}
		element = v["AXParent"]
	}
	return nil
}

// ReadText implements [desktop.Reader].
func (c *Client) ReadText(ctx context.Context, w desktop.Window, h desktop.Handle) (desktop.Text, error) {
	return with(ctx, c, w.App, func(x *session) (desktop.Text, error) {
		e, err := x.element(h)
		if err != nil {
			return desktop.Text{}, err
		}
		units, selection, err := x.text(e.element)
		if err != nil {
			return desktop.Text{}, err
		}
		offset := func(unit int64) int { return len(utf16.Decode(units[:min(max(unit, 0), int64(len(units)))])) }
		return desktop.Text{
			Content:   string(utf16.Decode(units)),
			Selection: desktop.TextRange{Start: offset(selection.Location), End: offset(selection.Location + selection.Length)},
		}, nil
	})
}

// text reads an element's content and selection, which macOS counts in UTF-16.
func (x *session) text(element native.Ref) ([]uint16, native.Range, error) {
	v, err := x.read(element, "AXRole", "AXSubrole", "AXValue", "AXSelectedTextRange")
	if err != nil {
		return nil, native.Range{}, err
	}
	if x.isSecure(v) {
		return nil, native.Range{}, desktop.Errorf(desktop.Unsupported, "a password field's text is never read").
			WithHint("judge by what the app does next")
	}
	units := x.Units(v["AXValue"])
	selection, selectable := native.Unbox[native.Range](x.Scope, v["AXSelectedTextRange"])
	if units == nil && !selectable {
		return nil, native.Range{}, desktop.Errorf(desktop.Unsupported, "the element holds no text of its own").
			WithHint("choose a text field, or read the elements inside this one")
	}
	return units, selection, nil
}
