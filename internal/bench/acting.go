package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/internal/testdesk"
)

func longText() string { return strings.Repeat("abcdefghij", 20) }

// reset empties the field Name and the log, and gives a control the focus.
func (s *stage) reset(focus string) {
	s.form.Set("Name", "")
	s.form.Focus(focus)
	s.form.Activate()
	s.form.Painted()
	s.form.Forget()
}

// caused checks that the form recorded exactly this event.
func (s *stage) caused(r reply, want testdesk.Event) sample {
	s.form.Await(want)
	if got := s.form.Events(); !slices.Equal(got, []testdesk.Event{want}) {
		s.t.Fatalf("the form recorded %v, not just %v", got, want)
	}
	return sample{took: r.took}
}

// filled checks that the field Name came to hold exactly text.
func (s *stage) filled(r reply, text string) sample {
	s.form.Await(testdesk.Event{Kind: "change", Control: "Name", Value: text})
	if got := s.form.Control("Name").Value; got != text {
		s.t.Fatalf("the field holds %q", got)
	}
	return sample{took: r.took}
}

// keyed checks that the pad received exactly the keys of text.
func (s *stage) keyed(r reply, text string) sample {
	var got strings.Builder
	for _, event := range s.form.SettledEvents() {
		fmt.Fprint(&got, event.Value)
	}
	if got.String() != text {
		s.t.Fatalf("the pad received %q", got.String())
	}
	return sample{took: r.took}
}

func (s *stage) confirmed(r reply) reply {
	if r.outcome != "confirmed_change" {
		s.t.Fatalf("the outcome is %s: %s", r.outcome, r.text)
	}
	return r
}

// counted checks that one click arrived and that the reply shows the new count.
func (s *stage) counted(r reply) sample {
	s.caused(r, testdesk.Event{Kind: "click", Control: "Count"})
	return s.shows(r, s.form.Control("Counter").Label)
}

// foreground takes the snapshot that an action needs, and times only the action.
func (s *stage) foreground(tool string, arguments args) reply {
	s.see(args{})
	arguments["window_id"], arguments["foreground"] = s.app.ID, true
	return s.ours.call(tool, arguments)
}

func ourClick(s *stage) sample {
	s.reset("Name")
	count := s.element(`button "Count"`)
	// The peer's click has just changed the counter unasked. A model's turn between
	// looking and acting is what shows it not to be a ticker.
	time.Sleep(time.Second)
	return s.counted(s.confirmed(s.ours.call("click", args{"on": count})))
}

func peerClick(s *stage) sample {
	s.reset("Name")
	click := s.peer.call("click", args{"element_token": s.peer.token("push button", "Count")})
	seen := s.peer.tree()
	seen.took += click.took
	return s.counted(seen)
}

func ourKey(s *stage) sample {
	s.reset("Name")
	return s.filled(s.foreground("press", args{"keys": []string{"x"}}), "x")
}

func peerKey(s *stage) sample {
	s.reset("Name")
	return s.filled(s.peer.call("press_key", args{"key": "x", "delivery_mode": "foreground"}), "x")
}

func ourTyping(s *stage) sample {
	s.reset("Name")
	return s.filled(s.foreground("type", args{"text": longText()}), longText())
}

func peerTyping(s *stage) sample {
	s.reset("Name")
	return s.filled(s.peer.call("type_text", args{"text": longText(), "delivery_mode": "foreground"}), longText())
}

// ourKeys types into the pad, which takes no inserted text. It shows nothing to
// confirm the keys by, so like the peer this does not wait for that.
func ourKeys(s *stage) sample {
	s.reset("Pad")
	return s.keyed(s.foreground("type", args{"text": longText(), "no_observe": true}), longText())
}

func peerKeys(s *stage) sample {
	s.reset("Pad")
	return s.keyed(s.peer.call("type_text", args{"text": longText(), "delivery_mode": "foreground"}), longText())
}

func (s *stage) wrapped(r reply) sample {
	return s.caused(r, testdesk.Event{Kind: "menu", Control: "Menu", Value: "Word wrap"})
}

func ourMenu(s *stage) sample {
	s.reset("Name")
	s.see(args{})
	return s.wrapped(s.confirmed(s.ours.call("menu", args{"action": "click", "path": "View > Word wrap", "window_id": s.app.ID})))
}

func peerMenu(s *stage) sample {
	s.reset("Name")
	return s.wrapped(s.peer.call("invoke_menu", args{"path": []string{"View", "Word wrap"}}))
}

// rest comes before each side's write. Within a frame of its last paint an app puts
// off the next, and so is idle sooner than it ever is after a model's turn.
func rest() { time.Sleep(pollGap) }

func ourValue(s *stage) sample {
	s.reset("Name")
	field := s.element(`textField "Name"`)
	rest()
	return s.filled(s.confirmed(s.ours.call("set_value", args{"on": field, "value": "report", "no_observe": true})), "report")
}

func peerValue(s *stage) sample {
	s.reset("Name")
	field := s.peer.token("text", "Name")
	rest()
	return s.filled(s.peer.call("set_value", args{"element_token": field, "value": "report"}), "report")
}
