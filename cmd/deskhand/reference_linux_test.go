package main

import (
	"flag"
	"os"
	"testing"

	"github.com/deskhand/deskhand/internal/cli"
)

var update = flag.Bool("update", false, "write docs/commands.md afresh")

// Linux has every command, so the page is made there.
func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	want := cli.Reference(program().Commands)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Error("docs/commands.md has drifted from the catalogue; run: go test ./cmd/deskhand -run Reference -update")
	}
}
