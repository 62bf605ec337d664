package standin

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// Layout gives the characters of the keys from code 0 on. A · is a key without
// one, such as a dead key.
type Layout struct{ Plain, Command, Shift string }

// US is the American layout.
func US() Layout {
	const plain = "asdfhgzxcv§bqweryt123465=97-80]ou[ip·lj'k;\\,/nm.· `"
	return Layout{plain, plain, "ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP·LJ\"K:|<?NM>· ~"}
}

// French has A where the American layout has Q, and a dead ^.
func French() Layout {
	const plain = "qsdfhgwxcv@bazeryt&é\"'§(-çè)!à$ou·ip·ljùkm·;=n,:· <"
	return Layout{plain, plain, "QSDFHGWXCV#BAZERYT123465_97°80*OU·IP·LJ%KM£.+N?/· >"}
}

// Russian has no Latin letters.
func Russian() Layout {
	const plain = "фывапрячсм>ийцукне123465=97-80ъщгхшз·доэлжёб/тью· ]"
	return Layout{plain, plain, strings.ToUpper(plain)}
}

func (l Layout) data() []byte {
	const keys = 128
	var data []byte
	for _, row := range []string{l.Plain, l.Command, l.Shift} {
		for code := range keys {
			data = binary.LittleEndian.AppendUint16(data, uint16(charAt(row, code)))
		}
	}
	return data
}

func charAt(row string, code int) rune {
	if chars := []rune(row); code < len(chars) && chars[code] != '·' {
		return chars[code]
	}
	return 0
}

// Posted is one input event.
type Posted struct {
	// PID is 0 for an event that acts like hardware.
	PID int
	// Type is a CGEventType.
	Type, Key, Flags, Clicks, Number int
	Text                             string
	At, Delta                        desktop.Point
	// Wheel counts lines towards the top left.
	Wheel desktop.Point
}

func pointOf(value any) desktop.Point {
	r := rectOf(value)
	return desktop.Point{X: r.X, Y: r.Y}
}

func (d *Desk) answerInput(name string, q question) (any, bool) {
	switch name {
	case "pointer":
		return rectObject(desktop.Rect{X: d.Pointer.X, Y: d.Pointer.Y}), true
	case "layout":
		layout := d.Layout
		if whole(q[1]) == 1 && !strings.Contains(layout.Plain, "a") {
			layout = US()
		}
		return object{"$": "TISInputSource", "data": dataObject(layout.data())}, true
	case "post":
		d.post(whole(q[1]), as[object](q[2]))
		return nil, true
	default:
		return nil, false
	}
}

func (d *Desk) post(pid int, event object) {
	if event["flags"] == nil || whole(event["time"]) == 0 || as[object](event["source"])["suppression"] != 0.0 {
		d.fault("missing initialisation: an event needs flags, a time and a source that suppresses nothing")
	}
	if d.denies(desktop.EventPosting) {
		return
	}
	e := Posted{
		PID: pid, Type: whole(event["type"]), Key: whole(event["key"]), Flags: whole(event["flags"]), Text: as[string](event["text"]),
		Clicks: whole(event["1"]), Number: whole(event["0"]), At: pointOf(event["at"]),
		Delta: desktop.Point{X: whole(event["4"]), Y: whole(event["5"])},
		Wheel: desktop.Point{X: whole(event["left"]), Y: whole(event["up"])},
	}
	d.Posted, d.changed = append(d.Posted, e), true
	const keyDown, keyUp = 10, 11
	if e.Type == keyDown || e.Type == keyUp {
		d.hold("key "+strconv.Itoa(e.Key), e.Type == keyDown)
		if app := cmp.Or(d.appWith(pid), d.Front); e.Type == keyDown && app != nil {
			d.key(app, e)
		}
		return
	}
	w := d.windowAt(e.At, nil)
	if pid == 0 {
		d.Pointer = e.At
	} else if w = d.windowWith(whole(event["91"])); w != nil {
		// An app goes by the window and the place in it that the event names.
		local := pointOf(event["local"])
		e.At = desktop.Point{X: w.Bounds.X + local.X, Y: w.Bounds.Y + local.Y}
	}
	d.mouse(w, e)
}

func (d *Desk) hold(what string, down bool) {
	if delete(d.held, what); down {
		d.held[what] = true
	}
}

func modifiersOf(flags int) (set desktop.Modifiers) {
	for bit, modifier := range map[int]desktop.Modifiers{0x20000: desktop.Shift, 0x40000: desktop.Control, 0x80000: desktop.Alt, 0x100000: desktop.Command} {
		if flags&bit != 0 {
			set |= modifier
		}
	}
	return set
}

func (d *Desk) key(app *App, e Posted) {
	const firstModifier, lastModifier = 54, 63
	if e.Key >= firstModifier && e.Key <= lastModifier {
		return
	}
	chord := desktop.Chord{Modifiers: modifiersOf(e.Flags)}
	layout := d.Layout
	if chord.Modifiers&desktop.Command != 0 && !strings.Contains(layout.Command, "a") {
		layout = US()
	}
	row := layout.Plain
	if chord.Modifiers&desktop.Command != 0 {
		row = layout.Command
	}
	named := map[int]desktop.Key{36: "return", 48: "tab", 49: "space", 51: "delete", 53: "escape", 123: "left", 124: "right", 125: "down", 126: "up"}
	chord.Key = cmp.Or(named[e.Key], desktop.Key(charAt(row, e.Key)))
	var focused *Element
	for _, element := range d.elements {
		if app.Key != nil && element.window == app.Key && as[bool](element.Attributes["AXFocused"]) {
			focused = element
		}
	}
	edits := focused != nil && focused.Settable["AXSelectedText"] != nil
	switch {
	case app.OnKey != nil && app.OnKey(d, chord.String()):
	case edits && chord.String() == "cmd+a":
		focused.Set("AXSelectedTextRange", Selection{0, len(focused.units())})
	case edits && chord.String() == "delete":
		focused.erase(d)
	case edits && e.Text != "" && chord.Modifiers&(desktop.Command|desktop.Control) == 0:
		focused.Settable["AXSelectedText"](d, e.Text)
	case edits && chord.Types():
		focused.Settable["AXSelectedText"](d, string(charAt(row, e.Key)))
	default:
		d.Record("key", app.Name, chord.String())
	}
}

func (d *Desk) mouse(w *Window, e Posted) {
	const scroll = 22
	button := map[int]string{1: "left", 2: "left", 3: "right", 4: "right", 25: "middle", 26: "middle"}[e.Type]
	down := e.Type == 1 || e.Type == 3 || e.Type == 25
	if button != "" {
		d.hold(button+" button", down)
	}
	if w == nil || w.Root == nil {
		return
	}
	target := w.Root.at(e.At)
	switch {
	case e.Type == scroll:
		for ; target != nil; target = target.parent {
			if target.role() == "AXScrollArea" {
				target.scrollTo(d, target.Scroll-10*e.Wheel.Y)
				break
			}
		}
	case button == "":
	case down:
		if d.pressed = target; e.PID == 0 && w.Layer == 0 {
			w.App.Key = w
			d.Activate(w.App)
		}
	case d.pressed != nil && d.pressed != target:
		d.Record("drop", target.name, d.pressed.name)
	case button == "left" && target.Actions["AXPress"] != nil:
		target.Actions["AXPress"](d)
	case button == "left" && target.Settable["AXFocused"] != nil:
		target.Settable["AXFocused"](d, true)
	default:
		d.Record("click", target.name, fmt.Sprintf("%s x%d", strings.Join(append(modifiersOf(e.Flags).Names(), button), "+"), e.Clicks))
	}
}
