package conformance_test

import (
	"testing"

	"github.com/deskhand/deskhand/internal/conformance"
	"github.com/deskhand/deskhand/internal/linux"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestMain(m *testing.M) { testdesk.Main(m) }

func TestLinux(t *testing.T) {
	for _, toolkit := range []testdesk.Toolkit{testdesk.GTK3, testdesk.Qt5} {
		t.Run(string(toolkit), func(t *testing.T) {
			conformance.Run(t, func(t *testing.T) conformance.Subject {
				t.Helper()
				return openForm(t, toolkit)
			})
		})
	}
}

func openForm(t *testing.T, toolkit testdesk.Toolkit) conformance.Subject {
	t.Helper()
	desk := testdesk.Shared(t)
	desk.Enter()
	form, platform := desk.Form(toolkit), linux.Open()
	t.Cleanup(func() {
		if err := platform.Close(); err != nil {
			t.Error(err)
		}
	})
	return conformance.Subject{
		Platform: platform, Window: form.ID, PID: form.PID, Title: testdesk.FormTitle,
		Button: "Count", DisabledButton: "Disabled", Field: "Name", Password: "Password", Checkbox: "Agree",
		Menu: "File", MenuItem: "New", QuickField: form.Toolkit == testdesk.GTK3 || form.Toolkit == testdesk.Qt5,
		Events: func() (events []conformance.Event) {
			for _, e := range form.Events() {
				events = append(events, conformance.Event{Kind: e.Kind, Control: e.Control, Value: e.Value})
			}
			return events
		},
		Remove: form.Remove,
		Hang: func() func() {
			form.Freeze()
			return form.Thaw
		},
	}
}
