package main

import (
	"bytes"
	"image/png"
	"math/rand/v2"
	"os"
	"time"
)

func ourTree(s *stage) sample { return s.shows(s.see(args{"fresh": true}), s.landmark) }

func peerTree(s *stage) sample { return s.shows(s.peer.tree(), s.landmark) }

// pollGap is the pause between two looks of an agent that polls.
const pollGap = 50 * time.Millisecond

// again times the second of two looks. A caret may have blinked before the first, and
// a web page runs once more a while after a read, as if it had changed.
func again(gap time.Duration, look func() sample) sample {
	time.Sleep(200 * time.Millisecond)
	look()
	time.Sleep(gap)
	return look()
}

func (s *stage) seeAgain(gap time.Duration) sample {
	return again(gap, func() sample { return s.shows(s.see(args{}), s.landmark) })
}

func ourUnchanged(s *stage) sample { return s.seeAgain(pollGap) }

// ourUntouched varies the pause, so as not to keep step with a caret or a timer.
func ourUntouched(s *stage) sample { return s.seeAgain(time.Second + rand.N(time.Second)) } //nolint:gosec // No secret.

func ourState(s *stage) sample {
	return again(pollGap, func() sample { return s.shows(s.ours.call("state", args{}), s.app.Title()) })
}

func ourPNG(s *stage) sample {
	return s.picture(func(path string) reply {
		// Over MCP the default size would shrink a large window.
		return s.see(args{"no_elements": true, "fresh": true, "path": path, "max_size": s.desk.Width})
	})
}

func peerPNG(s *stage) sample {
	return s.picture(func(path string) reply {
		return s.peer.call("get_window_state", args{
			"include_accessibility_tree": false, "display_only": true, "max_image_dimension": 0, "screenshot_out_file": path,
		})
	})
}

// picture checks that take writes a new PNG of the window's size that is not blank.
func (s *stage) picture(take func(path string) reply) sample {
	path := s.desk.Path("window.png")
	defer os.Remove(path)
	took := take(path).took
	data, err := os.ReadFile(path)
	if err != nil {
		s.t.Fatalf("%v", err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		s.t.Fatalf("%v", err)
	}
	size, want := img.Bounds().Size(), s.app.Bounds()
	if size.X != want.Width || size.Y != want.Height {
		s.t.Fatalf("the image is %v and the window %v", size, want)
	}
	for i := range size.X * size.Y {
		if img.At(i%size.X, i/size.X) != img.At(0, 0) {
			return sample{took, len(data)}
		}
	}
	s.t.Fatalf("the image is blank")
	return sample{}
}

func (s *stage) process(argv ...string) reply {
	cmd := s.desk.Command(argv...)
	began := time.Now()
	result := s.desk.Run(cmd)
	return reply{took: time.Since(began), text: result.OK().Text}
}

func (s *stage) seeProcess() sample {
	return s.shows(s.process(s.opts.deskhand, "see", "--window-id", s.app.Arg()), s.landmark)
}

func ourProcess(s *stage) sample { return again(pollGap, s.seeProcess) }

func emptyProcess(s *stage) sample {
	return again(pollGap, func() sample { return sample{took: s.process(s.opts.empty).took} })
}

func ourColdProcess(s *stage) sample {
	s.process(s.opts.deskhand, "daemon", "stop")
	return s.seeProcess()
}
