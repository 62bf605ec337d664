package permissions

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

func guardOf(t *testing.T, policy string) *Guard {
	t.Helper()
	dir := t.TempDir()
	guard := &Guard{policyFile: filepath.Join(dir, "policy.toml"), pauseFile: filepath.Join(dir, "paused")}
	if err := os.WriteFile(guard.policyFile, []byte(policy), 0o600); err != nil {
		t.Fatal(err)
	}
	return guard
}

func TestApps(t *testing.T) {
	t.Parallel()
	vault := desktop.App{Name: "KeePassXC", BundleID: "org.keepassxc.KeePassXC"}
	mail := desktop.App{Name: "Mail [work]", BundleID: "com.apple.mail", Executable: "/usr/bin/mailer"}
	for _, test := range []struct {
		policy  string
		app     desktop.App
		allowed bool
	}{
		{``, mail, true},
		{``, vault, false},
		{``, desktop.App{Name: "Authenticate", Executable: "/usr/lib/polkit-gnome-authentication-agent-1"}, false},
		{``, desktop.App{Name: "Systemeinstellungen", BundleID: "com.apple.systempreferences"}, false},
		{`deny_apps = ["x"]`, vault, false},
		{`deny_apps = [" MAIL  [work] "]`, mail, false},
		{`deny_apps = ["com.apple.*"]`, mail, false},
		{`deny_apps = ["mailer"]`, mail, false},
		{`deny_apps = ["/usr/*"]`, mail, false},
		{`deny_apps = ["mai"]`, mail, true},
		{`deny_apps = ["Café"]`, desktop.App{Name: "Cafe\u0301"}, false},
		{`allow_apps = []`, mail, false},
		{`allow_apps = ["Notes"]`, mail, false},
		{`allow_apps = ["Notes"]`, desktop.App{}, false},
		{`allow_apps = ["*"]`, vault, false},
		{`allow_apps = ["*", "keepassxc"]`, vault, true},
		{`allow_apps = ["*", "keepassxc"]`, mail, true},
		{"allow_apps = ['mailer']\ndeny_apps = ['mailer']", mail, false},
	} {
		if err := guardOf(t, test.policy).Admit(test.app); (err == nil) != test.allowed {
			t.Errorf("under %q, %q got %v", test.policy, test.app.Name, err)
		}
	}
}

func TestIntents(t *testing.T) {
	t.Parallel()
	press := func(label, text string) receipts.Intent {
		chord, err := desktop.ParseChord(text, 0)
		if err != nil {
			t.Fatal(err)
		}
		return receipts.Intent{Label: label, Chords: []desktop.Chord{{Key: "f2"}, chord}}
	}
	const linux, mac, confirm = desktop.Control, desktop.Command, desktop.ConfirmationRequired
	guard := guardOf(t, "blocked_shortcuts = ['Mod+W']\nallowed_shortcuts = ['super+l', 'mod+w']")
	for _, test := range []struct {
		intent receipts.Intent
		mod    desktop.Modifiers
		want   desktop.Code
	}{
		{press("", "ctrl+w"), linux, desktop.PolicyDenied},
		{press("Shut Down", "fn+ctrl+w"), linux, desktop.PolicyDenied},
		{press("", "ctrl+w"), mac, ""},
		{press("", "cmd+w"), mac, desktop.PolicyDenied},
		{press("", "shift+command+Q"), mac, confirm},
		{press("", "ctrl+alt+backspace"), linux, confirm},
		{press("", "super+l"), linux, ""},
		{press("Shut Down", "enter"), mac, confirm},
		{press("Shut Down", "tab"), mac, ""},
		{receipts.Intent{MenuPath: []string{"Apple", "Log Out Ada…"}}, mac, confirm},
		{receipts.Intent{MenuPath: []string{"File", "E_mpty Trash..."}}, linux, confirm},
		{receipts.Intent{Label: "ÉTEINDRE"}, linux, confirm},
		{receipts.Intent{Label: "Restart numbering"}, linux, ""},
		{receipts.Intent{Label: "Sleep", Role: desktop.RoleTextField}, linux, ""},
		{receipts.Intent{Label: "Shut Down", Verb: "move"}, linux, ""},
		{receipts.Intent{Label: "Shut Down", Window: desktop.Window{App: desktop.App{Name: "Bitwarden"}}}, linux, desktop.PolicyDenied},
	} {
		var got desktop.Code
		if err := guard.AdmitIntent(test.intent, test.mod); err != nil {
			got = desktop.AsError(err).Code
		}
		if got != test.want {
			t.Errorf("%+v got %q, want %q", test.intent, got, test.want)
		}
	}
}

func TestBuiltInChordsParse(t *testing.T) {
	t.Parallel()
	for _, text := range append(dangerousChords(desktop.Command), dangerousChords(desktop.Control)...) {
		if _, err := desktop.ParseChord(text, 0); err != nil {
			t.Error(err)
		}
	}
}

func wantClosed(t *testing.T, guard *Guard, cause string) {
	t.Helper()
	for _, err := range []error{guard.Admit(desktop.App{Name: "Notes"}), guard.AdmitAction(false), guard.AdmitForeground(), guard.AdmitIntent(receipts.Intent{}, 0)} {
		if !desktop.HasCode(err, desktop.PolicyDenied) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a denial that says %q", err, cause)
		}
	}
	if guard.OffersScripts() {
		t.Error("scripts are offered")
	}
}

func TestABrokenPolicyNeverFallsOpen(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		`readonly = true`, `[policy]`, `read_only = "yes"`, `read_only = True`, `deny_apps = "Mail"`, `deny_apps = [Mail]`, `deny_apps = [""]`,
		`deny_apps = [“Mail”]`, "deny_apps = ['Caf\xe9']", `blocked_shortcuts = ["ctrl-q"]`, `allow_scripts = false`, `deny_apps = [{}]`,
		`ALLOW_SCRIPTS = true`, `[deny_apps]`, `[[deny_apps]]`, `deny_apps.x = ["a"]`, `deny_apps = [1]`, `= 1`,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			wantClosed(t, guardOf(t, "allow_scripts = true\n"+line+"\n"), "line 2")
		})
	}
	// A second byte order mark must not get a key past the check of its case.
	wantClosed(t, guardOf(t, "\ufeff\ufeffALLOW_SCRIPTS = true\n"), "line 1")
	guard := guardOf(t, "")
	if err := errors.Join(os.Remove(guard.policyFile), os.Symlink("nowhere", guard.policyFile)); err != nil {
		t.Fatal(err)
	}
	wantClosed(t, guard, "no such file")
	wantClosed(t, &Guard{policyFile: t.TempDir()}, "regular file")
}

func TestAnyEditorsFileReadsTheSame(t *testing.T) {
	t.Parallel()
	const plain = "# Mine\ndeny_apps = [\n  \"Café\",\n]"
	saved := []string{plain, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", " \r\n")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		if err != nil {
			t.Fatal(err)
		}
		saved = append(saved, text)
	}
	for _, text := range saved {
		if guard := guardOf(t, text); guard.Admit(desktop.App{Name: "Café"}) == nil || guard.Admit(desktop.App{Name: "Notes"}) != nil {
			t.Errorf("%q was misread", text)
		}
	}
}

func TestWildcardAgreesWithRegexp(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pattern, name := rapid.StringMatching(`[ab*]{0,6}`).Draw(t, "pattern"), rapid.StringMatching(`[ab]{0,6}`).Draw(t, "name")
		if want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(name); wildcard(pattern, name) != want {
			t.Fatalf("want %v", want)
		}
	})
}
