package e2e_test

import (
	"crypto/sha256"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestTheLinesThatPeekabooUsersRunWorkAsWritten(t *testing.T) {
	desk := testdesk.Shared(t)
	app := desk.Mousepad()
	agent{t, desk, app.Window}.seeUntil("File")
	fill := strings.NewReplacer("$APP", "Mousepad", "$ID", app.Arg(), "$PNG", desk.Path("line.png"))
	for line, want := range map[string]string{
		"--version --json":                                                 `"current"`,
		"permissions status --all-sources --json":                          `"isGranted": true`,
		"window list --app $APP --json":                                    `"window_id": ` + app.Arg(),
		"see --app $APP --window-id $ID --tree --no-screenshot --depth 48": `menuItem "File"`,
		"see --app $APP --window-id $ID --path $PNG --json":                `"engine": "modern"`,
		"see --app $APP --window-id $ID --no-elements --no-remote --capture-engine classic --path $PNG --json": `"engine": "classic"`,
	} {
		if reply := desk.Deskhand(strings.Fields(fill.Replace(line))...).OK(); !strings.Contains(reply.Text, want) {
			t.Errorf("no %s in %s", want, reply)
		}
	}
}

func TestImagesHaveTheShapeThatWasAskedFor(t *testing.T) {
	desk := testdesk.Shared(t)
	a := openForm(t, desk, testdesk.GTK3)
	window := a.Bounds()
	for _, c := range []struct {
		flags, file, format string
		size                image.Point
	}{
		{"--retina --window-id " + a.Arg(), "a.png", "png", image.Pt(window.Width, window.Height)},
		{"--roi 10,20,200,100 --window-id " + a.Arg(), "b.jpg", "jpeg", image.Pt(200, 100)},
		{"--region 5,5,400,200 --max-size 100", "c.png", "png", image.Pt(100, 50)},
		{"--mode screen --format jpg", "d.image", "jpeg", image.Pt(desk.Width, desk.Height)},
	} {
		path := desk.Path(c.file)
		shot := observed(t, desk.JSON(append(strings.Fields("see "+c.flags), "--path", path)...))
		picture, format := readImage(t, path)
		data, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		if picture.Bounds().Size() != c.size || format != c.format || info.Mode().Perm() != 0o600 ||
			shot.Capture.SHA256 != fmt.Sprintf("%x", sha256.Sum256(data)) || shot.Context.ImageSize.Width != c.size.X {
			t.Errorf("%s gave a %s of %v with mode %v, and said %+v", c.flags, format, picture.Bounds().Size(), info.Mode(), shot.Capture)
		}
	}

	count := a.Locate("Count")
	crop := a.see("--screenshot", "--roi", fmt.Sprintf("%d,%d,60,20", count.X-window.X, count.Y-window.Y))
	desk.JSON("click", "--at", "10,10", "--snapshot", *crop.SnapshotID).OK()
	screen := observed(t, desk.JSON("see", "--mode", "screen", "--max-size", "960"))
	desk.JSON("click", "--at", a.pixelOf(screen, "Submit"), "--snapshot", *screen.SnapshotID).OK()
	a.recorded("click", "Count", "")
	a.recorded("click", "Submit", "")
}

func TestEqualPixelsUnderANewTitleAreSuspectUnlessTheAppRepaints(t *testing.T) {
	desk := testdesk.New(t)
	a := openForm(t, desk, testdesk.Qt5)
	a.Focus("Pad")
	a.Painted()
	expect := func(want capture.Freshness) {
		t.Helper()
		if got := a.see("--no-elements", "--no-remote").Capture; got.Freshness != want {
			t.Fatalf("want %s, got %+v", want, got)
		}
	}
	expect(capture.First)
	expect(capture.Unchanged)
	a.Recolor("#00ff00")
	a.Painted()
	expect(capture.Changed)
	a.Retitle("Second")
	expect(capture.Unchanged)
	a.Freeze()
	desk.Xdotool("set_window", "--name", "Third", a.Arg())
	expect(capture.Suspect)
	a.Thaw()
}

func TestACaptureIsOfTheDesktopThatWasNamed(t *testing.T) {
	here, there := testdesk.Shared(t), testdesk.NewWith(t, testdesk.Options{Width: 1280, Height: 800})
	a := openForm(t, there, testdesk.GTK3)
	a.Recolor("#00ff00")
	a.Painted()
	for _, engine := range []string{"modern", "classic"} {
		for _, place := range [][]string{nil, {"--no-remote"}} {
			flags := append([]string{"see", "--desktop", there.Name, "--mode", "screen", "--capture-engine", engine}, place...)
			if shot := observed(t, here.With("XDG_SESSION_TYPE=wayland").JSON(flags...)); shot.Capture.Width != 1280 || !a.swatchIsGreen(shot) {
				t.Errorf("%v showed another desktop: %+v", flags, shot.Capture)
			}
		}
	}
}

func TestAnOpenListIsInBothTreeAndImageAtTheScreensEdge(t *testing.T) {
	inEachToolkit(t, func(t *testing.T, a onForm) {
		a.Move(a.desk.Width-500, 300)
		a.see()
		closed := a.see("--screenshot")
		a.confirms(with(byEvents, "click", "Fruit")...)
		open := a.see("--screenshot")
		if choice := open.element("Cherry").Bounds; choice.Intersect(open.Context.Bounds) != choice || open.Capture.SHA256 == closed.Capture.SHA256 {
			t.Errorf("Cherry is at %s, and the image of %s is %+v", choice, open.Context.Bounds, open.Capture)
		}
		a.confirms("click", "--at", open.element("Cherry").Bounds.Center().String(), "--global", "--foreground")
		a.holds("Fruit", "Cherry")
		a.call("see", "--screenshot", "--roi", "5000,0,10,10").Fails(desktop.InvalidCoordinates)
	})
}
