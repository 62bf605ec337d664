package main

import (
	"slices"
	"testing"

	"github.com/deskhand/deskhand/internal/command"
)

func TestTheToursTimeEveryCommandThatAnAgentCanRunHere(t *testing.T) {
	// These need macOS, or a notification daemon.
	timed := []string{"dock list", "dock launch", "dock right-click", "menubar list", "menubar click", "script", "notify"}
	for _, route := range tours() {
		for _, at := range route.stops {
			if command.All().Lookup(at.command) == nil {
				t.Errorf("there is no command %q", at.command)
			} else if !at.unlisted {
				timed = append(timed, at.command)
			}
		}
	}
	for _, cmd := range command.All() {
		if cmd.OnMCP() && !slices.Contains(timed, cmd.Name) {
			t.Errorf("no tour times %s", cmd.Name)
		}
	}
}
