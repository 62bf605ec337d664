package x11_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestCaptureIsTrueOrRefusedInEveryToolkit(t *testing.T) {
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			d, form, r := captureForm(t, toolkit)
			swatch := form.Locate("Swatch").Center()
			r.expect("classic", swatch, captureRed, capture.First)

			form.Cover()
			form.Recolor("#00ff00")
			// GTK 4 draws on its own clock, covered or not, so until its next frame the old colour is the true one.
			if toolkit == testdesk.GTK4 {
				form.Painted()
			}
			seat := d.Seat()
			r.refused("classic", desktop.CaptureFailed)
			// A browser draws a change some frames after its page has made it.
			d.Eventually("green under the cover", func() bool {
				shot := r.take("auto")
				got := r.colour(shot, swatch)
				stale := got != captureGreen && toolkit != testdesk.Web && shot.Info.Freshness != capture.Suspect
				if stale || got == captureBlue || !shot.Info.Covered || shot.Info.Engine != desktop.Modern {
					t.Fatalf("got %v and %+v", got, shot.Info)
				}
				return got == captureGreen && shot.Info.Freshness != capture.Suspect
			})
			if d.Seat() != seat {
				t.Error("focus, stacking or pointer changed")
			}
			screen, err := r.service.Take(t.Context(), capture.Request{})
			if err != nil || r.colour(screen, swatch) != captureBlue {
				t.Errorf("the screen does not show the cover, or %v", err)
			}

			form.Minimize()
			form.Recolor("#ff0000")
			d.Eventually("no paint mark", func() bool {
				_, ok := r.server.PaintMark(t.Context(), r.window())
				return !ok
			})
			for _, engine := range []string{"auto", "modern", "classic"} {
				r.refused(engine, desktop.CaptureFailed)
			}
			form.Activate()
			d.Eventually("red once restored", func() bool { return r.colour(r.take("modern"), swatch) == captureRed })
		})
	}
}

func TestCaptureEnginesAgreeOnAVisibleWindow(t *testing.T) {
	d, form, r := captureForm(t, testdesk.GTK3)
	swatch := form.Locate("Swatch").Center()
	r.expect("modern", swatch, captureRed, capture.First)
	form.Recolor("#00ff00")
	form.Painted()
	r.expect("modern", swatch, captureGreen, capture.Changed)
	d.Eventually("equal files", func() bool { return r.take("modern").Info.SHA256 == r.take("classic").Info.SHA256 })

	w := r.window()
	form.Kill()
	for _, engine := range []desktop.Engine{desktop.Modern, desktop.Classic} {
		if _, err := r.server.CaptureWindow(t.Context(), engine, w); !desktop.HasCode(err, desktop.WindowNotFound) {
			t.Errorf("%s: a closed window gave %v", engine, err)
		}
	}
}

func TestCaptureOfAHungAppIsSuspect(t *testing.T) {
	d, form, r := captureForm(t, testdesk.Qt5)
	swatch := form.Locate("Swatch").Center()
	form.Cover()
	form.Freeze()
	r.expect("auto", swatch, captureGrey, capture.Suspect)
	form.Thaw()
	recovered := func() bool {
		shot := r.take("auto")
		return shot.Info.Freshness == capture.Unchanged && r.colour(shot, swatch) == captureRed
	}
	d.Eventually("the true pixels", recovered)

	form.Freeze()
	d.Output("xprop", "-id", form.Arg(), "-f", "_NET_WM_NAME", "8u", "-set", "_NET_WM_NAME", "Other")
	r.expect("auto", swatch, captureRed, capture.Suspect)
	form.Thaw()
	d.Eventually("a proved repaint", recovered)
}

func TestCaptureHoldsTheMenuOfAWindowPartlyOffScreen(t *testing.T) {
	d, form, r := captureForm(t, testdesk.GTK3)
	form.Move(-40, 60)
	pad := form.Locate("Pad").Center()
	d.Xdotool("mousemove", pad.X, pad.Y, "click", 3)
	d.Eventually("the menu", func() bool { return len(r.request("").Attached) == 1 })
	whole := form.Bounds().Union(r.request("").Attached[0].Bounds)
	for engine, want := range map[string]desktop.Rect{"modern": whole, "classic": whole.Intersect(desktop.Rect{Width: d.Width, Height: d.Height})} {
		d.Eventually("the menu in the image", func() bool {
			req := r.request(engine)
			req.OCR = true
			shot, err := r.service.Take(t.Context(), req)
			if err != nil || shot.Context.Bounds != want {
				t.Fatalf("%s: %v, or the image does not span %v", engine, err, want)
			}
			return slices.ContainsFunc(shot.Lines, func(line capture.Line) bool {
				return line.Text == "Unmark" && req.Attached[0].Bounds.Contains(line.Bounds.Center())
			})
		})
	}
}

func TestClassicCaptureNeverReadsAnotherDesktop(t *testing.T) {
	_, form, r := captureForm(t, testdesk.Qt5)
	swatch := form.Locate("Swatch").Center()
	t.Setenv("XDG_SESSION_TYPE", "wayland")
	testdesk.New(t).Enter()
	r.expect("classic", swatch, captureRed, capture.First)
}

func TestCaptureWorksWithoutSharedMemoryOrComposite(t *testing.T) {
	for missing, want := range map[string]desktop.Engine{"MIT-SHM": desktop.Modern, "Composite": desktop.Classic} {
		t.Run(missing, func(t *testing.T) {
			start := func(cmd *exec.Cmd) {
				cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _ = cmd.Wait() })
			}
			server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24", "-extension", missing)
			output, err := server.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			start(server)
			var number int
			if _, err := fmt.Fscan(output, &number); err != nil {
				t.Fatal(err)
			}
			t.Setenv("DISPLAY", fmt.Sprint(":", number))
			t.Setenv("XDG_SESSION_TYPE", "x11")
			start(exec.CommandContext(t.Context(), "xterm", "-bg", "red", "-e", "cat"))
			r := captureConnect(t, 0)
			for deadline := time.Now().Add(testdesk.Patience); len(r.request("").Windows) == 0; time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("xterm opened no window")
				}
			}
			r.id = r.request("").Windows[0].ID
			if got := r.expect("auto", r.window().Bounds.Center(), captureRed, capture.First).Info.Engine; got != want {
				t.Errorf("the %s engine ran, want %s", got, want)
			}
		})
	}
}

func TestPaintMarkChangesWithEveryDrawingUnderACover(t *testing.T) {
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			d, form, r := captureForm(t, toolkit)
			form.Cover()
			w := r.window()
			mark := func() uint64 {
				value, ok := r.server.PaintMark(t.Context(), w)
				if !ok {
					t.Fatal("a covered window has no mark")
				}
				return value
			}
			swatch := form.Locate("Swatch").Center()
			for i := range 6 {
				was, before := r.colour(r.take("modern"), swatch), mark()
				form.Recolor(fmt.Sprintf("#00%02x00", 40*i))
				d.Eventually("the new colour", func() bool { return r.colour(r.take("modern"), swatch) != was })
				if mark() == before {
					t.Fatalf("drawing %d left the mark as it was", i)
				}
			}
			d.Eventually("a proved repaint", func() bool {
				proved, err := r.server.ProveRepaint(t.Context(), w)
				return proved && err == nil
			})
			d.Eventually("a steady mark", func() bool {
				before := mark()
				r.take("modern")
				return mark() == before
			})
		})
	}
}

func TestCaptureResourcesStayFlatAndAreGivenBack(t *testing.T) {
	d, form, r := captureForm(t, testdesk.Qt5)
	type held struct{ resources, segments int }
	count := func() held {
		resources, err := r.server.CountResources(t.Context())
		r.check(err)
		maps, err := os.ReadFile("/proc/self/maps")
		r.check(err)
		return held{int(resources), bytes.Count(maps, []byte("/SYSV"))}
	}
	unused, w := count(), r.window()
	r.take("modern")
	inUse := count()
	var workers sync.WaitGroup
	for _, engine := range []desktop.Engine{desktop.Modern, desktop.Modern, desktop.Classic} {
		workers.Go(func() {
			for range map[desktop.Engine]int{desktop.Modern: 1000, desktop.Classic: 30}[engine] {
				frame, err := r.server.CaptureWindow(t.Context(), engine, w)
				if err != nil {
					t.Error(err)
					return
				}
				if frame.Release != nil {
					frame.Release()
				}
			}
		})
	}
	workers.Wait()
	// Segments of earlier tests may expire meanwhile.
	if now := count(); now.resources != inUse.resources || now.segments > inUse.segments {
		t.Errorf("%+v became %+v", inUse, now)
	}
	r.check(r.server.Expire(t.Context()))
	givenBack := func() bool {
		now := count()
		return now.resources == unused.resources && now.segments <= unused.segments
	}
	d.Eventually("the release when idle", givenBack)
	if _, ok := r.server.PaintMark(t.Context(), w); !ok || givenBack() {
		t.Fatal("the window was not tracked again")
	}
	form.Kill()
	d.Eventually("the release on closing", givenBack)
}

func TestCaptureBacksCoordinatesThroughCaretHoverAndMove(t *testing.T) {
	for _, toolkit := range testdesk.Toolkits() {
		t.Run(string(toolkit), func(t *testing.T) {
			d, form, r := captureForm(t, toolkit)
			form.Set("Name", "Ada")
			form.Focus("Name")
			form.Painted()
			// Focus rings fade in.
			var shot *capture.Shot
			d.Eventually("a still picture", func() bool {
				time.Sleep(300 * time.Millisecond)
				shot = r.take("auto")
				return shot.Info.Freshness == capture.Unchanged
			})
			controls := form.State().Controls
			confirm := func(control string) error {
				pixel, windows := controls[control].Bounds.Center(), r.request("").Windows
				at, err := shot.Picture.ToScreen(float64(pixel.X), float64(pixel.Y), windows)
				r.check(err)
				if origin := r.window().Bounds; at != (desktop.Point{X: origin.X + pixel.X, Y: origin.Y + pixel.Y}) {
					t.Fatalf("pixel %v of the window at %v is not %v", pixel, origin, at)
				}
				_, err = shot.Picture.Confirm(t.Context(), at, windows, false)
				return err
			}
			form.Move(150, 90)
			button := form.Locate("Nothing").Center()
			d.Xdotool("mousemove", button.X, button.Y)
			// This spans a blink of the caret, where the form has that on.
			for range 15 {
				r.check(confirm("Name"))
				r.check(confirm("Nothing"))
				time.Sleep(80 * time.Millisecond)
			}
			stale := func(control string) {
				t.Helper()
				form.Painted()
				d.Eventually(control+" to be stale", func() bool { return desktop.HasCode(confirm(control), desktop.SnapshotStale) })
			}
			r.check(confirm("Delete Alice"))
			form.Reorder("Bob", "Alice", "Carol")
			stale("Delete Alice")
			form.Relabel("Nothing", "Nothong")
			stale("Nothing")
		})
	}
}

func TestCaptureReadsACoveredTerminal(t *testing.T) {
	d := testdesk.New(t)
	d.Enter()
	want := []string{"The quick brown fox jumps over the lazy dog", "Build finished in 42 seconds", "Retry", "Cancel"}
	terminal := d.Launch("Written", "xterm", "-e", "sh", "-c", `printf '%s\n%s\n%s      %s\n\n\033]2;Written\007' "$@"; exec cat`, "sh", want[0], want[1], want[2], want[3])
	terminal.Cover()
	r := captureConnect(t, terminal.ID)
	shot, err := r.service.Take(t.Context(), capture.Request{Window: new(r.window()), OCR: true})
	r.check(err)
	if !slices.EqualFunc(shot.Lines, want, func(line capture.Line, text string) bool { return line.Text == text }) {
		t.Fatalf("got %+v, want %q", shot.Lines, want)
	}
	// The default font's cells are 6 by 13 pixels.
	if cancel := (desktop.Rect{X: 2 + 11*6, Y: 2 + 2*13, Width: 6 * 6, Height: 13}); !cancel.Contains(shot.Lines[3].At) {
		t.Errorf("Cancel is at %v, not in %v", shot.Lines[3].At, cancel)
	}
}
