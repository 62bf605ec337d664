package soak

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/see"
)

// deadline is a command's own, with a second for its reply.
const deadline = 31 * time.Second

// stage is a form that several agents share.
type stage struct {
	*testdesk.Form
	agents []*agent
	dialog *testdesk.Window
	decoy  string
}

// agent is a client with a button and a letter of its own.
type agent struct {
	*crowd
	client bridge.Client
	random *rand.Rand
	stage  *stage
	letter string
	// button is the control's name in events, and label what it shows now.
	button, label string
	seen          see.Result

	clicks, doubtfulClicks int
	entered                []testdesk.Event
}

type crowd struct {
	t      *testing.T
	stages []*stage
	agents []*agent
	// calm is held by actions, and keeps out the changes that no check just
	// before an action could catch in time.
	calm sync.RWMutex

	mu       sync.Mutex
	outcomes map[string]int
	slowest  time.Duration
}

// call makes one call, and fails the test for an error that nothing explains.
func (a *agent) call(command string, with args, excused ...desktop.Code) (see.Result, *desktop.Error) {
	with["window_id"] = a.stage.ID
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*deadline)
	defer cancel()
	started := time.Now()
	result, reply, err := bridge.Call[see.Result](ctx, &a.client, command, with)
	took, outcome := time.Since(started), "ok"
	var failure *desktop.Error
	if err != nil {
		failure = desktop.AsError(err)
		failure.MaybeSent = failure.MaybeSent || reply != nil && reply.Outcome != nil && reply.Outcome.State != "refused"
		// A machine can be so busy that an app seems to hang.
		if outcome = string(failure.Code); !slices.Contains(excused, failure.Code) && failure.Code != desktop.AppNotResponding {
			a.t.Errorf("%s %v in %s: %s: %v", command, with, a.stage.Toolkit, failure.Code, err)
		}
	} else if result.WindowID != 0 && result.WindowID != a.stage.ID {
		a.t.Errorf("%s %v answered for window %d", command, with, result.WindowID)
	}
	if took > deadline {
		a.t.Errorf("%s %v took %v", command, with, took)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.outcomes[command+" "+outcome]++
	a.slowest = max(a.slowest, took)
	return result, failure
}

var refusals = []desktop.Code{desktop.SnapshotStale, desktop.TargetBlocked, desktop.SnapshotNotFound}

func (a *agent) step(n int) {
	own := slices.IndexFunc(a.seen.Elements, func(e see.Element) bool { return strings.HasPrefix(e.Label, a.button) })
	switch choice := a.random.IntN(20); {
	case choice < 6 || own < 0:
		if seen, err := a.call("see", args{"fresh": choice == 0}); err == nil {
			a.seen = seen
		}
	case choice < 8:
		_, _ = a.call("see", args{"since": "latest"}, desktop.SnapshotNotFound)
	case choice < 9:
		_, _ = a.call("see", args{"screenshot": true, "max_size": 400})
	case choice < 11:
		_, _ = a.call(oneOf(a.random, "state", "menu list"), args{})
	case choice < 12:
		_, _ = a.call("text", args{"on": "Notes"})
	case choice < 16:
		a.click(a.seen.Elements[own])
	case choice < 19:
		a.enter("set-value", oneOf(a.random, "Name", "Email"), n, args{})
	default:
		a.enter("type", "Search", n, args{"foreground": true, "input_strategy": "synthOnly"})
	}
}

func (a *agent) click(shown see.Element) {
	a.calm.RLock()
	defer a.calm.RUnlock()
	_, err := a.call("click", args{"on": shown.ID, "wait_for": 300}, refusals...)
	switch {
	case err == nil && (shown.Label != a.label || a.stage.dialog != nil):
		a.t.Errorf("%s was clicked as %q, with the dialog %v", shown, a.label, a.stage.dialog)
	case err == nil:
		a.clicks++
	case err.MaybeSent:
		a.doubtfulClicks++
	}
}

func (a *agent) enter(command, field string, n int, with args) {
	text := fmt.Sprint(a.letter, n, strings.Repeat(a.letter, 6))
	with["on"], with[map[string]string{"type": "text", "set-value": "value"}[command]] = field, text
	a.calm.RLock()
	defer a.calm.RUnlock()
	// A menu or dialog of the same app may be in the way of the keys.
	if _, err := a.call(command, with, append(refusals, desktop.Interrupted)...); err == nil {
		a.entered = append(a.entered, testdesk.Event{Control: field, Value: text})
	}
}

// disturb changes one window under its agents.
func (c *crowd) disturb(r *rand.Rand, n int) {
	s := oneOf(r, c.stages...)
	choice := r.IntN(12)
	if choice < 3 || s.dialog != nil {
		c.calm.Lock()
		defer c.calm.Unlock()
	}
	switch {
	case s.dialog != nil:
		s.dialog.Close()
		s.dialog = nil
	case choice == 0:
		s.dialog = s.OpenModal()
	case choice == 1:
		a := oneOf(r, s.agents...)
		a.label = fmt.Sprint(a.button, " v", n)
		s.Relabel(a.button, a.label)
	case choice == 2:
		s.Set("Search", "")
	case choice < 6:
		if s.decoy != "" {
			s.Remove(s.decoy)
		}
		s.decoy = fmt.Sprint("Decoy ", n%10, s.decoy == "" || strings.HasSuffix(s.decoy, "false"))
		s.Insert(s.decoy, oneOf(r, s.agents...).button)
	case choice < 8:
		s.Scroll(1 + r.IntN(200))
	case choice < 10:
		s.Reorder(oneOf(r, "Alice", "Bob", "Carol"))
	default:
		s.Relabel("Status", fmt.Sprint("Step ", n))
	}
}

// run makes the calls numbered from first up to last, and leaves no dialog open.
func (c *crowd) run(r *rand.Rand, first, last int) {
	const callsToAChange = 4
	work := make(chan int)
	var group sync.WaitGroup
	for _, a := range c.agents {
		group.Go(func() {
			for n := range work {
				a.step(n)
			}
		})
	}
	finish := sync.OnceFunc(func() {
		close(work)
		group.Wait()
	})
	defer finish()
	for n := first; n < last && !c.t.Failed(); n++ {
		if work <- n; n%callsToAChange == 0 {
			c.disturb(r, n)
		}
	}
	finish()
	for _, s := range c.stages {
		if s.dialog != nil {
			s.dialog.Close()
			s.dialog = nil
		}
	}
}

// audit holds the replies against what a form recorded.
func (s *stage) audit(t *testing.T) {
	t.Helper()
	events := s.SettledEvents()
	letters, clicks := "0123456789", map[string]int{}
	for _, a := range s.agents {
		letters += a.letter
	}
	for _, e := range events {
		switch {
		case e.Kind == "click" && slices.ContainsFunc(s.agents, func(a *agent) bool { return a.button == e.Control }):
			clicks[e.Control]++
		case e.Kind == "change" && slices.Contains([]string{"Name", "Email", "Search"}, e.Control) && strings.Trim(e.Value, letters) == "":
		case e.Control != "Confirm" && e.Kind != "scroll":
			t.Errorf("%s recorded %+v, which none of its agents sent", s.Toolkit, e)
		}
	}
	for _, a := range s.agents {
		if got := clicks[a.button]; got < a.clicks || got > a.clicks+a.doubtfulClicks {
			t.Errorf("%s recorded %d clicks on %s, of %d sent and %d in doubt", s.Toolkit, got, a.button, a.clicks, a.doubtfulClicks)
		}
		for _, want := range a.entered {
			if !slices.ContainsFunc(events, func(e testdesk.Event) bool { return e.Control == want.Control && strings.Contains(e.Value, want.Value) }) {
				t.Errorf("%s never held %q in one piece in %s", s.Toolkit, want.Value, want.Control)
			}
		}
	}
}

// fillStore takes large snapshots until the first has been pushed out.
func fillStore(t *testing.T, client bridge.Client, form *testdesk.Form) {
	t.Helper()
	fields := []string{"Search", "Name", "Email", "Notes"}
	for _, field := range fields {
		form.Set(field, strings.Repeat("é", desktop.MaxValueLength))
	}
	first := mustLook(t, &client, args{"window_id": form.ID})
	form.Set(fields[0], "")
	for n := 0; ; n++ {
		client.Session = fmt.Sprint("filler ", n)
		form.Relabel("Status", client.Session)
		if _, err := look(t.Context(), &client, args{"since": first.SnapshotID, "fresh": true}); desktop.HasCode(err, desktop.SnapshotNotFound) {
			t.Logf("the store is full after %d snapshots", n)
			break
		}
	}
	for _, field := range fields {
		form.Set(field, "")
	}
}

func TestACrowdOfClients(t *testing.T) {
	desk := testdesk.New(t)
	client := connect(t, desk)
	c := &crowd{t: t, outcomes: map[string]int{}}
	for i, toolkit := range []testdesk.Toolkit{testdesk.GTK3, testdesk.GTK3, testdesk.Qt5, testdesk.GTK4}[:min(4, *clients)] {
		c.stages = append(c.stages, &stage{Form: desk.Form(toolkit)})
		c.stages[i].Move(150*i, 40+120*i)
	}
	for i := range *clients {
		a := &agent{crowd: c, client: client, random: random(i + 1), stage: c.stages[i%len(c.stages)], letter: string(rune('a' + i%26))}
		a.button = fmt.Sprintf("Own %02d", i)
		a.label, a.client.Session = a.button, a.button
		a.stage.Insert(a.button, "Nothing")
		c.agents, a.stage.agents = append(c.agents, a), append(a.stage.agents, a)
	}
	x := openDisplay(t)
	defer x.Close()
	others := x.clients()
	for _, s := range c.stages {
		mustLook(t, &client, args{"window_id": s.ID, "screenshot": true})
	}
	if *fill {
		fillStore(t, client, c.stages[0].Form)
	}
	r := random(0)
	c.run(r, 0, *calls/4)
	warm := x.measure(&client, others)
	c.run(r, *calls/4, *calls)
	for _, s := range c.stages {
		s.audit(t)
	}
	// What an action leaves open, it closes within a few seconds.
	const slack, mostResidentKB, storeKB = 8, 100_000, 24 << 10
	end := x.measure(&client, others)
	flat := func() bool {
		return end.Goroutines <= warm.Goroutines+slack && end.Descriptors <= warm.Descriptors+slack && end.XResources <= warm.XResources+slack
	}
	for limit := time.Now().Add(10 * time.Second); !flat() && time.Now().Before(limit); end = x.measure(&client, others) {
		time.Sleep(200 * time.Millisecond)
	}
	// Until the store is full, the heap grows with it.
	growthKB := cmp.Or(see.Count(!*fill)*storeKB, warm.HeapKB/4)
	if !flat() || end.HeapKB > warm.HeapKB+growthKB || end.ResidentKB > mostResidentKB || x.held() != "" {
		t.Errorf("the host is not at rest; held down: %q", x.held())
	}
	t.Logf("%d clients, %d calls, the slowest %v\nafter warm-up %+v\nat the end    %+v", *clients, *calls, c.slowest, warm, end)
	for _, outcome := range slices.Sorted(maps.Keys(c.outcomes)) {
		t.Logf("%6d %s", c.outcomes[outcome], outcome)
	}
	if c.outcomes["click ok"] == 0 || c.outcomes["set-value ok"] == 0 {
		t.Error("no action of one kind went through")
	}
}
