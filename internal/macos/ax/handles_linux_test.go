package ax_test

import (
	"slices"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/ax"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestMain(m *testing.M) { standin.Main(m) }

func TestHandlesOutliveSnapshotsAndAreBounded(t *testing.T) {
	mac := standin.New(t)
	form, page, now := mac.Window("Form"), mac.Window("Page"), time.Now()
	frameworks := native.Open(mac.System.Load)
	client := ax.New(frameworks)
	defer func() {
		if err := frameworks.Close(client.Release); err != nil {
			t.Error(err)
		}
	}()
	expect := func(err error, code desktop.Code) {
		t.Helper()
		if (err != nil || code != "") && !desktop.HasCode(err, code) {
			t.Fatalf("got %v, want %q", err, code)
		}
	}
	read := func(w desktop.Window) ([]*desktop.Node, error) {
		tree, err := client.ReadTree(t.Context(), w, desktop.ReadOptions{})
		if err != nil {
			return nil, err
		}
		return slices.Collect(tree.Root.All()), nil
	}
	look := func(n *desktop.Node) error {
		_, err := client.ReadElement(t.Context(), form, n.Handle)
		return err
	}

	old, err := read(form)
	expect(err, "")
	client.Limit(len(old), func() time.Time { return now })

	// A full table gives up nothing that a snapshot may hold.
	now = now.Add(11 * time.Minute)
	_, err = read(page)
	expect(err, desktop.LimitExceeded)
	expect(look(old[1]), "")

	now = now.Add(5 * time.Minute)
	_, err = read(page)
	expect(err, "")
	expect(look(old[1]), "")
	expect(look(old[2]), desktop.ElementNotFound)

	// An app that has quit makes room at once, and no handle comes back.
	mac.Change(func(d *standin.Desk) { d.Quit(d.App("Browser")) })
	fresh, err := read(form)
	expect(err, "")
	if fresh[1].Handle != old[1].Handle || slices.ContainsFunc(fresh, func(n *desktop.Node) bool { return n.Handle == old[2].Handle }) {
		t.Errorf("the handles went from %s, %s to %s, %s", old[1].Handle, old[2].Handle, fresh[1].Handle, fresh[2].Handle)
	}
}
