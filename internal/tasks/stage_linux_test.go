package tasks_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

const (
	// grace is how long an app has to finish what a script's last call began.
	grace = 10 * time.Second
	// startTitle is the title of the browser's first tab.
	startTitle = "Start page"
)

// meter stands in for the binary, and records each call and its reply.
const meter = `deskhand() {
	status=0
	"$BINARY" "$@" >"$RECORD/reply" 2>&1 || status=$?
	echo >>"$RECORD/calls"
	echo "\$ deskhand $*" >>"$RECORD/transcript"
	tee -a "$RECORD/replies" "$RECORD/transcript" <"$RECORD/reply"
	return $status
}
`

// stage is the desk that all tasks share.
type stage struct {
	desk *testdesk.Desk
	// resident is the slow app that stays open for the tasks of one family.
	resident *testdesk.App
	family   string
}

func newStage(t *testing.T) *stage {
	t.Helper()
	// With lasting settings, one run of Mousepad would shape the next.
	s := &stage{desk: testdesk.New(t).With("GSETTINGS_BACKEND=memory", "BINARY="+testdesk.Binary(t))}
	s.install("Notes", "/usr/bin/python3", filepath.Join(testdesk.ModuleDir(), "internal/tasks/testdata/notes.py"))
	s.desk.WriteFile(".config/mimeapps.list", "[Default Applications]\nx-scheme-handler/http=chromium.desktop\n")
	s.desk.Deskhand("daemon", "start").OK()
	return s
}

// install adds an app to the desk's menu, in place of any with that name.
func (s *stage) install(name string, argv ...string) {
	s.desk.WriteFile(".local/share/applications/"+strings.ToLower(name)+".desktop",
		fmt.Sprintf("[Desktop Entry]\nType=Application\nName=%s\nStartupWMClass=%[1]s\nExec=\"%s\" %%U\n", name, strings.Join(argv, `" "`)))
}

// prepare has the app running that the first word of a task's name calls for,
// as the one that `deskhand open` hands its documents to.
func (s *stage) prepare(k task) {
	family, _, _ := strings.Cut(k.name, "-")
	if family == s.family {
		return
	}
	s.dismissResident()
	switch s.family = family; family {
	case "web":
		s.resident = s.desk.Chromium(s.desk.Serve("<title>"+startTitle+"</title>"), startTitle)
		s.install("Chromium", s.resident.Argv[:len(s.resident.Argv)-1]...)
	case "calc":
		// The window of an untitled sheet would be taken over by the first document.
		s.resident = s.desk.Calc(s.desk.WriteFile("start.slk", "ID;P\nC;Y1;X1;K1\nE\n"))
		s.install("LibreOffice-Calc", s.resident.Argv[:len(s.resident.Argv)-1]...)
	}
}

func (s *stage) dismissResident() {
	if s.resident != nil {
		s.resident.Kill()
	}
	s.resident, s.family = nil, ""
}

func (s *stage) run(t *testing.T, k task, total *cost) {
	t.Helper()
	desk, record := s.desk.For(t), t.TempDir()
	dir, err := os.MkdirTemp(desk.Home, "job")
	if err != nil {
		t.Fatal(err)
	}
	// A file dialog that lists the home folder must not grow with each run.
	defer os.RemoveAll(dir) //nolint:errcheck // It goes with the desk at the latest.
	for name, content := range k.given {
		desk.WriteFile(filepath.Join(filepath.Base(dir), name), string(content))
	}
	site := httptest.NewServer(siteOf(dir))
	defer site.Close()
	defer site.CloseClientConnections()

	script := desk.With("RECORD="+record, "SITE="+site.URL, "DESKHAND_SESSION="+filepath.Base(dir)).Command("sh", "-ec", meter+k.script)
	script.Dir = dir
	started := time.Now()
	result := desk.Run(script)
	recorded := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(record, name))
		return string(content)
	}
	total.add(cost{calls: len(recorded("calls")), bytes: len(recorded("replies")), time: time.Since(started)})

	if result.Exit != 0 {
		err = fmt.Errorf("the script exited with %d\n%s", result.Exit, result.Stderr)
	} else {
		soon(func() bool { err = k.unmet(desk, dir); return err == nil })
	}
	if err != nil {
		t.Errorf("%v\n%s\nthe windows are:\n%s", err, recorded("transcript"), desk.Output("wmctrl", "-l"))
	} else if *transcript {
		fmt.Printf("# %s\n%s\n", k.name, recorded("transcript"))
	}
}

// siteOf serves a task's files, and appends the body of each POST to "posted".
func siteOf(dir string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		earlier, _ := os.ReadFile(filepath.Join(dir, "posted"))
		if err := os.WriteFile(filepath.Join(dir, "posted"), slices.Concat(earlier, body, []byte("\n")), 0o600); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_, _ = io.WriteString(w, "<!doctype html><title>Received</title><h1>Thank you</h1>")
	})
	return mux
}

// clear closes what a run has left open. After a failure the resident goes too,
// since its state is unknown.
func (s *stage) clear(failed bool) {
	if failed {
		s.dismissResident()
	}
	var keep []desktop.WindowID
	if s.resident != nil {
		keep = append(keep, s.resident.ID)
	}
	for _, id := range s.desk.Stacking() {
		if !slices.Contains(keep, id) {
			s.close(id)
		}
	}
	if !soon(func() bool { return slices.Equal(s.desk.Stacking(), keep) }) && s.resident != nil {
		s.clear(true)
	}
	for s.family == "web" && !strings.HasPrefix(s.resident.Title(), startTitle) {
		title := s.resident.Title()
		s.resident.Activate()
		s.desk.Xdotool("key", "ctrl+w")
		s.desk.Eventually("the tab to close", func() bool { return s.resident.Title() != title })
	}
}

// close ends a window's app or, if that is the resident, asks for the window to go.
func (s *stage) close(id desktop.WindowID) {
	window := fmt.Sprint(id)
	pid, err := strconv.Atoi(strings.TrimSpace(s.desk.Run(s.desk.Command("xdotool", "getwindowpid", window)).Text))
	switch {
	case err != nil:
		// It has gone with another window of its app.
	case s.resident != nil && pid == s.resident.PID:
		s.desk.Run(s.desk.Command("wmctrl", "-i", "-c", window))
	default:
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

// soon reports whether done holds within the grace period.
func soon(done func() bool) bool {
	for deadline := time.Now().Add(grace); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
