package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

// window is something to measure on.
type window struct {
	key, name string
	// landmark is text that any real read of the window holds.
	landmark string
	animated bool
	open     func(*stage) *testdesk.App
}

func windows() []window {
	factory := func(toolkit testdesk.Toolkit) func(*stage) *testdesk.App {
		return func(s *stage) *testdesk.App { return s.desk.WidgetFactory(toolkit) }
	}
	return []window{
		{"mousepad", "Mousepad", "Search", false, func(s *stage) *testdesk.App { return s.desk.Mousepad() }},
		{"featherpad", "FeatherPad", "Options", false, func(s *stage) *testdesk.App { return s.desk.FeatherPad() }},
		{"gtk3", "GTK 3 widget factory", "checkbutton", true, factory(testdesk.GTK3)},
		{"gtk4", "GTK 4 widget factory", "checkbutton", true, factory(testdesk.GTK4)},
		{"chromium", "Chromium, 500 rows", "Open 3", false, func(s *stage) *testdesk.App { return s.desk.Table(500).App }},
		{"calc", "Calc, empty sheet", "Sheet", false, func(s *stage) *testdesk.App { return s.desk.Calc() }},
		{"zoomed", "Calc at 400%, with few cells in view", "Sheet", false, zoomedCalc},
		{"sheet", "Calc, 240 filled cells", "Sheet", false, func(s *stage) *testdesk.App { return s.desk.Calc(s.desk.WriteFile("figures.csv", figures())) }},
		{"form", "GTK 3 form", "Count", false, func(s *stage) *testdesk.App {
			s.form = s.desk.Form(testdesk.GTK3)
			return s.form.App
		}},
	}
}

// zoomedCalc has the same controls as any Calc window, and about a tenth of the cells.
func zoomedCalc(s *stage) *testdesk.App {
	app := s.desk.Calc()
	app.Activate()
	centre := app.Bounds().Center()
	s.desk.Eventually("the zoom", func() bool {
		s.desk.Xdotool("mousemove", centre.X, centre.Y, "keydown", "ctrl", "click", "--repeat", 12, 4, "keyup", "ctrl")
		return regexp.MustCompile(`"A1:[A-G]1\d"`).MatchString(s.desk.Deskhand("see", "--no-remote", "--window-id", app.Arg()).Text)
	})
	return app
}

// figures is a sheet of 30 rows and 8 columns, whose last cell holds 3008.
func figures() string {
	var csv strings.Builder
	for row := 100; row <= 3000; row += 100 {
		for column := 1; column < 8; column++ {
			fmt.Fprintf(&csv, "%d,", row+column)
		}
		fmt.Fprintln(&csv, row+8)
	}
	return csv.String()
}

// stage is one window on a desk of its own, with both sides ready.
type stage struct {
	window
	t    *scope
	opts options
	desk *testdesk.Desk
	app  *testdesk.App
	// form is set when the window is the form.
	form     *testdesk.Form
	ours     *mcpClient
	peer     *peerClient
	bare     *native
	recorded *replay
}

func newStage(t *scope, w window, opts options) *stage {
	s := &stage{window: w, t: t, opts: opts, desk: testdesk.New(t)}
	s.app = w.open(s)
	s.app.Activate()
	s.ours, s.peer = startMCP(t, s.desk, opts.deskhand), startPeer(t, s.desk, opts.peer, s.app)
	// Apps go on loading, and building their trees, after their window appears.
	s.desk.Eventually("the tree of "+w.name, func() bool { return attempt(func() { s.shows(s.peer.tree(), w.landmark) }) == nil })
	time.Sleep(time.Second)
	return s
}

// sample is one checked call.
type sample struct {
	took  time.Duration
	bytes int
}

// series is one side of a row. It ends at the first sample that did not work.
type series struct {
	samples []sample
	err     error
}

func (s *stage) measure(r row, count int) line {
	l := line{row: r, window: s.name}
	take := func(into *series, side func(*stage) sample, keep bool) {
		if side == nil || into.err != nil {
			return
		}
		var got sample
		if into.err = attempt(func() { got = side(s) }); into.err != nil {
			s.t.Logf("  failed: %.300s", desktop.Plain(into.err.Error()))
		} else if keep {
			into.samples = append(into.samples, got)
		}
	}
	for i := range count + 1 {
		take(&l.ours, r.ours, i > 0)
		take(&l.theirs, r.theirs, i > 0)
		if r.floor != nil {
			// The floor too comes after the peer's turn, with the caches that this leaves.
			take(&l.least, r.floor, i > 0)
			take(&l.theirs, r.theirs, false)
		}
	}
	return l
}

// shows checks that a reply holds text.
func (s *stage) shows(r reply, text string) sample {
	if !strings.Contains(r.text, text) {
		s.t.Fatalf("no %q in the reply: %s", text, r.text)
	}
	return sample{r.took, len(r.text)}
}

func (s *stage) see(arguments args) reply {
	arguments["window_id"] = s.app.ID
	return s.ours.call("see", arguments)
}

// element observes the window and returns the ID on the line that goes on so.
func (s *stage) element(rest string) string {
	text := s.see(args{}).text
	match := regexp.MustCompile(`(?m)^ *(e\d+) ` + regexp.QuoteMeta(rest)).FindStringSubmatch(text)
	if match == nil {
		s.t.Fatalf("no %s in: %s", rest, text)
	}
	return match[1]
}
