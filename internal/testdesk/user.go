package testdesk

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/deskhand/deskhand/internal/linux/private"
)

// User is a newcomer at a shell, with an empty home folder and no display.
type User struct {
	// Home is also the working folder.
	Home string
	// Program is the deskhand to run, by default [Binary].
	Program string
	Env     []string

	// desk is only used to run programs and to wait.
	desk *Desk
	// dir holds the home, runtime and temporary folders.
	dir      string
	desktops string
	// others are the desktops from before this user.
	others []string
}

// NewUser makes a user whose processes end with the test.
func NewUser(t T) *User {
	t.Helper()
	desk := &Desk{t: t}
	s, err := processScratch()
	desk.check(err)
	dir, err := os.MkdirTemp(s.dir, "u")
	desk.check(err)
	u := &User{Home: filepath.Join(dir, "home"), Program: Binary(t), desk: desk, dir: dir, desktops: filepath.Join(s.dir, "d")}
	u.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", private.FolderVariable + "=" + u.desktops}
	for variable, name := range map[string]string{"HOME": "home", "XDG_RUNTIME_DIR": "run", "TMPDIR": "tmp"} {
		desk.check(os.Mkdir(filepath.Join(dir, name), 0o700))
		u.Env = append(u.Env, variable+"="+filepath.Join(dir, name))
	}
	u.others = u.ownDesktops()
	t.Cleanup(func() {
		for _, name := range u.ownDesktops() {
			_ = private.Stop(context.Background(), name)
		}
		for _, pid := range u.processes() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return u
}

// Command prepares a program for the user to run.
func (u *User) Command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = u.Env, u.Home, time.Second
	return cmd
}

// Run runs a program to its end.
func (u *User) Run(argv ...string) *Result {
	u.desk.t.Helper()
	return u.desk.Run(u.Command(argv...))
}

// Deskhand runs Program.
func (u *User) Deskhand(args ...string) *Result {
	u.desk.t.Helper()
	return u.Run(append([]string{u.Program}, args...)...)
}

// ExpectNothingLeft fails the test if the user has a process, a desktop, or a
// file other than Deskhand's journal, a cache and those named in the home folder.
func (u *User) ExpectNothingLeft(files ...string) {
	t := u.desk.t
	t.Helper()
	var left []string
	u.desk.check(filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, u.Home+"/")
		switch {
		case err != nil:
			return err
		case name == ".local/state/deskhand", name == ".cache":
			return filepath.SkipDir
		case !entry.IsDir(), filepath.Dir(path) == filepath.Join(u.dir, "tmp"):
			left = append(left, name)
		}
		return nil
	}))
	if desktops := u.ownDesktops(); !slices.Equal(left, files) || len(desktops) > 0 {
		t.Fatalf("left behind the desktops %q and the files %q; want only the files %q", desktops, left, files)
	}
	// A host answers its last request just before it exits.
	for deadline := time.Now().Add(5 * time.Second); len(u.processes()) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("left behind the processes %v", u.processes())
		}
	}
}

func (u *User) ownDesktops() (names []string) {
	entries, _ := os.ReadDir(u.desktops)
	for _, entry := range entries {
		if !slices.Contains(u.others, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// processes are known by the home folder that they inherited.
func (u *User) processes() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); slices.Contains(strings.Split(string(env), "\x00"), "HOME="+u.Home) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}
