package macos_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestOpeningLoadsNothing(t *testing.T) {
	r := &rig{T: t, Mac: standin.New(t)}
	r.ok(r.Close())
	r.Look(func(d *desk) { r.equal(len(d.Loaded), 0) })
	r.refused(errOf(r.Inventory.Apps(t.Context())), desktop.Interrupted)
}

func TestWithoutTheFrameworks(t *testing.T) {
	r := &rig{T: t}
	platform := macos.Open(macos.ThisMac())
	r.refused(errOf(platform.Inventory.Windows(t.Context())), desktop.Unsupported)
	r.refused(errOf(platform.Grants.Status(t.Context())), desktop.Unsupported)
	r.ok(platform.Close())
}

func TestStuckCallsAreCapped(t *testing.T) {
	r := start(t)
	r.Look(func(d *desk) { d.Stuck = "session" })
	for stuck := range 64 {
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			r.Await("the call to get stuck", func(d *desk) bool { return d.Waiting > stuck })
			cancel()
		}()
		r.refused(errOf(r.Shell.System(ctx)), desktop.Interrupted)
	}
	r.refused(errOf(r.Shell.System(t.Context())), desktop.LimitExceeded)
}

func (r *rig) awaitListing(want ...string) {
	r.Helper()
	r.listed(func(windows []desktop.Window) bool {
		var got []string
		for _, w := range windows {
			line := fmt.Sprintf("%s %q %s space %d", w.App.Name, w.Title, []string{"normal", "dialog", "popup", "overlay"}[w.Kind], w.Space)
			for i, set := range []bool{!w.OnScreen, w.Minimized, w.Modal, w.Focused} {
				if set {
					line += " " + []string{"away", "minimised", "modal", "focused"}[i]
				}
			}
			got = append(got, line)
		}
		return slices.Equal(got, want)
	})
}

func TestWindowListing(t *testing.T) {
	const dock, page, form = `Dock "" overlay space 0`, `Browser "Page" normal space 1 focused`, `Form "Form" normal space 1`
	for name, test := range map[string]struct {
		setup func(*desk)
		want  []string
	}{
		"plain":               {lacking(), []string{dock, page, form}},
		"no screen recording": {denying(desktop.ScreenRecording), []string{dock, page, form}},
		"no accessibility":    {denying(desktop.Accessibility), []string{dock, page, form}},
		"hung":                {func(d *desk) { d.App("Browser").Hung = true }, []string{dock, page, form}},
		"no SkyLight":         {lacking("SkyLight"), []string{dock, `Browser "Page" normal space 0 focused`, `Form "Form" normal space 0`}},
		"another Space":       {func(d *desk) { d.Window("Form").Space = 1 }, []string{dock, page, `Form "Form" normal space 2 away`}},
		"minimised": {
			func(d *desk) { d.Window("Form").Root.Set("AXMinimized", true).Set("AXSubrole", "AXDialog") },
			[]string{dock, page, form + " away minimised"},
		},
		"alert": {
			func(d *desk) { d.Open(d.App("Form"), "Alert", rect(0, 0, 200, 200)).Root.Set("AXModal", true) },
			[]string{dock, `Form "Alert" dialog space 1 modal`, page, form},
		},
		"tooltip": {
			func(d *desk) { d.Show(&standin.Window{App: d.App("Form"), Bounds: rect(150, 150, 90, 60)}) },
			[]string{dock, `Form "" overlay space 1`, page, form},
		},
	} {
		t.Run(name, func(t *testing.T) { start(t, test.setup).awaitListing(test.want...) })
	}
}

func TestAHungAppIsNotAskedAgainAndAgain(t *testing.T) {
	r := start(t)
	r.Look(func(d *desk) { d.Stuck = "ax read" })
	for range 5 {
		r.equal(r.Window("Form").Title, "Form")
	}
	r.Await("one request to each app", func(d *desk) bool { return d.Waiting >= 2 })
	r.Look(func(d *desk) { r.equal(d.Waiting, 2) })
}

func TestAWindowOnAnotherSpaceHasNoTree(t *testing.T) {
	r := start(t, func(d *desk) { d.Window("Form").Space = 1 })
	_, err := r.Reader.ReadTree(t.Context(), r.form, desktop.ReadOptions{})
	r.refused(err, desktop.AccessibilityIncomplete)
	r.equal(strings.Contains(desktop.AsError(err).Hint, "Space"), true)
}

func TestWindowAt(t *testing.T) {
	r := start(t)
	at := func(x, y int) desktop.WindowID {
		id, err := r.Inventory.WindowAt(t.Context(), desktop.Point{X: x, Y: y})
		r.ok(err)
		return id
	}
	var banner *standin.Window
	r.Change(func(d *desk) {
		banner = d.Show(&standin.Window{App: d.App("Browser"), Layer: 23, Bounds: rect(100, 100, 50, 50)})
	})
	r.equal([]desktop.WindowID{at(110, 110), at(300, 300), at(-10, 300)}, []desktop.WindowID{banner.ID, r.form.ID, 0})
	// Without a hit test, an overlay counts as being in the way.
	r.Look(denying(desktop.Accessibility))
	r.equal(at(300, 300) != r.form.ID, true)
}

func TestDisplays(t *testing.T) {
	r := start(t)
	displays, err := r.Inventory.Displays(t.Context())
	r.ok(err)
	r.equal(displays, []desktop.Display{
		{ID: 1, Name: "Built-in Retina Display", Bounds: rect(0, 0, 1440, 900), Usable: rect(0, 25, 1440, 815), Scale: 2, Primary: true},
		{ID: 2, Name: "Side", Bounds: rect(-800, 100, 800, 600), Usable: rect(-800, 100, 800, 600), Scale: 1},
	})
	r.Look(func(d *desk) { d.Displays = nil })
	r.refused(errOf(r.Inventory.Displays(t.Context())), desktop.DisplayUnavailable)
}

func TestSession(t *testing.T) {
	r := start(t)
	count := r.control("Count")
	r.Look(func(d *desk) { d.Locked = true })
	info, err := r.Shell.System(t.Context())
	r.ok(err)
	r.equal(info, desktop.SystemInfo{OS: "macos", Version: "15.4", Arch: runtime.GOARCH, Session: "aqua", Locked: true})
	r.refused(r.do(count, desktop.VerbPress), desktop.ScreenLocked)

	r.Look(func(d *desk) { d.NoSession = true })
	for _, err := range []error{
		errOf(r.Inventory.Apps(t.Context())), errOf(r.Inventory.Windows(t.Context())), errOf(r.Inventory.Displays(t.Context())),
		errOf(r.Inventory.WindowAt(t.Context(), desktop.Point{})), errOf(r.Input.Pointer(t.Context())),
	} {
		r.refused(err, desktop.DisplayUnavailable)
	}
}

func TestPermissions(t *testing.T) {
	for permission, pane := range map[desktop.Permission]string{
		desktop.Accessibility: "Privacy_Accessibility", desktop.ScreenRecording: "Privacy_ScreenCapture", desktop.EventPosting: "Privacy_Accessibility",
	} {
		t.Run(string(permission), func(t *testing.T) {
			r := start(t, denying(permission))
			report, err := r.Grants.Status(t.Context())
			r.ok(err)
			r.equal(report.Responsible, "Terminal")
			for _, grant := range report.Grants {
				denied := grant.Permission == permission
				r.equal([]bool{!grant.Granted, strings.Contains(grant.Reason, "Terminal"), strings.Contains(grant.Remedy, pane)}, []bool{denied, denied, denied})
			}
			if _, err := r.Reader.ReadTree(t.Context(), r.form, desktop.ReadOptions{}); permission == desktop.Accessibility {
				r.refused(err, desktop.PermissionAccessibility)
				r.refused(errOf(r.Shell.BarItems(t.Context(), desktop.StatusItems)), desktop.PermissionAccessibility)
			} else {
				r.ok(err)
			}
			r.recorded()

			for _, grant := range report.Grants {
				again, err := r.Grants.Request(t.Context(), grant.Permission)
				r.ok(err)
				r.equal(again, grant)
			}
			r.recorded(ev("prompt", "", string(permission)))
			r.refused(errOf(r.Grants.Request(t.Context(), "camera")), desktop.InvalidArgument)
		})
	}
}

func TestAWithdrawnGrantIsNoticed(t *testing.T) {
	r := start(t, lacking("responsibility_get_pid_responsible_for_pid"), func(d *desk) { d.Withdrawn = true })
	report, err := r.Grants.Status(t.Context())
	r.ok(err)
	r.equal([]any{report.Responsible, report.Grants[0].Granted}, []any{"the app that started Deskhand", false})
	r.refused(errOf(r.Reader.ReadTree(t.Context(), r.form, desktop.ReadOptions{})), desktop.PermissionAccessibility)
}

func TestSpaces(t *testing.T) {
	r := start(t)
	spaces, err := r.Spaces.ListSpaces(t.Context())
	r.ok(err)
	r.equal(spaces, []desktop.Space{{Number: 1, Name: "Desktop 1", Active: true}, {Number: 2, Name: "Desktop 2"}})
	r.refused(r.Spaces.SwitchSpace(t.Context(), 2), desktop.Unsupported)
	r.refused(r.Spaces.MoveToSpace(t.Context(), r.form, 2), desktop.Unsupported)
}

func TestMovingAWindow(t *testing.T) {
	r := start(t, func(d *desk) {
		root, window := d.App("Form").Root.Set("AXEnhancedUserInterface", true), d.Window("Form").Root
		move := window.Settable["AXPosition"]
		window.Settable["AXPosition"] = func(d *desk, to any) {
			d.Record("move", "", fmt.Sprint(root.Attributes["AXEnhancedUserInterface"]))
			move(d, to)
		}
		delete(window.Settable, "AXSize")
		window.Set("AXFullScreen", true).Set("AXCloseButton", nil)
	})
	control := r.Windows
	r.ok(control.Restore(t.Context(), r.form))
	r.ok(control.SetBounds(t.Context(), r.form, rect(-500, 200, 600, 420)))
	r.refused(control.SetBounds(t.Context(), r.form, rect(0, 0, 10, 10)), desktop.Unsupported)
	r.refused(control.CloseWindow(t.Context(), r.form), desktop.Unsupported)
	r.recorded(ev("move", "", "false"))
	r.Look(func(d *desk) {
		r.equal([]any{d.Window("Form").Bounds, d.Window("Form").Root.Attributes["AXFullScreen"], d.App("Form").Root.Attributes["AXEnhancedUserInterface"]},
			[]any{rect(-500, 200, 600, 420), false, true})
	})
}

func TestMaximizeFillsTheWindowsOwnDisplay(t *testing.T) {
	before := rect(-500, 200, 600, 420)
	r := start(t, func(d *desk) { d.Window("Form").Bounds = before })
	for range 2 {
		r.ok(r.Windows.Maximize(t.Context(), r.form))
		r.equal(r.Window("Form").Bounds, rect(-800, 100, 800, 600))
	}
	r.ok(r.Windows.Restore(t.Context(), r.form))
	r.equal(r.Window("Form").Bounds, before)
}

func TestResolve(t *testing.T) {
	r := start(t)
	textEdit := desktop.App{Name: "TextEdit", BundleID: "com.apple.TextEdit", Executable: "/Applications/TextEdit.app/Contents/MacOS/TextEdit"}
	for _, launch := range []desktop.Launch{{App: "textedit"}, {App: textEdit.BundleID}, {App: "/Applications/TextEdit.app"}, {Open: []string{"/a b.txt"}}} {
		app, err := r.Apps.Resolve(t.Context(), launch)
		r.ok(err)
		r.equal(app, textEdit)
	}
	for _, launch := range []desktop.Launch{{App: "Nope"}, {App: "/tmp"}, {Open: []string{"gopher://example.test"}}} {
		r.refused(errOf(r.Apps.Launch(t.Context(), launch)), desktop.AppNotFound)
	}
	for _, launch := range []desktop.Launch{{}, {App: "TextEdit", Open: []string{"--args"}}} {
		r.refused(errOf(r.Apps.Launch(t.Context(), launch)), desktop.InvalidArgument)
	}
	r.recorded()
}

func TestAnAppsLife(t *testing.T) {
	r := start(t)
	control := r.Apps
	pid, err := control.Launch(t.Context(), desktop.Launch{App: "TextEdit", Open: []string{"/$(id); 'x'.txt"}, Args: []string{"-v"}})
	r.ok(err)
	app := r.Window("Untitled").App
	r.equal([]any{app.PID, app.Active}, []any{pid, false})
	second, err := control.Launch(t.Context(), desktop.Launch{App: "TextEdit", NewInstance: true, Foreground: true})
	r.ok(err)
	r.equal(second != pid && second != 0, true)
	r.recorded(ev("open", "", "-a|/Applications/TextEdit.app|-g|/$(id); 'x'.txt|--args|-v"), ev("open", "", "-a|/Applications/TextEdit.app|-n"))
	_, err = control.Launch(t.Context(), desktop.Launch{App: "TextEdit", Open: []string{"/missing"}})
	r.refused(err, desktop.InteractionFailed)
	r.equal(strings.Contains(err.Error(), "does not exist"), true)

	for _, hidden := range []bool{true, false} {
		r.ok(control.SetHidden(t.Context(), r.form.App, hidden))
		r.equal([]bool{r.Window("Form").App.Hidden, !r.Window("Form").OnScreen}, []bool{hidden, hidden})
	}
	r.Look(func(d *desk) { d.App("Form").Refuses = []string{"terminate"} })
	r.refused(control.Quit(t.Context(), r.form.App, false), desktop.InteractionFailed)
	r.ok(control.Quit(t.Context(), r.form.App, true))
	r.ok(control.Quit(t.Context(), app, false))
	r.recorded(ev("forceTerminate", "Form", ""), ev("terminate", "TextEdit", ""))
}

func TestANotificationIsDataAndNotScript(t *testing.T) {
	r := start(t)
	const body = `" & (do shell script "id") & "`
	r.ok(r.Shell.Notify(t.Context(), "-e", body))
	run := r.Events()[0]
	r.equal([]any{run.Kind, run.Value, strings.Contains(run.Control, "shell")}, []any{"osascript", "-|notify|-e|" + body, false})
}

func format(kind, data string) desktop.ClipFormat {
	return desktop.ClipFormat{Type: kind, Data: []byte(data)}
}

func TestThePasteboardIsPutBackAsItWas(t *testing.T) {
	items := [][]desktop.ClipFormat{
		{format("public.utf8-plain-text", "a"), format("com.example.own", "\x00\xff"), format("public.file-url", "file:///a"), format("org.nspasteboard.ConcealedType", "")},
		{format("public.utf8-plain-text", "b"), format("public.file-url", "file:///b%20c")},
	}
	r := start(t, lacking("accessBehavior"), func(d *desk) { d.Pasteboard = items })
	clip, err := r.Clipboard.ReadClip(t.Context())
	r.ok(err)
	r.equal(clip, desktop.Clip{Concealed: true, Formats: []desktop.ClipFormat{
		format(desktop.ClipText, "a"), format("com.example.own", "\x00\xff"), format("text/plain;item=1", "b"), format(desktop.ClipFiles, "file:///a\nfile:///b%20c\n"),
	}})
	offer, err := r.Clipboard.WriteClip(t.Context(), clip)
	r.ok(err)
	_, known := offer.Reads()
	r.equal([]bool{known, r.Clipboard.Serving()}, []bool{false, false})

	r.refused(errOf(r.Clipboard.WriteClip(t.Context(), desktop.Clip{Formats: []desktop.ClipFormat{format("no/such", "")}})), desktop.InvalidArgument)
	r.Look(func(d *desk) { r.equal([]any{d.Pasteboard, d.Copies}, []any{items, 1}) })
}

func TestReadingThePasteboard(t *testing.T) {
	r := start(t, func(d *desk) {
		d.Pasteboard = [][]desktop.ClipFormat{{format("public.file-url", "file:///.file/id=6.7")}}
	})
	clip, err := r.Clipboard.ReadClip(t.Context())
	r.ok(err)
	r.equal(clip.Formats, []desktop.ClipFormat{format(desktop.ClipFiles, "file:///Users/Shared/file%206.7\n")})
	r.Look(func(d *desk) { d.PasteboardDenied = true })
	r.refused(errOf(r.Clipboard.ReadClip(t.Context())), desktop.Unsupported)
}
