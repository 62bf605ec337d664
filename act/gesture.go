package act

import (
	"context"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// dwell keeps a button down long enough for an app that polls.
	dwell = 15 * time.Millisecond
	// replayDelay keeps modifiers down while a window manager holds the click
	// back: the app gets it with the modifiers of that later moment.
	replayDelay = 100 * time.Millisecond
)

// gesture sends pointer events as one unit.
func (t *attempt) gesture(ctx context.Context, w desktop.Window, how desktop.Delivery, modifiers desktop.Modifiers, events []desktop.Event) error {
	if modifiers != 0 {
		events = slices.Concat([]desktop.Event{{Kind: desktop.EventModifiers, Modifiers: modifiers}}, events,
			[]desktop.Event{{Kind: desktop.EventPause, Wait: replayDelay}, {Kind: desktop.EventModifiers}})
	}
	sent, err := t.platform.Input.Send(ctx, w, how, events)
	if err != nil && sent > 0 {
		return desktop.AsError(err).AfterSending()
	}
	return err
}

func clickEvents(at desktop.Point, button desktop.Button, clicks int, hold time.Duration) []desktop.Event {
	events := []desktop.Event{{Kind: desktop.EventMove, At: at}}
	for n := 1; n <= clicks; n++ {
		events = append(events,
			desktop.Event{Kind: desktop.EventButtonDown, At: at, Button: button, Clicks: n},
			desktop.Event{Kind: desktop.EventPause, Wait: hold},
			desktop.Event{Kind: desktop.EventButtonUp, At: at, Button: button, Clicks: n})
	}
	return events
}

// pointing gives the routes that aim at a target and send a gesture there.
func (t *attempt) pointing(on *target, modifiers desktop.Modifiers, events func(at desktop.Point) []desktop.Event) []route {
	return t.events(func(ctx context.Context, how desktop.Delivery) error {
		at, err := t.aim(ctx, on, how)
		if err != nil {
			return err
		}
		return t.gesture(ctx, on.window, how, modifiers, events(at))
	})
}

func plainClick(at desktop.Point) []desktop.Event {
	return clickEvents(at, desktop.LeftButton, 1, dwell)
}

func wheelEvents(at, wheel desktop.Point) []desktop.Event {
	return []desktop.Event{{Kind: desktop.EventMove, At: at}, {Kind: desktop.EventScroll, At: at, Wheel: wheel}}
}

func keyEvent(chord desktop.Chord, hold time.Duration) desktop.Event {
	return desktop.Event{Kind: desktop.EventKey, Modifiers: chord.Modifiers, Key: chord.Key, Wait: hold}
}

func keyStroke(modifiers desktop.Modifiers, key desktop.Key) []desktop.Event {
	return []desktop.Event{keyEvent(desktop.Chord{Modifiers: modifiers, Key: key}, 0)}
}

// textStrokes cuts text into strokes, ending one after each key that can open a dialog.
func textStrokes(text string, delay time.Duration) [][]desktop.Event {
	const longestStroke = 32
	var strokes [][]desktop.Event
	var stroke []desktop.Event
	for _, char := range text {
		event := desktop.Event{Kind: desktop.EventChar, Char: char}
		switch char {
		case '\n':
			event = keyEvent(desktop.Chord{Key: "return"}, 0)
		case '\t':
			event = keyEvent(desktop.Chord{Key: "tab"}, 0)
		}
		if stroke = append(stroke, event); delay > 0 {
			stroke = append(stroke, desktop.Event{Kind: desktop.EventPause, Wait: delay})
		}
		if len(stroke) >= longestStroke || char == '\n' || delay > 0 {
			strokes, stroke = append(strokes, stroke), nil
		}
	}
	if stroke != nil {
		strokes = append(strokes, stroke)
	}
	return strokes
}
