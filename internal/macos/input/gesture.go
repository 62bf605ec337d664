package input

import (
	"context"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// gesture is one run of events, with all that it holds down.
type gesture struct {
	*Sender
	window   desktop.Window
	targeted bool
	// origin is the window's top left corner.
	origin desktop.Point
	layout layout
	fixed  map[desktop.Key]stroke

	at      desktop.Point
	hovered bool
	posted  bool
	// wanted is what EventModifiers asked for; held is what is down.
	wanted, held desktop.Modifiers
	buttons      []desktop.Button
	key          *keyPress
}

func (g *gesture) play(ctx context.Context, e desktop.Event) error {
	switch e.Kind {
	case desktop.EventMove:
		return g.move(ctx, e.At)
	case desktop.EventButtonDown, desktop.EventButtonUp:
		return g.button(ctx, e)
	case desktop.EventScroll:
		return g.scroll(ctx, e)
	case desktop.EventModifiers:
		g.wanted = e.Modifiers
		return g.hold(ctx, e.Modifiers)
	case desktop.EventKey:
		return g.chord(ctx, e)
	case desktop.EventChar:
		return g.char(ctx, e.Char)
	case desktop.EventPause:
		return native.Pause(ctx, e.Wait)
	default:
		return desktop.Errorf(desktop.InvalidArgument, "%d is not a kind of event", e.Kind).WithHint("this is a fault in Deskhand; please report it")
	}
}

// letGo releases all that is down, also after ctx has ended.
func (g *gesture) letGo(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	// A failure leaves nothing better to do than to try the next release.
	_ = g.keyUp(ctx)
	for _, button := range slices.Clone(g.buttons) {
		_ = g.button(ctx, desktop.Event{Kind: desktop.EventButtonUp, At: g.at, Button: button, Clicks: 1})
	}
	_ = g.hold(ctx, 0)
}

// post sends the event that create makes, with the modifiers that are held. It
// sees a post through once begun, so that what counts as held is what is held.
func (g *gesture) post(ctx context.Context, flags uint64, create func(s *native.Scope, source native.Ref) native.Ref) error {
	if ctx.Err() != nil {
		return desktop.AsError(ctx.Err())
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	flags |= flagsOf(g.held)
	err := native.Do(ctx, g.frameworks, func(s *native.Scope) error {
		// A private source keeps the person's own keys out of these events.
		source := s.Own(s.CGEventSourceCreate(native.SourcePrivate))
		if source == 0 {
			return noEvent()
		}
		// By default each event would freeze the person's input for a moment.
		s.CGEventSourceSetLocalEventsSuppressionInterval(source, 0)
		event := create(s, source)
		if event == 0 {
			return noEvent()
		}
		s.CGEventSetFlags(event, flags)
		if s.CGEventGetTimestamp(event) == 0 {
			s.CGEventSetTimestamp(event, s.ClockNanos(native.ClockUptime))
		}
		if err := s.Commit(); err != nil {
			return err
		}
		if g.targeted {
			s.CGEventPostToPid(int32(g.window.App.PID), event)
		} else {
			s.CGEventPost(native.TapHID, event)
		}
		return nil
	})
	g.posted = g.posted || err == nil
	return err
}

// modifierKey is a modifier with its key.
type modifierKey struct {
	modifier desktop.Modifiers
	stroke
}

func modifierKeys() []modifierKey {
	return []modifierKey{
		{desktop.Fn, stroke{Code: 63, Flags: native.FlagFn}},
		{desktop.Control, stroke{Code: 59, Flags: native.FlagControl}},
		{desktop.Alt, stroke{Code: 58, Flags: native.FlagOption}},
		{desktop.Shift, stroke{Code: 56, Flags: native.FlagShift}},
		{desktop.Command, stroke{Code: 55, Flags: native.FlagCommand}},
	}
}

func flagsOf(set desktop.Modifiers) (flags uint64) {
	for _, key := range modifierKeys() {
		if set&key.modifier != 0 {
			flags |= key.Flags
		}
	}
	return flags
}

// hold presses and releases modifier keys until exactly set is down.
func (g *gesture) hold(ctx context.Context, set desktop.Modifiers) error {
	keys := modifierKeys()
	if g.held&^set != 0 {
		slices.Reverse(keys)
	}
	for _, key := range keys {
		if (g.held^set)&key.modifier == 0 {
			continue
		}
		g.held ^= key.modifier
		if err := g.postKey(ctx, keyPress{stroke: stroke{Code: key.Code}}, set&key.modifier != 0); err != nil {
			g.held ^= key.modifier
			return err
		}
	}
	return nil
}

// keyPress is a key with the text that it is to type, if any.
type keyPress struct {
	stroke
	text []uint16
}

func (g *gesture) postKey(ctx context.Context, key keyPress, down bool) error {
	return g.post(ctx, key.Flags, func(s *native.Scope, source native.Ref) native.Ref {
		event := s.Own(s.CGEventCreateKeyboardEvent(source, key.Code, down))
		if event != 0 && len(key.text) > 0 {
			s.CGEventKeyboardSetUnicodeString(event, uint64(len(key.text)), &key.text[0])
		}
		return event
	})
}

func (g *gesture) keyUp(ctx context.Context) error {
	if g.key == nil {
		return nil
	}
	err := g.postKey(ctx, *g.key, false)
	if err == nil {
		g.key = nil
	}
	return err
}

// press checks where keys would go, then presses key with modifiers for wait.
func (g *gesture) press(ctx context.Context, key keyPress, modifiers desktop.Modifiers, wait time.Duration) error {
	if err := g.requireKeyboard(ctx); err != nil {
		return err
	}
	if err := g.hold(ctx, modifiers); err != nil {
		return err
	}
	if err := g.postKey(ctx, key, true); err != nil {
		return err
	}
	g.key = &key
	if err := native.Pause(ctx, wait); err != nil {
		return err
	}
	if err := g.keyUp(ctx); err != nil {
		return err
	}
	return g.hold(ctx, g.wanted)
}

// requireKeyboard runs before every key, since keys go to whichever window has
// the keyboard by then. The app's answer also paces the typing.
func (g *gesture) requireKeyboard(ctx context.Context) error {
	if g.window.App.PID == 0 {
		return nil
	}
	switch focus, err := g.ax.FocusOf(ctx, g.window); {
	case err != nil:
		return err
	case g.targeted && !focus.Key:
		return needsRealInput("keys aimed at the app would go to another of its windows")
	case !g.targeted && (!focus.Front || !focus.Key):
		return desktop.Errorf(desktop.Interrupted, "another window has the keyboard").WithHint("run `deskhand see` to learn where things stand")
	default:
		return nil
	}
}

func (g *gesture) strokeFor(key desktop.Key, modifiers desktop.Modifiers) (stroke, error) {
	if fixed, ok := g.fixed[key]; ok {
		return fixed, nil
	}
	char, isChar := key.Char()
	if !isChar {
		return stroke{}, desktop.Errorf(desktop.InvalidArgument, "macOS cannot be sent the key %q", key).WithHint("choose another key")
	}
	tables := []map[rune]stroke{g.layout.plain, g.layout.command}
	if modifiers&desktop.Command != 0 {
		slices.Reverse(tables)
	}
	for _, table := range tables {
		if found, ok := table[char]; ok {
			return found, nil
		}
	}
	return stroke{}, desktop.Errorf(desktop.InvalidArgument, "no key of the current keyboard layout stands for that character").
		WithHint("use `type` for text, or `menu click` for a command")
}

func (g *gesture) chord(ctx context.Context, e desktop.Event) error {
	modifiers := e.Modifiers | g.wanted
	key, err := g.strokeFor(e.Key, modifiers)
	if err != nil {
		return err
	}
	if key.Flags&native.FlagShift != 0 {
		modifiers |= desktop.Shift
	}
	return g.press(ctx, keyPress{stroke: key}, modifiers, e.Wait)
}

// char sends one character to an event, because longer strings get cut. It uses
// the real key where there is one, since remote desktops read only that.
func (g *gesture) char(ctx context.Context, char rune) error {
	key := keyPress{g.layout.plain[char], utf16.AppendRune(nil, char)}
	switch char {
	case '\n', '\r':
		key = keyPress{stroke: g.fixed["return"]}
	case '\t':
		key = keyPress{stroke: g.fixed["tab"]}
	}
	return g.press(ctx, key, 0, 0)
}
