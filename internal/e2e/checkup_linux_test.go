package e2e_test

import (
	"bufio"
	"bytes"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestDemoSavesADocumentAndLeavesOnlyItsImage(t *testing.T) {
	me := testdesk.NewUser(t)
	out := me.Deskhand("demo").OK().Text
	for _, part := range []string{"$ deskhand type 'héllo 世界 🙂'", "$ deskhand menu click 'File > Save As'", "hello.txt\nhéllo 世界 🙂\n"} {
		if !strings.Contains(out, part) {
			t.Errorf("the transcript lacks %q:\n%s", part, out)
		}
	}
	image := filepath.Join(me.Home, "demo.png")
	first, _ := os.ReadFile(image)
	if _, err := png.Decode(bytes.NewReader(first)); err != nil {
		t.Fatal(err)
	}
	if got := me.Deskhand("demo", "--json").Decoded().OK().Field("data.image"); got != "demo.png" {
		t.Errorf("its own image was not replaced: it wrote %s", got)
	}

	first[len(first)/2]++
	if err := os.WriteFile(image, first, 0o600); err != nil {
		t.Fatal(err)
	}
	me.Deskhand("demo").OK()
	if now, _ := os.ReadFile(image); !bytes.Equal(now, first) {
		t.Error("an edited image was replaced")
	}
	me.ExpectNothingLeft("demo-2.png", "demo.png")
}

func TestDemoCleansUpWhenInterrupted(t *testing.T) {
	for _, step := range []string{"desktop start", "app launch", "dialog file"} {
		me := testdesk.NewUser(t)
		demo := me.Command(me.Program, "demo")
		demo.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		out, err := demo.StdoutPipe()
		if err != nil || demo.Start() != nil {
			t.Fatal("the demo did not start", err)
		}
		for lines := bufio.NewScanner(out); !strings.HasPrefix(lines.Text(), "$ deskhand "+step); {
			if !lines.Scan() {
				t.Fatalf("the demo ended before %s", step)
			}
		}
		// A terminal signals the whole group.
		if err := syscall.Kill(-demo.Process.Pid, syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, out)
		if err := demo.Wait(); demo.ProcessState.ExitCode() != 1 {
			t.Errorf("interrupted at %s, it ended with %v", step, err)
		}
		me.ExpectNothingLeft()
	}
}

// pathWithout is a PATH with every program but these.
func pathWithout(t *testing.T, programs ...string) string {
	t.Helper()
	dir := t.TempDir()
	all, _ := filepath.Glob("/usr/bin/*")
	for _, path := range all {
		if name := filepath.Base(path); !slices.Contains(programs, name) {
			if err := os.Symlink(path, filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return "PATH=" + dir
}

func TestDemoAndDoctorNameAMissingPackage(t *testing.T) {
	for program, name := range map[string]string{"mousepad": "mousepad", "Xvfb": "xvfb"} {
		me := testdesk.NewUser(t)
		me.Env = append(me.Env, pathWithout(t, program))
		if hint := me.Deskhand("demo", "--json").Decoded().Fails(desktop.Unsupported).Error.Hint; !strings.Contains(hint, "install "+name) {
			t.Errorf("without %s the hint is %q", program, hint)
		}
		me.ExpectNothingLeft()
	}
	report := testdesk.New(t).With(pathWithout(t, "tesseract", "openbox")).Deskhand("doctor").OK().Text
	if !regexp.MustCompile(`(?s)limited +private desktops.*install openbox.*limited +text recognition.*tesseract-ocr`).MatchString(report) {
		t.Error(report)
	}
}

func TestDoctorFailsWithoutADesktop(t *testing.T) {
	me := testdesk.NewUser(t)
	got := me.Deskhand("doctor", "--no-remote")
	if got.Exit != 1 || !regexp.MustCompile(`failed +windows .*DISPLAY.*\n +to mend: `).MatchString(got.Text) {
		t.Error(got)
	}
	me.ExpectNothingLeft()
}

func TestSelfTestLeavesThePersonsWorkAlone(t *testing.T) {
	for editor, hidden := range map[string]string{"mousepad": "", "featherpad": "mousepad"} {
		t.Run(editor, func(t *testing.T) {
			desk := testdesk.New(t)
			diary := desk.WriteFile("diary.txt", "dear diary")
			own := desk.Launch("diary.txt", editor, diary)
			title := own.Title()
			desk.Deskhand("daemon", "start").OK()
			desk.Deskhand("clipboard", "set", "a private clip").OK()

			report := desk.With(pathWithout(t, hidden)).Deskhand("doctor", "--self-test").OK().Text
			if !strings.HasSuffix(report, "\n24 ok\n") || !strings.Contains(report, editor+" opened") || strings.Contains(report, "diary") {
				t.Error(report)
			}
			content, _ := os.ReadFile(diary)
			clip := desk.Output("xclip", "-o", "-selection", "clipboard")
			if left := desk.Stacking(); len(left) != 1 || own.Title() != title || string(content) != "dear diary" || clip != "a private clip" {
				t.Errorf("it left the windows %v, the title %q, the file %q and the clipboard %q", left, own.Title(), content, clip)
			}
		})
	}
}

func TestSelfTestLeavesTheEditorsLastSessionAlone(t *testing.T) {
	desk := testdesk.New(t)
	session := "['1;;+file://" + desk.WriteFile("diary.txt", "dear diary") + "']"
	desk.Output("gsettings", "set", "org.xfce.mousepad.preferences.file", "session-restore", "always")
	desk.Output("gsettings", "set", "org.xfce.mousepad.state.application", "session", session)
	desk.Deskhand("doctor", "--self-test").OK()
	if now := desk.Output("gsettings", "get", "org.xfce.mousepad.state.application", "session"); now != session {
		t.Errorf("the session is now %s", now)
	}
}

func TestSelfTestReportOfAFailureIsFitToPublish(t *testing.T) {
	desk := testdesk.New(t)
	desk.WriteFile(".config/deskhand/policy.toml", "my_secret_app = true")
	got := desk.Deskhand("doctor", "--self-test")
	if got.Exit != 1 || !strings.Contains(got.Text, "not tried") || strings.Contains(got.Text, desk.Home) || strings.Contains(got.Text, "my_secret_app") {
		t.Error(got)
	}
}
