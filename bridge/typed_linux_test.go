package bridge_test

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/manage"
	"github.com/deskhand/deskhand/see"
)

// exampleT stands in for the test that an example does not have.
type exampleT struct{ cleanups []func() }

func (*exampleT) Helper()                           {}
func (*exampleT) Failed() bool                      { return false }
func (*exampleT) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (*exampleT) Logf(format string, args ...any)   { log.Printf(format, args...) }
func (t *exampleT) Cleanup(f func())                { t.cleanups = append(t.cleanups, f) }

// onScratchDesktop puts this process on a new desktop, with deskhand on its PATH.
func onScratchDesktop() (leave func()) {
	t := &exampleT{}
	testdesk.New(t).With("PATH=" + filepath.Dir(testdesk.Binary(t)) + ":" + os.Getenv("PATH")).Enter()
	return func() {
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
	}
}

// sound takes an answer that must have succeeded, with a receipt and a text.
func sound[R any](answer bridge.Answer[R], err error) func(*testing.T) R {
	return func(t *testing.T) R {
		t.Helper()
		if err != nil || answer.Receipt == nil || answer.Text == "" {
			t.Fatalf("%v, with the receipt %v and the text %q", err, answer.Receipt, answer.Text)
		}
		if printable, ok := any(&answer.Result).(interface{ Text() string }); ok && printable.Text() == "" {
			t.Errorf("a decoded %T has no text", answer.Result)
		}
		return answer.Result
	}
}

func TestTypedMethodsOperateARealApp(t *testing.T) {
	desk := testdesk.New(t)
	form := desk.Form(testdesk.GTK3)
	desk.Enter()
	client, err := bridge.NewClient(testdesk.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	ctx, window := t.Context(), see.Target{WindowID: form.ID}
	on := act.Options{Target: window, Foreground: true}

	apps := sound(client.ListApps(ctx, see.AppsRequest{}))(t)
	windows := sound(client.ListWindows(ctx, see.AppTarget{PID: form.PID}))(t)
	menus := sound(client.ListMenus(ctx, see.MenusRequest{Target: window}))(t)
	state := sound(client.State(ctx, see.StateRequest{Target: window}))(t)
	if apps.Apps[0].PID != form.PID || windows.Windows[0].ID != form.ID || menus.Menus[0].Title != "File" || state.PID != form.PID {
		t.Errorf("the form is missing from %v, %v, %v or %v", apps, windows, menus, state)
	}
	found := sound(client.Find(ctx, see.FindRequest{Query: "Count", Role: "button", Target: window}))(t)
	button := found.Elements[slices.IndexFunc(found.Elements, func(e see.Element) bool { return e.Label == "Count" })]
	clicked := sound(client.Click(ctx, act.Click{On: button.ID.String()}))(t)
	if clicked.SnapshotID == nil || len(clicked.Changes) == 0 {
		t.Errorf("the click has no successor or no changes: %+v", clicked)
	}
	sound(client.See(ctx, see.Request{Target: window}))(t)
	sound(client.SetValue(ctx, act.SetValue{On: "Name", Value: new("Ada Byron"), Options: on}))(t)
	sound(client.SelectText(ctx, act.SelectText{On: "Name", Text: "Byron", Options: on}))(t)
	sound(client.Type(ctx, act.Type{On: "Name", Text: "Lovelace", Options: on}))(t)
	sound(client.Press(ctx, act.Press{On: "Search", Keys: []string{"x", "return"}, Options: on}))(t)
	sound(client.Action(ctx, act.Named{On: "Volume", Name: "increment", Options: on}))(t)
	sound(client.Scroll(ctx, act.Scroll{On: "Rows", Direction: "down", Options: on}))(t)
	sound(client.Drag(ctx, act.Drag{From: "Drag me", To: "Drop here", Options: on}))(t)
	sound(client.MenuClick(ctx, act.MenuClick{Path: "File > Export > PDF", Options: on}))(t)
	sound(client.Click(ctx, act.Click{On: "Open dialog", Options: on}))(t)
	sound(client.DialogClick(ctx, act.DialogClick{Button: "OK", Options: on}))(t)
	for _, event := range []testdesk.Event{
		{Kind: "click", Control: "Count"}, {Kind: "change", Control: "Name", Value: "Ada Lovelace"}, {Kind: "commit", Value: "x"},
		{Kind: "change", Control: "Volume"}, {Kind: "scroll"}, {Kind: "drop"}, {Kind: "menu", Value: "PDF"}, {Kind: "close", Value: "OK"},
	} {
		form.Await(event)
	}
	if verdict := sound(client.Verify(ctx, see.VerifyRequest{Text: "Count: 1", Target: window}))(t); verdict.Status != "satisfied" {
		t.Errorf("verify: %+v", verdict)
	}
	if page := sound(client.Text(ctx, see.TextRequest{Target: window}))(t); !strings.Contains(page.Content, "Ada Lovelace") {
		t.Errorf("text: %+v", page)
	}
	if _, err := client.See(ctx, see.Request{Target: window, Path: desk.Path("shot.png")}); !desktop.HasCode(err, desktop.InvalidArgument) {
		t.Errorf("a path, which nothing would write, gave %v", err)
	}

	editor := desk.Mousepad()
	sound(client.Quit(ctx, manage.Quit{Application: manage.Application{PID: editor.PID}}))(t)
	sound(client.CloseWindow(ctx, manage.Close{Window: manage.Window{Target: window}}))(t)
	if editor.Exists() || form.Exists() {
		t.Error("a window is still open")
	}
}
