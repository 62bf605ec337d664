package x11_test

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/x11"
	"github.com/deskhand/deskhand/internal/testdesk"
)

const hardText = `Hello <ÀÉß@> 你好 😀 Grüße aus Köln @{}[]\~ ^'"` + "`€ Привет\n"

func chars(text string) (events []desktop.Event) {
	for _, char := range text {
		events = append(events, desktop.Event{Kind: desktop.EventChar, Char: char})
	}
	return events
}

func chords(t *testing.T, spellings ...string) (events []desktop.Event) {
	t.Helper()
	for _, spelling := range spellings {
		chord, err := desktop.ParseChord(spelling, desktop.Control)
		deskOK(t, err)
		events = append(events, desktop.Event{Kind: desktop.EventKey, Key: chord.Key, Modifiers: chord.Modifiers})
	}
	return events
}

func (d *desk) send(t *testing.T, w desktop.Window, events ...desktop.Event) {
	t.Helper()
	sent, err := d.Send(t.Context(), w, desktop.Global, events)
	deskOK(t, err)
	deskEqual(t, "the count of events sent", sent, len(events))
}

func (d *desk) keymap(t *testing.T) string {
	t.Helper()
	return d.run(t, "xkbcomp", "-w", "0", d.getenv("DISPLAY"), "-")
}

// held asks Xlib for the modifiers, group, buttons and keys that are down or locked.
func (d *desk) held(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(d.run(t, "/usr/bin/python3", "testdata/xlib.py", "state"))
}

const nothingHeld = "modifiers=0 group=0 buttons=0 keys=[]"

func (d *desk) layout(t *testing.T, layout, caps, group string, options ...string) {
	t.Helper()
	d.run(t, append([]string{"setxkbmap", "-layout", layout, "-option", ""}, options...)...)
	d.run(t, "/usr/bin/python3", "testdata/xlib.py", "lock", caps, group)
}

func TestTextIsExactUnderEveryLayoutAndLock(t *testing.T) {
	d := deskStart(t)
	for _, toolkit := range []string{"gtk", "qt", "xterm"} {
		t.Run(toolkit, func(t *testing.T) {
			a, want := d.appStart(t, toolkit), ""
			for _, layout := range [][2]string{{"us", "0"}, {"de", "0"}, {"fr", "0"}, {"us,ru", "0"}, {"us,ru", "1"}, {"ru", "0"}} {
				for _, caps := range []string{"0", "2"} {
					d.layout(t, layout[0], caps, layout[1])
					keymap, held := d.keymap(t), d.held(t)
					deskEqual(t, "the starting state", held, "modifiers="+caps+" group="+layout[1]+" buttons=0 keys=[]")
					d.send(t, a.Window, chars(hardText)...)
					want += hardText
					a.expect(t, "text", want)
					deskEqual(t, "the keyboard's state", d.held(t), held)
					if d.keymap(t) != keymap {
						t.Fatalf("the %s keymap changed", layout[0])
					}
				}
			}
		})
	}
}

func manyCharacters() string {
	var text strings.Builder
	for i := range rune(120) {
		text.WriteRune('一' + i)
		text.WriteRune('a' + i%26)
	}
	return text.String()
}

func TestBorrowedKeysOutlastAPausedApp(t *testing.T) {
	d := deskStart(t)
	for _, toolkit := range []string{"gtk", "qt", "xterm"} {
		t.Run(toolkit, func(t *testing.T) {
			a, text := d.appStart(t, toolkit), hardText+manyCharacters()
			time.AfterFunc(700*time.Millisecond, appStop(t, a.App.PID))
			d.send(t, a.Window, chars(text)...)
			a.expect(t, "text", text)

			// And when it stops with the keys already borrowed.
			failure := make(chan error)
			go func() {
				pause := []desktop.Event{{Kind: desktop.EventPause, Wait: 300 * time.Millisecond}}
				_, err := d.Send(t.Context(), a.Window, desktop.Global, slices.Concat(chars("α"), pause, chars("βγ")))
				failure <- err
			}()
			deskEventually(t, "the first letter", func() (bool, any) { return strings.HasPrefix(a.read("text"), text+"α"), nil })
			time.AfterFunc(time.Second, appStop(t, a.App.PID))
			deskOK(t, <-failure)
			a.expect(t, "text", text+"αβγ")
		})
	}
}

func TestChromiumGetsExactText(t *testing.T) {
	d := deskStart(t)
	form := d.harness.Form(testdesk.Web)
	form.Focus("Name")
	d.layout(t, "de", "2", "0")
	w := d.now(t, form.ID)
	deskEqual(t, "the app's name", w.App.Name, "Chromium")
	text := strings.TrimSpace(hardText) + manyCharacters()
	d.send(t, w, chars(text)...)
	deskEventually(t, text, func() (bool, any) {
		got := form.Control("Name").Value
		return got == text, got
	})
}

func TestChordsWorkUnderAnyLayout(t *testing.T) {
	d := deskStart(t)
	a, want := d.appStart(t, "gtk"), ""
	for _, layout := range [][2]string{{"us", "0"}, {"de", "0"}, {"us,ru", "1"}, {"ru", "0"}} {
		d.layout(t, layout[0], "2", layout[1], "-option", "grp:alt_shift_toggle")
		held := d.held(t)
		d.send(t, a.Window, chords(t, "ctrl+z", "ctrl+shift+t", "alt+shift+x", "cmd+j", "pagedown", "shift+left", "f9", "delete")...)
		want += "ctrl+z\nctrl+shift+T\nalt+shift+X\ncmd+j\nPage_Down\nshift+Left\nF9\nBackSpace\n"
		// No waiting: the app has taken the keys by the time that Send returns.
		deskEqual(t, "the record under "+layout[0], a.read("events"), want)
		deskEqual(t, "the keyboard's state", d.held(t), held)
	}
}

func TestCapsLockKeyToggles(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	d.send(t, a.Window, append(chords(t, "capslock"), chars("a")...)...)
	deskEqual(t, "the state", d.held(t), "modifiers=2 group=0 buttons=0 keys=[]")
	d.send(t, a.Window, chords(t, "capslock")...)
	deskEqual(t, "the state", d.held(t), nothingHeld)
	a.expect(t, "text", "a")
}

func TestHeldModifiersDoNotLeakIn(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	// The person's keyboard is another device, here with a layout of its own.
	const device, shift, control = "7", "62", "37"
	d.run(t, "setxkbmap", "-device", device, "de")
	d.run(t, "/usr/bin/python3", "testdata/xlib.py", "press", device, shift, control)
	deskEqual(t, "the starting state", d.held(t), "modifiers=5 group=0 buttons=0 keys=[37, 62]")
	d.send(t, a.Window, chars("aB1zy@ü")...)
	a.expect(t, "text", "aB1zy@ü")
}

func TestGTK4GetsExactText(t *testing.T) {
	d := deskStart(t)
	form := d.harness.Form(testdesk.GTK4)
	form.Focus("Name")
	d.layout(t, "fr", "2", "0")
	text := strings.TrimSpace(hardText) + manyCharacters()
	d.send(t, d.now(t, form.ID), chars(text)...)
	deskEqual(t, "the field", form.Control("Name").Value, text)
}

func TestKeysThatOpenADialogOrCloseTheWindowReturn(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	// A borrowed key makes a missed answer an error.
	d.send(t, a.Window, append(chars("你"), chords(t, "f2")...)...)
	dialog := d.find(t, "the dialog", func(w desktop.Window) bool { return w.Title == "Question" && w.Focused })
	deskRefused(t, d.Activate(t.Context(), a.Window), desktop.TargetBlocked)
	d.send(t, dialog, append(chars("你"), chords(t, "escape")...)...)
	deskOK(t, d.Activate(t.Context(), a.Window))
	d.send(t, a.Window, append(chars("好"), chords(t, "f4")...)...)
	a.expect(t, "text", "你好")
}

func TestBadEventsSendNothing(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	for code, bad := range map[desktop.Code]desktop.Event{
		desktop.InvalidArgument:    {Kind: desktop.EventChar, Char: 0x1b},
		desktop.Unsupported:        {Kind: desktop.EventKey, Key: "a", Modifiers: desktop.Fn},
		desktop.InvalidCoordinates: {Kind: desktop.EventMove, At: desktop.Point{X: 1 << 16}},
	} {
		sent, err := d.Send(t.Context(), a.Window, desktop.Global, append(chars("x"), bad))
		deskRefused(t, err, code)
		deskEqual(t, "the count sent", sent, 0)
	}
	_, err := d.Send(t.Context(), a.Window, desktop.Targeted, chars("x"))
	deskRefused(t, err, desktop.Unsupported)
	d.send(t, a.Window, chars("y")...)
	a.expect(t, "text", "y")
}

// longHold borrows a key, then holds Shift, a button and a key for a minute.
func longHold(at desktop.Point) []desktop.Event {
	return []desktop.Event{
		{Kind: desktop.EventChar, Char: '你'},
		{Kind: desktop.EventModifiers, Modifiers: desktop.Shift},
		{Kind: desktop.EventButtonDown, At: at, Clicks: 1},
		{Kind: desktop.EventKey, Key: "left", Wait: time.Minute},
	}
}

func (d *desk) awaitLongHold(t *testing.T) {
	t.Helper()
	deskEventually(t, "the hold", func() (bool, any) {
		held := d.held(t)
		return held == "modifiers=1 group=0 buttons=1 keys=[50, 113]", held
	})
}

func TestNothingStaysHeld(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	d.layout(t, "us", "2", "0")
	keymap, held := d.keymap(t), d.held(t)
	check := func(t *testing.T) {
		t.Helper()
		deskEqual(t, "the keyboard's state", d.held(t), held)
		deskEqual(t, "the keymap being as it was", d.keymap(t) == keymap, true)
	}
	for _, how := range []string{"cancel", "close"} {
		t.Run(how, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			server, failure := d.another(t), make(chan error)
			go func() {
				_, err := server.Send(ctx, a.Window, desktop.Global, longHold(a.Bounds.Center()))
				failure <- err
			}()
			d.awaitLongHold(t)
			_, err := d.another(t).Pointer(t.Context())
			deskOK(t, err)
			d.awaitLongHold(t) // A process that starts meanwhile leaves a live one alone.
			if how == "cancel" {
				cancel()
			} else {
				deskOK(t, server.Close())
			}
			err = <-failure
			deskRefused(t, err, desktop.Interrupted)
			deskEqual(t, "the mark of having been sent", desktop.AsError(err).MaybeSent, true)
			check(t)
		})
	}
	t.Run("kill", func(t *testing.T) {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env = append(slices.Clip(d.env), holdVariable+"=1")
		deskOK(t, child.Start())
		d.awaitLongHold(t)
		deskOK(t, child.Process.Kill())
		_ = child.Wait()
		d.awaitLongHold(t)
		_, err := d.another(t).Windows(t.Context())
		deskOK(t, err)
		check(t)
	})
}

// holdVariable makes the test binary a process that holds keys until it is killed.
const holdVariable = "DESKHAND_TEST_HOLD_KEYS"

func init() { //nolint:gochecknoinits // The child must not run the tests.
	if os.Getenv(holdVariable) != "" {
		_, _ = x11.New().Send(context.Background(), desktop.Window{}, desktop.Global, longHold(desktop.Point{X: 640, Y: 400}))
		os.Exit(1)
	}
}

func TestTwoProcessesDoNotInterleave(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	first, second := strings.Repeat("A你", 20), strings.Repeat("b好", 20)
	for round := range 10 {
		failures := make(chan error)
		for _, text := range []string{first, second} {
			server := d.another(t)
			go func() {
				_, err := server.Send(t.Context(), a.Window, desktop.Global, chars(text))
				failures <- err
			}()
		}
		deskOK(t, <-failures)
		deskOK(t, <-failures)
		if got := a.read("text")[round*len(first+second):]; got != first+second && got != second+first {
			t.Fatalf("the app got %q", got)
		}
	}
}

func TestALockScreenGetsNoInput(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	d.send(t, a.Window, chords(t, "f3")...)
	menu := d.find(t, "the menu", func(w desktop.Window) bool { return w.Kind == desktop.PopupWindow })
	d.send(t, menu, chords(t, "escape")...) // A menu grabs the keyboard too, and is no lock.

	locker := &app{folder: t.TempDir()}
	process := d.spawn(t, "/usr/bin/python3", "testdata/locker.py", locker.folder)
	locker.expect(t, "events", "locked\n")
	locked, err := d.Locked(t.Context())
	deskOK(t, err)
	deskEqual(t, "locked", locked, true)
	_, err = d.Send(t.Context(), a.Window, desktop.Global, chars("x"))
	deskRefused(t, err, desktop.ScreenLocked)
	deskRefused(t, d.Activate(t.Context(), a.Window), desktop.ScreenLocked)
	d.run(t, "xdotool", "key", "y")
	locker.expect(t, "events", "locked\ny\n")
	deskOK(t, process.Kill())
	deskEventually(t, "the unlock", func() (bool, any) {
		locked, err := d.Locked(t.Context())
		return !locked && err == nil, err
	})
}
