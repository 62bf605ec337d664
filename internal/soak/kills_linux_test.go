package soak

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/linux/proc"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

// victim is a desk on which processes are killed in the middle of actions.
type victim struct {
	t      *testing.T
	random *rand.Rand
	desk   *testdesk.Desk
	client bridge.Client
	form   *testdesk.Form
	// receipts are those of every action that was answered.
	receipts []string
}

// server finds one of the desk's own servers by the start of its name.
func (v *victim) server(name string) int {
	var record struct{ Servers []desktop.Process }
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(v.desk.Dir, "desktop.json")))(v.t), &record))(v.t)
	at := slices.IndexFunc(record.Servers, func(p desktop.Process) bool { return strings.HasPrefix(proc.Name(p.PID), name) })
	if at < 0 {
		v.t.Fatalf("%s is not among %v", name, record.Servers)
	}
	return record.Servers[at].PID
}

func (v *victim) pidOf(what string) (pid int) {
	switch what {
	case "host":
		return must(v.client.Status(v.t.Context()))(v.t).PID
	case "app":
		return v.form.PID
	case "display":
		return v.server("Xvfb")
	}
	launcher := v.server("at-spi-bus")
	must(fmt.Sscan(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", launcher)))(v.t)), &pid))(v.t)
	return pid
}

// reserve keeps the number of a display that has died from going to another
// server, which the host would then try to reach.
func (v *victim) reserve() {
	file := "/tmp/.X11-unix/X" + strings.TrimPrefix(v.desk.Display, ":")
	socket := must(syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0))(v.t)
	v.t.Cleanup(func() { _ = syscall.Close(socket) })
	v.desk.Eventually("the display's address", func() bool { return syscall.Bind(socket, &syscall.SockaddrUnix{Name: "@" + file}) == nil })
	must(0, os.Remove(file))(v.t)
}

// strike kills a process at a random moment of a few actions, and counts the
// clicks that were sent, and those that may have been.
func (v *victim) strike(what string) (sent, doubtful int) {
	type action struct {
		command string
		with    args
	}
	click := action{"click", args{"on": "Count"}}
	actions := []action{click, oneOf(v.random,
		action{"press", args{"keys": []string{"ctrl+shift+f7"}, "on": "Name", "hold": 600}},
		action{"drag", args{"from": "Pad", "to": "Counter", "modifiers": "shift", "duration": 600}},
		action{"click", args{"on": "Pad", "long_press": true}},
	), click}[v.random.IntN(2):]
	mustLook(v.t, &v.client, args{"window_id": v.form.ID})
	pid, killed, done := v.pidOf(what), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for _, a := range actions {
			select {
			case <-killed:
				return
			default:
			}
			a.with["window_id"], a.with["foreground"] = v.form.ID, true
			started := time.Now()
			_, reply, err := bridge.Call[struct{}](v.t.Context(), &v.client, a.command, a.with)
			if reply != nil && reply.Receipt != nil {
				v.receipts = append(v.receipts, fmt.Sprint(reply.Receipt.ID))
			}
			if took := time.Since(started); took > deadline || desktop.HasCode(err, desktop.Internal) {
				v.t.Errorf("%s took %v: %v", a.command, took, err)
			}
			switch {
			case a.with["on"] != "Count":
			case err == nil:
				sent++
			case desktop.AsError(err).MaybeSent || reply != nil && reply.Outcome != nil && reply.Outcome.State != receipts.Refused:
				doubtful++
			}
		}
	}()
	time.Sleep(time.Duration(v.random.Int64N(int64(700 * time.Millisecond))))
	close(killed)
	must(0, syscall.Kill(pid, syscall.SIGKILL))(v.t)
	if what == "display" {
		v.reserve()
	}
	<-done
	v.desk.Eventually("it to end", func() bool { return !alive(pid) })
	return sent, doubtful
}

// alive also counts a process whose other threads still hold its sockets.
func alive(pid int) bool {
	_, err := proc.Identify(pid)
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	return err == nil || len(threads) > 1
}

// causes are what the next call may answer. With none, it must succeed.
var causes = map[string][]desktop.Code{
	"app":     {desktop.WindowNotFound, desktop.AppNotFound},
	"bus":     {desktop.AccessibilityUnavailable, desktop.AccessibilityIncomplete},
	"display": {desktop.DisplayUnavailable},
}

func (v *victim) round(what string) {
	t := v.t
	if v.form == nil {
		v.form = v.desk.Form(oneOf(v.random, testdesk.GTK3, testdesk.Qt5, testdesk.GTK4))
	}
	v.form.Forget()
	sent, doubtful := v.strike(what)
	_, err := look(t.Context(), &v.client, args{"window_id": v.form.ID})
	if err == nil && (what == "app" || what == "display") || err != nil && (!slices.Contains(causes[what], desktop.AsError(err).Code) || desktop.AsError(err).Hint == "") {
		t.Errorf("after the %s was killed under %s, see gave %#v", what, v.form.Toolkit, err)
	}
	if what != "display" {
		x := openDisplay(t)
		defer x.Close()
		if held := x.held(); held != "" {
			t.Errorf("after the %s was killed, these are down: %s", what, held)
		}
	}
	if what == "host" {
		v.form.SettledEvents()
		if got := v.form.Count(testdesk.Event{Kind: "click", Control: "Count"}); got < sent || got > sent+doubtful {
			t.Errorf("%s recorded %d clicks, of %d sent and %d in doubt", v.form.Toolkit, got, sent, doubtful)
		}
	} else {
		v.form = nil
	}
	journalled := must(receipts.NewJournal().NewReader(true).Next())(t)
	for _, id := range v.receipts {
		if !slices.ContainsFunc(journalled, func(e receipts.Entry) bool { return fmt.Sprint(e.ID) == id }) {
			t.Errorf("after the %s was killed, the journal lacks receipt %s", what, id)
		}
	}
}

func TestProcessesKilledAtRandom(t *testing.T) {
	// A desk does not outlive its bus or display, so each ends a series.
	series := [][]string{{"host", "app", "host", "bus"}, {"host", "display"}}
	r := random(0)
	for n, left := 0, *kills; left > 0; n++ {
		order := series[n%len(series)]
		order = order[:min(left, len(order))]
		left -= len(order)
		t.Run(fmt.Sprint(n, order), func(t *testing.T) {
			v := &victim{t: t, random: r, desk: testdesk.New(t)}
			v.client = connect(t, v.desk)
			for _, what := range order {
				v.round(what)
			}
		})
	}
}
