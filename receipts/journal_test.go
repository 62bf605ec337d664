package receipts

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
)

func action(label string) Entry {
	return Entry{Receipt: NewReceipt("host"), Command: "click", Action: true, Label: label}
}

func add(t rapid.TB, journal *Journal, entries ...Entry) {
	t.Helper()
	for _, entry := range entries {
		if err := journal.Append(entry); err != nil {
			t.Error(err)
		}
	}
}

func labels(t rapid.TB, reader *Reader) []string {
	t.Helper()
	entries, err := reader.Next()
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, entry := range entries {
		found = append(found, entry.Label)
	}
	return found
}

func TestTornLineLosesNothingElse(t *testing.T) {
	t.Parallel()
	base := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		journal := &Journal{dir: filepath.Join(base, NewReceipt("").ID)}
		add(t, journal, action("before"), action("torn"))
		path := filepath.Join(journal.dir, actions.name)
		info, err := os.Stat(path)
		if err != nil || info.Mode().Perm() != 0o600 {
			t.Fatal(info, err)
		}
		if err := os.Truncate(path, info.Size()-rapid.Int64Range(2, 120).Draw(t, "lost")); err != nil {
			t.Fatal(err)
		}
		reader := journal.NewReader(false)
		got := labels(t, reader)
		add(t, journal, action("after"))
		if got = append(got, labels(t, reader)...); !slices.Equal(got, []string{"before", "after"}) {
			t.Fatalf("read %q", got)
		}
	})
}

func TestAJournalThatWasRemovedIsBegunAgain(t *testing.T) {
	t.Parallel()
	journal := &Journal{dir: filepath.Join(t.TempDir(), "journal")}
	add(t, journal, action("before"))
	if err := os.RemoveAll(journal.dir); err != nil {
		t.Fatal(err)
	}
	add(t, journal, action("after"))
	if got := labels(t, journal.NewReader(false)); !slices.Equal(got, []string{"after"}) {
		t.Fatalf("read %q", got)
	}
}

func TestWritersShareTheJournalAcrossARotation(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const writers, each = 6, 200
	// One and a half volumes in all.
	padding := strings.Repeat("x", int(actions.limit)*3/2/(writers*each))
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for i := range each {
				entry := action(strconv.Itoa(writer*each + i))
				entry.Session = padding
				add(t, &Journal{dir: dir}, entry)
			}
		})
	}
	done := make(chan struct{})
	go func() { group.Wait(); close(done) }()
	follower := (&Journal{dir: dir}).NewReader(false)
	var followed []string
	for writing := true; writing; {
		select {
		case <-done:
			writing = false
		default:
		}
		followed = append(followed, labels(t, follower)...)
	}
	count := len(followed)
	if slices.Sort(followed); count != writers*each || len(slices.Compact(followed)) != count {
		t.Errorf("followed %d entries, want each of %d once", count, writers*each)
	}
	if _, err := os.Stat(filepath.Join(dir, actions.name+olderSuffix)); err != nil {
		t.Error(err)
	}
}

func TestPollingIsBoundedAndKeepsActionsAndMarks(t *testing.T) {
	t.Parallel()
	journal := &Journal{dir: t.TempDir()}
	marked := func(key string, pixels uint64) Entry {
		return Entry{Receipt: NewReceipt(""), Captures: []CaptureMark{{Key: key, Pixels: pixels}}}
	}
	add(t, journal, action("kept"), marked("w<1>", 1), marked("w<1>", 1<<63), marked("w<1>0", 3), Entry{Label: "w<1>", Captures: []CaptureMark{{}}})
	for range 500 {
		add(t, journal, Entry{Receipt: NewReceipt(""), Session: strings.Repeat("x", 10_000)})
	}
	if got := labels(t, journal.NewReader(false)); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("the actions are %q", got)
	}
	if kept := len(labels(t, journal.NewReader(true))); kept < 100 || kept > 220 {
		t.Errorf("%d entries of 10 kB are kept", kept)
	}
	if mark, ok := journal.LastCapture("w<1>"); !ok || mark.Pixels != 1<<63 {
		t.Errorf("the last mark is %+v", mark)
	}
	if _, ok := journal.LastCapture("w<2>"); ok {
		t.Error("found a mark that was never made")
	}
}

func TestSentence(t *testing.T) {
	t.Parallel()
	mousepad := desktop.Window{App: desktop.App{Name: "Mousepad"}}
	keys := []desktop.Chord{{Key: "p"}, {Modifiers: desktop.Alt, Key: "w"}, {Key: "space"}, {Key: "return"}}
	for _, test := range []struct {
		intent Intent
		state  State
		want   string
	}{
		{Intent{Verb: "click", Window: mousepad, Role: "button", Label: "Save"}, ConfirmedChange, `clicked button "Save" in Mousepad: confirmed`},
		{Intent{Verb: "click", Window: mousepad, Label: "a\n\x1b"}, "", `click "a\n\x1b" in Mousepad: outcome unknown`},
		{Intent{Verb: "press", Chords: keys}, DispatchedUnverified, `pressed return 3 characters: sent, not verified`},
		{Intent{Verb: "menu click", MenuPath: []string{"File", "Quit"}}, Refused, `menu click "File > Quit": refused`},
		{Intent{Verb: "app quit", Window: desktop.Window{App: desktop.App{Name: "X: refused"}}}, ConfirmedChange, `app quit in "X: refused": confirmed`},
	} {
		entry := Entry{Command: test.intent.Verb, Action: true, State: test.state}
		if entry.Describe(test.intent); entry.Sentence() != test.want {
			t.Errorf("got %s, want %s", entry.Sentence(), test.want)
		}
	}
}
