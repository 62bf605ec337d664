package capture

import (
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []Options{
		{Engine: "fast"}, {Format: "gif"}, {MaxSize: -1}, {MaxSize: 3}, {ScreenIndex: new(-1)},
		{ROI: "1,2,3"}, {ROI: "1,2,3,4,5"}, {ROI: "0,0,0,9"}, {Region: "a,b,c,d"}, {Region: "0,0,9,99999999999"},
		{ROI: "0,0,9,9", Region: "0,0,9,9"}, {Region: "0,0,9,9", ScreenIndex: new(0)},
	} {
		wantCode(t, o.Validate(), desktop.InvalidArgument)
	}
	wantCode(t, Options{Engine: "sckit", Format: "jpeg", Region: "-10, 0, 9, 9"}.Validate(), "")

	s := newStage(t)
	s.open(1, 0, rect(0, 0, 50, 50), red)
	for _, c := range []struct {
		window desktop.WindowID
		Options
		code desktop.Code
	}{
		{1, Options{ROI: "50,0,9,9"}, desktop.InvalidCoordinates},
		{1, Options{Region: "0,0,9,9"}, desktop.InvalidArgument},
		{0, Options{ROI: "0,0,9,9"}, desktop.InvalidArgument},
		{0, Options{Region: "900,0,9,9"}, desktop.InvalidCoordinates},
		{0, Options{ScreenIndex: new(2)}, desktop.InvalidArgument},
	} {
		_, err := s.try(t, c.window, Request{Options: c.Options})
		wantCode(t, err, c.code)
	}
}

func TestOnlyAutoFallsBack(t *testing.T) {
	s := newStage(t)
	s.open(1, 0, rect(0, 0, 50, 50), red)
	if info := s.take(t, 1, Request{}).Info; info.Engine != desktop.Modern || info.Fallback != "" {
		t.Errorf("got %+v", info)
	}
	s.broken[desktop.Modern] = desktop.Errorf(desktop.Unsupported, "too old").WithHint("update")
	if info := s.take(t, 1, Request{}).Info; info.Engine != desktop.Classic || info.Fallback != "too old" || info.Freshness != Unchanged {
		t.Errorf("got %+v", info)
	}
	_, err := s.try(t, 1, Request{Options: Options{Engine: "modern"}})
	wantCode(t, err, desktop.Unsupported)

	s.broken[desktop.Classic] = desktop.Errorf(desktop.CaptureFailed, "covered").WithHint("raise it")
	if _, err = s.try(t, 1, Request{}); err == nil || !strings.Contains(err.Error(), "too old") || !strings.Contains(err.Error(), "covered") {
		t.Errorf("got %v, want both reasons", err)
	}
}

func TestFreshnessAcrossProcesses(t *testing.T) {
	s := newStage(t)
	content := s.open(1, 0, rect(0, 0, 50, 50), red)
	expect := func(why string, tree uint64, want Freshness) *Shot {
		t.Helper()
		shot := s.take(t, 1, Request{TreeHash: tree})
		if shot.Info.Freshness != want || (want == Suspect) != (shot.Info.Reason != "") {
			t.Errorf("%s: got %s (%s), want %s", why, shot.Info.Freshness, shot.Info.Reason, want)
		}
		return shot
	}
	expect("new window", 1, First)
	expect("no tree was read", 0, Unchanged)
	suspect := expect("the tree changed and the app hangs", 2, Suspect)
	_, err := suspect.Picture.Confirm(t.Context(), desktop.Point{X: 5, Y: 5}, s.windows, true)
	wantCode(t, err, desktop.SnapshotStale)
	expect("asking again clears no doubt", 2, Suspect)
	s.repaint = func() {}
	expect("the app repaints the same", 2, Unchanged)

	s.repaint, s.window(1).Title = nil, "other"
	expect("the title changed and the app hangs", 2, Suspect)
	s.repaint = func() { paint(content, content.Rect, green) }
	if late := expect("the repaint was late", 2, Changed); decode(t, late.Bytes).RGBAAt(0, 0) != green {
		t.Error("the image is from before the repaint")
	}
	s.paint = desktop.NotPainting
	paint(content, content.Rect, blue)
	expect("known not to paint", 2, Suspect)
	s.paint, s.window(1).OnScreen = desktop.Painting, false
	expect("minimised", 2, Suspect)
	s.window(1).OnScreen, s.window(1).App.Start = true, 7
	expect("another process with the same IDs", 2, First)
}

func TestEncodingIsReusedOnlyForTheSameImage(t *testing.T) {
	s := newStage(t)
	content := s.open(1, 0, rect(0, 0, 50, 50), red)
	service := s.service()
	take := func(req Request) *byte {
		req.Window = s.window(1)
		shot, err := service.Take(t.Context(), req)
		if err != nil || shot.Info.SHA256 != fmt.Sprintf("%x", sha256.Sum256(shot.Bytes)) {
			t.Fatalf("got %v, or the wrong hash", err)
		}
		return &shot.Bytes[0]
	}
	last := take(Request{})
	if take(Request{}) != last {
		t.Error("equal pixels were encoded again")
	}
	for _, req := range []Request{{Options: Options{Format: "jpg"}}, {Options: Options{MaxSize: 20}}, {Options: Options{ROI: "1,1,9,9"}}, {Fresh: true}} {
		if take(req) == last {
			t.Errorf("%+v got the old file", req)
		}
	}
	last = take(Request{})
	if content.SetRGBA(49, 49, green); take(Request{}) == last {
		t.Error("changed pixels got the old file")
	}
}

func TestImageGrowsToHoldPopups(t *testing.T) {
	s := newStage(t)
	s.open(1, 0, rect(100, 100, 100, 100), red)
	s.open(2, 1, rect(180, 50, 60, 80), green)
	s.open(3, 1, rect(170, 110, 20, 10), blue)
	shot := s.take(t, 1, Request{})
	img := decode(t, shot.Bytes)
	if shot.Context.Bounds != rect(100, 50, 140, 150) || shot.Info.Covered {
		t.Errorf("got %+v, %+v", shot.Context, shot.Info)
	}
	for at, want := range map[image.Point]color.RGBA{{0, 0}: blank, {0, 50}: red, {95, 55}: green, {85, 65}: blue} {
		if got := img.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
	s.open(4, 0, rect(0, 0, 101, 101), white)
	if !s.take(t, 1, Request{}).Info.Covered {
		t.Error("another app's window over a corner is not reported")
	}
}

func TestScreenChoice(t *testing.T) {
	for want, req := range map[desktop.Rect]Request{
		rect(0, 0, 800, 600):     {},
		rect(-300, 0, 300, 200):  {Options: Options{ScreenIndex: new(0)}},
		rect(-300, 0, 1100, 600): {AllScreens: true},
		rect(700, 500, 100, 100): {Options: Options{Region: "700,500,400,400"}},
	} {
		if got := newStage(t).take(t, 0, req).Context.Bounds; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestWithheldAppsAreBlanked(t *testing.T) {
	s := newStage(t)
	s.open(1, 0, rect(0, 0, 800, 600), white)
	s.open(2, 0, rect(100, 100, 200, 200), red)
	s.open(3, 0, rect(250, 250, 100, 100), green)
	req := Request{Withhold: func(app desktop.App) bool { return app.PID == 2 }, OCR: true}
	shot := s.take(t, 0, req)
	img := decode(t, shot.Bytes)
	if !boxOf(img, red).Empty() || !shot.Lines[0].Bounds.Empty() || img.RGBAAt(150, 85) != blank || shot.Info.Withheld != 1 {
		t.Error("the withheld window or its title bar shows")
	}
	if img.RGBAAt(260, 260) != green {
		t.Error("the window in front of it was blanked")
	}
	_, err := shot.Picture.Confirm(t.Context(), desktop.Point{X: 150, Y: 150}, s.windows, true)
	wantCode(t, err, desktop.PolicyDenied)
	_, err = shot.Picture.Confirm(t.Context(), desktop.Point{X: 80, Y: 150}, s.windows, false)
	wantCode(t, err, "")
	_, err = s.try(t, 2, req)
	wantCode(t, err, desktop.PolicyDenied)

	// The caller's list does not have the window yet.
	if shot, err = s.service().Take(t.Context(), req); err != nil || !boxOf(decode(t, shot.Bytes), red).Empty() {
		t.Errorf("a window that had just opened shows, or %v", err)
	}
}

func TestWithheldDialogIsNotInItsOwnersImage(t *testing.T) {
	s := newStage(t)
	owner := s.open(1, 0, rect(0, 0, 300, 300), white)
	s.open(2, 1, rect(100, 100, 50, 50), red)
	s.window(2).App.PID = 2
	for _, engine := range []string{"modern", "classic"} {
		shot := s.take(t, 1, Request{Options: Options{Engine: engine}, Withhold: func(app desktop.App) bool { return app.PID == 2 }})
		if !boxOf(decode(t, shot.Bytes), red).Empty() {
			t.Errorf("the %s engine shows it", engine)
		}
		// The classic engine sees the dialog where it lies on the screen.
		paint(owner, image.Rect(100, 100, 150, 150), red)
	}
}
