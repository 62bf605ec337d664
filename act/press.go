package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

const mostPresses = 1000

// Press is the arguments of `press`.
type Press struct {
	Keys  []string         `json:"keys" arg:"CHORD" required:"true" help:"chords such as mod+s or return"`
	On    string           `json:"on,omitempty" help:"element ID or label to focus first"`
	Count int              `json:"count,omitempty" help:"times to repeat them"`
	Delay desktop.Duration `json:"delay,omitempty" mcp:"-" help:"pause after each chord"`
	Hold  desktop.Duration `json:"hold,omitempty" mcp:"-" help:"how long each key stays down"`
	Options
}

// Place is the element to focus, if there is one.
func (p Press) Place() (Place, error) { return parseElement(p.On) }

func (p Press) chords(mod desktop.Modifiers) ([]desktop.Chord, error) {
	if len(p.Keys) == 0 || p.Count < 0 {
		return nil, invalid("there is nothing to press", "give a chord, as in `deskhand press mod+s`")
	}
	if len(p.Keys) > mostPresses/max(p.Count, 1) {
		return nil, desktop.Errorf(desktop.LimitExceeded, "that is over %d key presses", mostPresses).WithHint("use `type` for text")
	}
	chords := make([]desktop.Chord, len(p.Keys))
	for i, text := range p.Keys {
		var err error
		if chords[i], err = desktop.ParseChord(text, mod); err != nil {
			return nil, err
		}
	}
	return slices.Repeat(chords, max(p.Count, 1)), nil
}

// Validate refuses a malformed chord.
func (p Press) Validate() error {
	_, err := p.chords(anyMod)
	return cmp.Or(err, errorOf(p.Place()), checkDuration(p.ExtraTime()), p.Options.Validate())
}

// ExtraTime is what the pauses add to the deadline.
func (p Press) ExtraTime() time.Duration {
	return p.Options.ExtraTime() + time.Duration(min(len(p.Keys)*max(p.Count, 1), mostPresses))*(p.Delay.Std()+p.Hold.Std())
}

func checkDuration(total time.Duration) error {
	if total > 2*longestWait {
		return desktop.Errorf(desktop.LimitExceeded, "that would take over %s", 2*longestWait).WithHint("shorten the delay, or send it in parts")
	}
	return nil
}

// Press presses chords.
func (a *Actor) Press(ctx context.Context, session string, p Press) (*Result, error) {
	chords, err := p.chords(a.platform.Mod)
	if err != nil {
		return nil, err
	}
	place, err := p.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "press", p.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		var on *target
		if place.given() {
			if on, err = t.find(ctx, place, nil); err != nil {
				return plan{}, err
			}
		}
		return t.planChords(ctx, on, chords, p.Hold.Std(), p.Delay.Std())
	})
}

func (t *attempt) planChords(ctx context.Context, on *target, chords []desktop.Chord, hold, delay time.Duration) (plan, error) {
	t.intent.Chords = chords
	t.subject = strings.TrimSpace(describeChords(chords) + " " + t.subject)
	var typed strings.Builder
	strokes := make([][]desktop.Event, len(chords))
	for i, chord := range chords {
		if strokes[i] = []desktop.Event{keyEvent(chord, hold)}; delay > 0 {
			strokes[i] = append(strokes[i], desktop.Event{Kind: desktop.EventPause, Wait: delay})
		}
		if char, ok := chord.Key.Char(); ok && chord.Types() {
			typed.WriteRune(char)
		}
	}
	t.private = []string{typed.String()}
	// Many keys only move the caret, which no tree shows.
	var field *target
	var caret desktop.TextRange
	routes, err := t.keying(ctx, on, func(ctx context.Context) [][]desktop.Event {
		if focus := t.before.Focus(); focus != nil && takesText(focus) {
			field = &target{window: t.intent.Window, element: focus}
			text, _ := t.readText(ctx, field)
			caret = text.Selection
		}
		return strokes
	})
	return plan{routes, func(ctx context.Context, after *see.Look) verdict {
		judged := t.anyEvidence(ctx, after)
		if judged != confirmed && field != nil && after != nil {
			if text, ok := t.readText(ctx, field); ok && text.Selection != caret {
				return confirmed
			}
		}
		return judged
	}}.unlessUnobserved(t), err
}

// describeChords only counts the keys that type a character.
func describeChords(chords []desktop.Chord) string {
	const mostNamed = 6
	if len(chords) > mostNamed || slices.ContainsFunc(chords, desktop.Chord.Types) {
		return counted(len(chords), "key")
	}
	names := make([]string, len(chords))
	for i, chord := range chords {
		names[i] = desktop.Plain(chord.String())
	}
	return strings.Join(names, " ")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
