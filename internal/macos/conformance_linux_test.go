package macos_test

import (
	"testing"

	"github.com/deskhand/deskhand/internal/conformance"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T) conformance.Subject {
		t.Helper()
		mac := standin.New(t)
		subject := conformance.Subject{
			Platform: mac.Platform, Title: "Form",
			Button: "Count", DisabledButton: "Disabled", Field: "Name", Password: "Password", Checkbox: "Agree",
			Menu: "File", MenuItem: "New",
			Events: func() (events []conformance.Event) {
				for _, event := range mac.Events() {
					events = append(events, conformance.Event(event))
				}
				return events
			},
			Remove: func(control string) { mac.Change(func(d *desk) { d.Find(control).Remove() }) },
			Hang: func() func() {
				mac.Look(func(d *desk) { d.App("Form").Hung = true })
				return func() { mac.Look(func(d *desk) { d.App("Form").Hung = false }) }
			},
		}
		mac.Look(func(d *desk) { subject.Window, subject.PID = d.Window("Form").ID, d.App("Form").PID })
		return subject
	})
}
