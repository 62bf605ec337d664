package standin

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Result codes of accessibility requests.
const (
	Failure         = -25200
	illegalArgument = -25201
	InvalidElement  = -25202
	CannotComplete  = -25204
	noAttribute     = -25205
	NoAction        = -25206
	disabled        = -25211
	noValue         = -25212
)

func elementObject(id, pid int) object {
	return object{"$": "AXUIElement", "id": id, "pid": pid, "timeout": 0}
}

func boxed(kind, a, b int) object { return object{"$": "AXValue", "type": kind, "a": a, "b": b} }

func encode(value any) any {
	switch v := value.(type) {
	case *Element:
		return elementObject(v.id, v.app.PID)
	case []*Element:
		list := make([]any, len(v))
		for i, e := range v {
			list[i] = encode(e)
		}
		return list
	case Selection:
		return boxed(4, v.Start, v.Length)
	case RichText:
		return object{"$": "CFAttributedString", "string": v}
	default:
		return value
	}
}

func (d *Desk) answerAX(name string, q question) (any, bool) {
	request, isAX := strings.CutPrefix(name, "ax ")
	switch {
	case name == "timeout":
		d.timeout = seconds(q[1])
		return nil, true
	case !isAX:
		return nil, false
	case request == "application":
		if app := d.appWith(whole(q[1])); app != nil {
			return encode(app.Root), true
		}
		return elementObject(0, whole(q[1])), true
	}
	d.trips++
	target := as[object](q[1])
	e, app := d.elements[whole(target["id"])], d.appWith(whole(target["pid"]))
	switch {
	case d.denies(desktop.Accessibility) || d.Withdrawn:
		return []any{disabled, nil}, true
	case app != nil && app.Hung:
		return waiting{cmp.Or(seconds(target["timeout"]), d.timeout, 6*time.Second), []any{CannotComplete, nil}}, true
	case request == "hit":
		return d.hit(app, desktop.Point{X: whole(q[2]), Y: whole(q[3])}), true
	case e == nil:
		return []any{InvalidElement, nil}, true
	}
	code, value := d.serve(e, request, q[2:])
	return []any{code, value}, true
}

func seconds(value any) time.Duration {
	return time.Duration(as[float64](value) * float64(time.Second))
}

func (d *Desk) hit(app *App, p desktop.Point) []any {
	if w := d.windowAt(p, app); w != nil && w.Root != nil {
		return []any{0, encode(w.Root.at(p))}
	} else if w != nil {
		return []any{0, encode(w.App.Root)}
	}
	return []any{noValue, nil}
}

func (d *Desk) serve(e *Element, request string, args question) (code int, value any) {
	switch request {
	case "read":
		return 0, d.read(e, as[[]any](args[0]))
	case "count", "slice":
		return d.list(e, args)
	case "actions":
		return 0, append([]string{}, slices.Sorted(maps.Keys(e.Actions))...)
	case "perform":
		// Apps report success for an action that they lack.
		name := as[string](args[0])
		if do := e.Actions[name]; do != nil && e.Errors[name] != NoAction && as[bool](d.attribute(e, "AXEnabled")) {
			do(d)
			d.changed = true
		}
		return e.Errors[name], nil
	case "settable":
		return 0, e.Settable[as[string](args[0])] != nil
	case "set":
		name := as[string](args[0])
		if e.Settable[name] == nil {
			return noAttribute, nil
		}
		e.Settable[name](d, args[1])
		d.changed = true
		return e.Errors[name], nil
	case "window":
		if e.window == nil {
			return illegalArgument, nil
		}
		return 0, e.window.ID
	default:
		return 0, nil
	}
}

// read reports a failure in each slot, as macOS does, and not as its result.
func (d *Desk) read(e *Element, names []any) []any {
	slots := make([]any, len(names))
	for i, name := range names {
		if value := d.attribute(e, as[string](name)); value != nil && e.Errors["read"] == 0 {
			slots[i] = encode(value)
		} else {
			slots[i] = boxed(5, cmp.Or(e.Errors["read"], noValue), 0)
		}
		if name == "AXChildren" && e.Endless {
			d.fault("hang: all children of an endless element were asked for")
		}
	}
	return slots
}

func (d *Desk) list(e *Element, args question) (code int, value any) {
	items := as[[]*Element](d.attribute(e, as[string](args[0])))
	count := len(items)
	if e.Endless {
		count = math.MaxInt32
	}
	if len(args) == 1 {
		return 0, count
	}
	start := whole(args[1])
	if start >= count {
		return illegalArgument, nil
	}
	var part []*Element
	for i := start; i < min(start+whole(args[2]), count); i++ {
		part = append(part, items[min(i, len(items)-1)])
	}
	return 0, encode(part)
}

func orNil(e *Element) any {
	if e == nil {
		return nil
	}
	return e
}

func (d *Desk) attribute(e *Element, name string) any {
	withRole := func(role string) []*Element {
		return slices.DeleteFunc(slices.Clone(d.children(e)), func(child *Element) bool { return child.role() != role })
	}
	switch {
	case name == "AXChildren":
		return d.children(e)
	case name == "AXRows" && e.role() == "AXTable":
		if e.Children[len(e.Children)-1].role() == "AXRow" && e.Children[0].role() == "AXRow" {
			return e.Children
		}
		return withRole("AXRow")
	case name == "AXWindows":
		return withRole("AXWindow")
	case name == "AXParent":
		return orNil(e.parent)
	case name == "AXPosition" && e.parent != nil:
		return boxed(1, e.bounds.X, e.bounds.Y)
	case name == "AXSize" && e.parent != nil:
		return boxed(2, e.bounds.Width, e.bounds.Height)
	case name == "AXEnabled" && as[bool](e.Attributes["needs front"]):
		return d.Front == e.app
	case e == e.app.Root:
		return d.appAttribute(e.app, name)
	default:
		return e.Attributes[name]
	}
}

func (d *Desk) appAttribute(app *App, name string) any {
	switch {
	case name == "AXFrontmost":
		return d.Front == app
	case name == "AXMenuBar":
		return orNil(app.MenuBar)
	case name == "AXExtrasMenuBar":
		return orNil(app.Extras)
	case name == "AXFocusedWindow" && app.Key != nil && app.Key.Space == 0:
		return orNil(app.Key.Root)
	default:
		return app.Root.Attributes[name]
	}
}
