package x11_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

func clicks(at desktop.Point, button desktop.Button, count int) (events []desktop.Event) {
	for n := 1; n <= count; n++ {
		events = append(events,
			desktop.Event{Kind: desktop.EventButtonDown, At: at, Button: button, Clicks: n},
			desktop.Event{Kind: desktop.EventButtonUp, At: at, Button: button, Clicks: n})
	}
	return events
}

func TestPointerEventsArriveAsSent(t *testing.T) {
	d := deskStart(t)
	a, want := d.appStart(t, "gtk"), ""
	at := func(x, y int) desktop.Point { return desktop.Point{X: a.Bounds.X + x, Y: a.Bounds.Y + y} }
	const single = "button-press 1 20,30\nbutton-release 1 20,30\n"
	for _, step := range []struct {
		events []desktop.Event
		record string
	}{
		{clicks(at(20, 30), desktop.LeftButton, 1), single},
		// A second command at once is no double click.
		{clicks(at(20, 30), desktop.LeftButton, 1), single},
		{clicks(at(20, 30), desktop.LeftButton, 2), single + "button-press 1 20,30\n2button-press 1 20,30\nbutton-release 1 20,30\n"},
		{
			slices.Concat([]desktop.Event{{Kind: desktop.EventModifiers, Modifiers: desktop.Control | desktop.Shift}},
				clicks(at(90, 9), desktop.RightButton, 1), []desktop.Event{{Kind: desktop.EventModifiers}}, chars("k")),
			"ctrl+shift+button-press 3 90,9\nctrl+shift+button-release 3 90,9\nk\n",
		},
		{
			[]desktop.Event{{Kind: desktop.EventButtonDown, At: at(5, 5), Button: desktop.MiddleButton}, {Kind: desktop.EventMove, At: at(200, 100)}},
			"button-press 2 5,5\nbutton-release 2 200,100\n",
		},
		{[]desktop.Event{{Kind: desktop.EventScroll, At: at(50, 50), Wheel: desktop.Point{X: -1, Y: 2}}}, "scroll down\nscroll down\nscroll left\n"},
	} {
		d.send(t, a.Window, step.events...)
		want += step.record
		a.expect(t, "events", want)
	}
	pointer, err := d.Pointer(t.Context())
	deskOK(t, err)
	deskEqual(t, "the pointer", pointer, at(50, 50))
	deskEqual(t, "the state", d.held(t), nothingHeld)

	d.run(t, "/usr/bin/python3", "testdata/xlib.py", "left-handed")
	d.send(t, a.Window, clicks(at(20, 30), desktop.LeftButton, 1)...)
	a.expect(t, "events", want+single)
}

func TestNoClickOfAQuickRunIsLost(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	for round := range 100 {
		at := desktop.Point{X: a.Bounds.X + 10 + 20*(round%15), Y: a.Bounds.Y + 50}
		d.send(t, a.Window, append(clicks(at, desktop.LeftButton, 3), chords(t, "f9")...)...)
		if got := strings.Count(a.read("events"), "button-release"); got != 3*(round+1) {
			t.Fatalf("after %d clicks the app has %d; the state is %s", 3*(round+1), got, d.held(t))
		}
	}
}
