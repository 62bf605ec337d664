package macos_test

import (
	"context"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func inFront(d *desk) { d.Activate(d.App("Form")) }

func (r *rig) send(how desktop.Delivery, events ...desktop.Event) error {
	return errOf(r.Input.Send(r.Context(), r.form, how, events))
}

func (r *rig) posted() (posted []standin.Posted) {
	r.Look(func(d *desk) { posted, d.Posted = d.Posted, nil })
	return posted
}

func key(modifiers desktop.Modifiers, name desktop.Key) desktop.Event {
	return desktop.Event{Kind: desktop.EventKey, Modifiers: modifiers, Key: name}
}

func typing(text string) (events []desktop.Event) {
	for _, char := range text {
		events = append(events, desktop.Event{Kind: desktop.EventChar, Char: char})
	}
	return events
}

func clicking(at desktop.Point, button desktop.Button, clicks int) []desktop.Event {
	return []desktop.Event{
		{Kind: desktop.EventButtonDown, At: at, Button: button, Clicks: clicks},
		{Kind: desktop.EventButtonUp, At: at, Button: button, Clicks: clicks},
	}
}

func TestKeysFollowTheLayout(t *testing.T) {
	mixed := standin.French()
	mixed.Command = standin.US().Command
	for name, layout := range map[string]standin.Layout{
		"US": standin.US(), "French": standin.French(), "Russian": standin.Russian(), "other keys with Command": mixed,
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, func(d *desk) { d.Layout = layout })
			r.ok(r.send(desktop.Targeted, key(desktop.Command, "q"), key(desktop.Command|desktop.Shift, "w")))
			r.recorded(ev("key", "Form", "cmd+q"), ev("key", "Form", "shift+cmd+w"))
			const text = "Hello ^<ÀÉß@> я 你好 😀"
			r.ok(r.send(desktop.Targeted, typing(text)...))
			r.equal(r.control("Name").Value, text)
			r.Look(func(d *desk) { r.equal(d.Front.Name, "Browser") })
		})
	}
}

func TestAChordIsPressedLikeAPersonWould(t *testing.T) {
	r := start(t, inFront)
	r.ok(r.send(desktop.Global, key(desktop.Command, "+"), key(0, "left")))
	const down, up, shift, command, arrow = 10, 11, 0x20000, 0x100000, 0xA00000
	var got [][3]int
	for _, e := range r.posted() {
		got = append(got, [3]int{e.Type, e.Key, e.Flags})
	}
	r.equal(got, [][3]int{
		{down, 56, shift}, {down, 55, shift | command}, {down, 24, shift | command}, {up, 24, shift | command}, {up, 55, shift}, {up, 56, 0},
		{down, 123, arrow}, {up, 123, arrow},
	})
	r.Look(func(d *desk) { d.Events = nil })
	r.ok(r.send(desktop.Global, typing("\n\t")...))
	r.recorded(ev("key", "Form", "return"), ev("key", "Form", "tab"))
}

func TestPointerGestures(t *testing.T) {
	for name, how := range map[string]desktop.Delivery{"targeted": desktop.Targeted, "global": desktop.Global} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			pad, rows := r.control("Pad").Bounds.Center(), r.control("Row 2").Bounds.Center()
			r.ok(r.send(how, clicking(r.control("Count").Bounds.Center(), desktop.LeftButton, 1)...))
			r.ok(r.send(how, append(clicking(pad, desktop.RightButton, 1), clicking(pad, desktop.MiddleButton, 2)...)...))
			r.ok(r.send(how, append([]desktop.Event{{Kind: desktop.EventModifiers, Modifiers: desktop.Alt}}, clicking(pad, desktop.LeftButton, 1)...)...))
			r.ok(r.send(how, desktop.Event{Kind: desktop.EventScroll, At: rows, Wheel: desktop.Point{Y: 2}}))
			r.recorded(ev("click", "Count", ""), ev("click", "Pad", "right x1"), ev("click", "Pad", "middle x2"), ev("click", "Pad", "alt+left x1"),
				ev("scroll", "Rows", "60"))

			r.posted()
			to := r.control("Nothing").Bounds.Center()
			r.ok(r.send(how, desktop.Event{Kind: desktop.EventButtonDown, At: pad}, desktop.Event{Kind: desktop.EventPause, Wait: time.Millisecond},
				desktop.Event{Kind: desktop.EventMove, At: to}, desktop.Event{Kind: desktop.EventButtonUp, At: to}))
			r.recorded(ev("drop", "Nothing", "Pad"))
			drag := r.posted()
			r.equal([]int{drag[0].Type, drag[1].Type, drag[2].Type, drag[3].Type}, []int{5, 1, 6, 2})
			r.equal([]any{drag[2].Delta, drag[2].Number, drag[3].Number}, []any{desktop.Point{X: to.X - pad.X, Y: to.Y - pad.Y}, drag[1].Number, drag[1].Number})
			r.Look(func(d *desk) {
				r.equal([]bool{d.Pointer == to, d.Front.Name == "Form"}, []bool{how == desktop.Global, how == desktop.Global})
			})
		})
	}
}

func TestNothingStaysDown(t *testing.T) {
	forever := desktop.Event{Kind: desktop.EventKey, Key: "left", Wait: time.Hour}
	for name, end := range map[string]func(*rig, context.CancelFunc){
		"cancelled": func(_ *rig, cancel context.CancelFunc) { cancel() },
		"closed":    func(r *rig, _ context.CancelFunc) { _ = r.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, inFront)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				r.Await("the key", func(d *desk) bool { return len(d.Events) > 0 })
				end(r, cancel)
			}()
			sent, err := r.Input.Send(ctx, r.form, desktop.Global, []desktop.Event{
				{Kind: desktop.EventModifiers, Modifiers: desktop.Shift}, {Kind: desktop.EventButtonDown, At: r.control("Name").Bounds.Center()}, forever,
			})
			r.failed(err, desktop.Interrupted, true)
			r.equal(sent, 2)
			r.equal(len(r.Finish()), 0)
		})
	}
}

func TestTypingStopsWhenTheFocusMoves(t *testing.T) {
	for how, steal := range map[desktop.Delivery]func(*desk){
		desktop.Global:   func(d *desk) { d.Activate(d.App("Browser")) },
		desktop.Targeted: func(d *desk) { d.App("Form").Key = d.Window("Twin") },
	} {
		t.Run("", func(t *testing.T) {
			r := start(t, openTwin, func(d *desk) { d.App("Form").Key = d.Window("Form") }, inFront)
			r.Look(func(d *desk) {
				d.Before = func(string) {
					if len(d.Events) == 3 {
						steal(d)
					}
				}
			})
			sent, err := r.Input.Send(t.Context(), r.form, how, typing("abcdef"))
			r.failed(err, desktop.Interrupted, true)
			r.equal([]any{sent, len(r.Events())}, []any{3, 3})
		})
	}
}

func TestInputIsRefusedBeforeAnythingIsSent(t *testing.T) {
	click, quit := clicking(desktop.Point{X: 130, Y: 150}, desktop.LeftButton, 1), []desktop.Event{key(desktop.Command, "q")}
	for name, test := range map[string]struct {
		setup  func(*desk)
		how    desktop.Delivery
		events []desktop.Event
		want   desktop.Code
	}{
		"no permission":     {denying(desktop.EventPosting), desktop.Targeted, click, desktop.PermissionEventPosting},
		"locked":            {func(d *desk) { d.Locked = true }, desktop.Global, click, desktop.ScreenLocked},
		"another app":       {lacking(), desktop.Global, quit, desktop.Interrupted},
		"another window":    {openTwin, desktop.Targeted, quit, desktop.Unsupported},
		"a browser":         {func(d *desk) { d.App("Form").BundleID = "com.google.Chrome" }, desktop.Targeted, click, desktop.Unsupported},
		"no private call":   {lacking("CGEventSetWindowLocation"), desktop.Targeted, click, desktop.Unsupported},
		"no such key":       {inFront, desktop.Global, append(quit, key(0, "capslock")), desktop.InvalidArgument},
		"not in the layout": {inFront, desktop.Global, append(quit, key(desktop.Command, "ж")), desktop.InvalidArgument},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, test.setup)
			r.refused(r.send(test.how, test.events...), test.want)
			r.equal(len(r.posted()), 0)
		})
	}
}

func TestActivation(t *testing.T) {
	refusing := func(requests ...string) func(*desk) { return func(d *desk) { d.App("Form").Refuses = requests } }
	for name, setup := range map[string][]func(*desk){
		"behind its twin":  {openTwin},
		"minimised":        {inFront, func(d *desk) { d.Window("Form").Root.Set("AXMinimized", true) }},
		"on another Space": {func(d *desk) { d.Window("Form").Space = 1 }},
		"through AppKit":   {refusing("AXFrontmost")},
		"before macOS 14":  {refusing("AXFrontmost"), lacking("activateFromApplication:options:")},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, setup...)
			r.ok(r.Input.Activate(t.Context(), r.form))
			r.window(func(w desktop.Window) bool { return w.ID == r.form.ID && w.Focused && w.OnScreen })
		})
	}
	t.Run("refused", func(t *testing.T) {
		r := start(t, refusing("AXFrontmost", "activateFromApplication:options:", "activateWithOptions:"))
		r.refused(r.Input.Activate(t.Context(), r.form), desktop.InteractionFailed)
	})
	t.Run("behind its sheet", func(t *testing.T) {
		r := start(t, func(d *desk) { d.OpenSheet(d.Window("Form")) })
		r.window(func(w desktop.Window) bool { return w.Modal })
		r.refused(r.Input.Activate(t.Context(), r.form), desktop.TargetBlocked)
	})
}
