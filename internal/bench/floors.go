package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/xproto"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
)

// A floor is the fewest native calls that give a row's answer, made from this
// process on open connections: no MCP, host, policy, snapshot or journal.

func timed(work func()) reply {
	began := time.Now()
	work()
	return reply{took: time.Since(began)}
}

// showUnchanged makes the two round trips after which no event of the app or of
// the X server is still on its way.
func (n *native) showUnchanged() {
	n.must(n.bus.Object(n.app, rootPath).Call(accessible+".GetRole", 0).Err)
	_, err := xproto.GetInputFocus(n.x).Reply()
	n.must(err)
}

func floorUnchanged(s *stage) sample {
	n := s.native()
	return again(pollGap, func() sample { return sample{took: timed(n.showUnchanged).took} })
}

// floorTree replays the calls of a read without waiting to learn what to ask, as no
// reader could. It is for the GTK windows, whose reads wait for nothing else and
// whose objects outlive them.
func floorTree(s *stage) sample {
	if !slices.Contains([]string{"mousepad", "gtk3", "gtk4"}, s.key) {
		return sample{}
	}
	// Smaller batches were no quicker in GTK 3, and slower in GTK 4.
	const batch = 512
	r := s.replay()
	return sample{took: timed(func() { r.exchange(r.calls, batch) }).took}
}

// floorPNG grabs once, and hashes and encodes as Deskhand does.
func floorPNG(s *stage) sample {
	encoder := capture.New(&desktop.Platform{Capturer: s.native()}, nil)
	w := desktop.Window{ID: s.app.ID, Bounds: s.app.Bounds(), OnScreen: true}
	take := func() []byte {
		shot, err := encoder.Take(context.Background(), capture.Request{Window: &w, Fresh: true})
		s.native().must(err)
		return shot.Bytes
	}
	// Checking a sample makes so much garbage that the encoder has lost its buffers.
	take()
	return s.picture(func(path string) reply {
		return timed(func() { s.native().must(os.WriteFile(path, take(), 0o600)) })
	})
}

// floorValue shows the window to be unchanged while it reads the field's state, name,
// label and text, and sets the text. It reads that back once the app is idle, or a
// field that the app corrects only then would pass as set.
func floorValue(s *stage) sample {
	const editableText, value = 61, "report"
	n := s.native()
	s.reset("Name")
	field := n.direct.Object(n.app, n.find(rootPath, editableText))
	var relations []struct {
		Kind    uint32
		Targets []reference
	}
	n.must(field.Call(accessible+".GetRelationSet", 0).Store(&relations))
	label := n.direct.Object(n.app, relations[0].Targets[0].Path)

	name := func(of dbus.BusObject) *dbus.Call {
		return of.Go("org.freedesktop.DBus.Properties.Get", 0, nil, accessible, "Name")
	}
	text := func() *dbus.Call { return field.Go("org.a11y.atspi.Text.GetText", 0, nil, int32(0), int32(-1)) }
	var got string
	rest()
	took := timed(func() {
		reads := []*dbus.Call{field.Go(accessible+".GetState", 0, nil), field.Go(accessible+".GetRelationSet", 0, nil), name(field), name(label), text()}
		n.showUnchanged()
		for _, call := range reads {
			n.must((<-call.Done).Err)
		}
		n.must(field.Call("org.a11y.atspi.EditableText.SetTextContents", 0, value).Err)
		proc.AwaitSleep(context.Background(), s.app.PID, time.Second)
		n.must((<-text().Done).Store(&got))
	})
	took.text = got
	s.shows(took, value)
	return s.filled(took, value)
}
