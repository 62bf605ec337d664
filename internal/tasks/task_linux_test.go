package tasks_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/deskhand/deskhand/internal/testdesk"
)

// task is one job: a script, the files that it starts with, and its end state.
type task struct {
	name, script string
	given, want  map[string][]byte
	// check is a shell script that must succeed at the end.
	check string
}

func loadTasks(t *testing.T, pattern *regexp.Regexp) []task {
	t.Helper()
	paths, err := filepath.Glob("testdata/tasks/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var tasks []task
	for _, path := range paths {
		if name := strings.TrimSuffix(filepath.Base(path), ".txtar"); pattern.MatchString(name) {
			tasks = append(tasks, loadTask(t, name, path))
		}
	}
	if len(tasks) == 0 {
		t.Fatalf("no task matches %q", pattern)
	}
	return tasks
}

func loadTask(t *testing.T, name, path string) task {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	loaded := task{name: name, script: string(archive.Comment), given: map[string][]byte{}, want: map[string][]byte{}}
	for _, file := range archive.Files {
		switch wanted, isWanted := strings.CutPrefix(file.Name, "want/"); {
		case isWanted:
			loaded.want[wanted] = file.Data
		case file.Name == "check":
			loaded.check = string(file.Data)
		default:
			loaded.given[file.Name] = file.Data
		}
	}
	if len(loaded.want) == 0 && loaded.check == "" {
		t.Fatalf("%s states no end state", name)
	}
	return loaded
}

// unmet says how the end state in dir falls short, if it does.
func (k task) unmet(desk *testdesk.Desk, dir string) error {
	for name, want := range k.want {
		got, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		// An archive cannot hold a file that lacks the last line break.
		if !bytes.Equal(bytes.TrimSuffix(got, []byte("\n")), bytes.TrimSuffix(want, []byte("\n"))) {
			return fmt.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	check := desk.Command("sh", "-exc", k.check)
	check.Dir = dir
	if result := desk.Run(check); result.Exit != 0 {
		return fmt.Errorf("the check failed:\n%s%s", result.Text, result.Stderr)
	}
	return nil
}
