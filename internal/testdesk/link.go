package testdesk

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Event is something that a fixture saw happen.
type Event struct {
	Kind    string `json:"kind"`
	Control string `json:"control"`
	Value   string `json:"value"`
	// Twin marks an event in the twin window.
	Twin bool `json:"twin"`
}

// command goes to a fixture, which answers it with a message.
type command struct {
	Op      string `json:"op"`
	Control string `json:"control"`
	Value   string `json:"value"`
}

// message is an event, or else the answer to the last command.
type message struct {
	Event *Event `json:"event"`
	State *State `json:"state"`
	Error string `json:"error"`
}

// link is the harness's end of the connection to a fixture. Events and answers
// travel in order, so an answer proves that earlier events have arrived.
type link struct {
	commands chan command
	answers  chan message
	// arrived has a value when there may be new events.
	arrived chan struct{}

	mu     sync.Mutex
	events []Event
}

func newLink() *link {
	return &link{commands: make(chan command, 1), answers: make(chan message, 1), arrived: make(chan struct{}, 1)}
}

func (l *link) receive(from *json.Decoder) {
	for {
		var m message
		if from.Decode(&m) != nil {
			return
		}
		if m.Event == nil {
			l.answers <- m
			continue
		}
		l.mu.Lock()
		l.events = append(l.events, *m.Event)
		l.mu.Unlock()
		desktop.Nudge(l.arrived)
	}
}

func (l *link) log() []Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.events)
}

func (l *link) ask(c command) (message, error) {
	l.commands <- c
	select {
	case answer := <-l.answers:
		if answer.Error != "" {
			return answer, fmt.Errorf("the fixture refused %+v: %s", c, answer.Error)
		}
		return answer, nil
	case <-time.After(Patience):
		return message{}, fmt.Errorf("the fixture did not answer %+v", c)
	}
}

// listen links a native fixture, which speaks JSON lines on the returned socket.
func (d *Desk) listen(l *link) string {
	d.t.Helper()
	path := filepath.Join(d.tempDir(), "link")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	d.check(err)
	d.t.Cleanup(func() {
		_ = listener.Close()
		close(l.commands)
	})
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		go l.receive(json.NewDecoder(conn))
		for c := range l.commands {
			if json.NewEncoder(conn).Encode(c) != nil {
				return
			}
		}
	}()
	return path
}

// host links a web fixture, and returns the URL of the fixtures' folder.
func (d *Desk) host(l *link) string {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(os.DirFS(d.fixture("."))))
	mux.HandleFunc("POST /messages", func(_ http.ResponseWriter, r *http.Request) { l.receive(json.NewDecoder(r.Body)) })
	mux.HandleFunc("POST /command", func(w http.ResponseWriter, r *http.Request) {
		select {
		case c := <-l.commands:
			if err := json.NewEncoder(w).Encode(c); err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
			}
		case <-r.Context().Done():
		}
	})
	return d.serve(mux)
}
