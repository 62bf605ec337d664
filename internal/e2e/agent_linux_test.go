package e2e_test

import (
	"slices"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// agent calls the binary about one window, as an agent would.
type agent struct {
	t      *testing.T
	desk   *testdesk.Desk
	window *testdesk.Window
}

// onForm is an agent at work on the fixture.
type onForm struct {
	agent
	*testdesk.Form
}

func openForm(t *testing.T, desk *testdesk.Desk, toolkit testdesk.Toolkit) onForm {
	t.Helper()
	return onFormOf(t, desk, desk.Form(toolkit))
}

func onFormOf(t *testing.T, desk *testdesk.Desk, form *testdesk.Form) onForm {
	t.Helper()
	a := onForm{agent{t, desk, form.Window}, form}
	a.seeUntil("Count")
	return a
}

// inEachToolkit runs a test on a new form in each toolkit.
func inEachToolkit(t *testing.T, test func(t *testing.T, a onForm), toolkits ...testdesk.Toolkit) {
	t.Helper()
	if len(toolkits) == 0 {
		toolkits = testdesk.Toolkits()
	}
	for _, toolkit := range toolkits {
		t.Run(string(toolkit), func(t *testing.T) { test(t, openForm(t, testdesk.Shared(t), toolkit)) })
	}
}

// step runs a part of a test with a clean log and a new snapshot.
func (a onForm) step(name string, test func(a onForm)) {
	a.t.Run(name, func(t *testing.T) {
		inner := onForm{agent{t, a.desk.For(t), a.window}, a.Form}
		inner.Forget()
		inner.see()
		test(inner)
	})
}

// observation is a reply of `see`.
type observation struct {
	see.Result
	t *testing.T
}

func (a agent) call(args ...string) *testdesk.Result {
	a.t.Helper()
	return a.desk.JSON(append(args, "--window-id", a.window.Arg())...)
}

func (a agent) see(flags ...string) observation {
	a.t.Helper()
	return observed(a.t, a.call(append([]string{"see"}, flags...)...))
}

func observed(t *testing.T, reply *testdesk.Result) observation {
	t.Helper()
	var decoded struct{ Data see.Result }
	reply.OK().Decode(&decoded)
	return observation{decoded.Data, t}
}

// seeUntil looks until an app that is still starting shows a label.
func (a agent) seeUntil(label string) observation {
	a.t.Helper()
	a.desk.Eventually(label+" to be in the tree", func() bool {
		reply := a.call("see")
		return reply.Success && observed(a.t, reply).has(label)
	})
	return a.see()
}

func (o observation) has(label string) bool {
	return slices.ContainsFunc(o.Elements, func(e see.Element) bool { return e.Label == label })
}

// element is the first with a label, a control if there is one.
func (o observation) element(label string) see.Element {
	o.t.Helper()
	return o.elementIn(label, "")
}

func (o observation) elementIn(label, context string) see.Element {
	o.t.Helper()
	for _, controlsOnly := range []bool{true, false} {
		for _, e := range o.Elements {
			if e.Label == label && (context == "" || e.Context == context) && (e.Role.IsControl() || !controlsOnly) {
				return e
			}
		}
	}
	o.t.Fatalf("no element is labelled %q in:\n%s", label, o.Text())
	return see.Element{}
}

func (o observation) id(label string) string {
	o.t.Helper()
	return o.element(label).ID.String()
}

// ends runs an action and checks its outcome.
func (a agent) ends(state receipts.State, args ...string) *testdesk.Result {
	a.t.Helper()
	reply := a.call(args...)
	if reply.Outcome.State != string(state) || reply.Success != state.Succeeded() || (reply.Exit == 0) != state.Succeeded() {
		a.t.Fatalf("want %s, got %s", state, reply)
	}
	return reply
}

func (a agent) confirms(args ...string) *testdesk.Result {
	a.t.Helper()
	return a.ends(receipts.ConfirmedChange, args...)
}

// sends runs an action whose effect the tree does not show.
func (a agent) sends(args ...string) *testdesk.Result {
	a.t.Helper()
	return a.call(args...).OK()
}

// refused checks that a reply is a refusal which is safe to retry.
func refused(t *testing.T, reply *testdesk.Result, code desktop.Code) {
	t.Helper()
	if reply.Fails(code); reply.Outcome.State != string(receipts.Refused) || reply.Field("outcome.retry_safe") != "true" || reply.Exit != 1 {
		t.Fatalf("want a refusal, got %s", reply)
	}
}

func (a onForm) recorded(kind, control, value string) {
	a.t.Helper()
	if want := (testdesk.Event{Kind: kind, Control: control, Value: value}); a.Count(want) == 0 && !slices.ContainsFunc(a.SettledEvents(), func(e testdesk.Event) bool {
		return e.Kind == kind && e.Control == control && (value == "" || e.Value == value)
	}) {
		a.t.Fatalf("the app did not record %+v, only %+v", want, a.Events())
	}
}

func (a onForm) recordedNothing() {
	a.t.Helper()
	if events := a.SettledEvents(); len(events) > 0 {
		a.t.Fatalf("the app recorded %+v", events)
	}
}

func (a onForm) holds(control, value string) {
	a.t.Helper()
	if got := a.Control(control).Value; got != value {
		a.t.Fatalf("%s holds %q, want %q", control, got, value)
	}
}

// keysOnWeb adds --foreground for Chromium, which takes text only by keys.
func (a onForm) keysOnWeb(args ...string) []string { return a.foregroundIn(args, testdesk.Web) }

// foregroundIn adds --foreground in the toolkits that have no quiet route, once
// it has been shown that they refuse without it.
func (a onForm) foregroundIn(args []string, toolkits ...testdesk.Toolkit) []string {
	a.t.Helper()
	if !slices.Contains(toolkits, a.Toolkit) {
		return args
	}
	refused(a.t, a.call(args...), desktop.ForegroundRequired)
	return append(args, "--foreground")
}
