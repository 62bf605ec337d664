package profiles_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/profiles"
)

var (
	linux = &desktop.Platform{OS: "linux", Mod: desktop.Control}
	macOS = &desktop.Platform{OS: "macos", Mod: desktop.Command}
)

func load(t *testing.T, platform *desktop.Platform, own string) (*profiles.Book, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "profiles")
	if own != "" {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "mine.toml"), []byte(own), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return profiles.Load(dir, platform)
}

func keys(t *testing.T, platform *desktop.Platform, own, app, alias string) string {
	t.Helper()
	book, err := load(t, platform, own)
	if err != nil {
		t.Fatal(err)
	}
	shortcuts, err := book.Shortcuts(desktop.App{Name: "Some name", BundleID: app})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range shortcuts {
		if s.Alias == alias {
			list := fmt.Sprint(s.Chords)
			return list[1 : len(list)-1]
		}
	}
	return ""
}

func TestBuiltInShortcuts(t *testing.T) {
	for _, test := range []struct {
		platform         *desktop.Platform
		app, alias, want string
	}{
		{linux, "chromium", "address", "ctrl+l"},
		{macOS, "com.google.Chrome", "address", "cmd+l"},
		{macOS, "com.apple.Safari", "back", "cmd+["},
		{macOS, "com.apple.finder", "goto_folder", "shift+cmd+g"},
		{linux, "code", "open_folder", "ctrl+k ctrl+o"},
		{macOS, "com.microsoft.VSCode", "open_folder", ""},
		{linux, "unheard-of", "save", "ctrl+s"},
		{linux, "unheard-of", "new_tab", ""},
		{linux, "org.gnome.Nautilus", "save", ""},
		{linux, "gnome-terminal-server", "paste", "ctrl+shift+v"},
		{linux, "gnome-terminal-server", "save", ""},
		{macOS, "com.apple.Terminal", "paste", "cmd+v"},
		{linux, "xterm", "copy", ""},
	} {
		if got := keys(t, test.platform, "", test.app, test.alias); got != test.want {
			t.Errorf("%s in %s on %s is %q, want %q", test.alias, test.app, test.platform.OS, got, test.want)
		}
	}
}

func TestTheUsersProfileWinsHoweverItIsSaved(t *testing.T) {
	const plain = "# café\nversion = 1\napps = [\"Chromium\"]\n[shortcuts]\nAddress = \"f6\"\nreload = \"\"\n"
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, own := range []string{plain, crlf, "\ufeff" + plain, little, big} {
		for alias, want := range map[string]string{"address": "f6", "reload": "", "new_tab": "ctrl+t"} {
			if got := keys(t, linux, own, "chromium", alias); got != want {
				t.Errorf("%s is %q, want %q, with %q", alias, got, want, own)
			}
		}
	}
}

func TestABrokenProfileNamesFileLineAndCause(t *testing.T) {
	const head = "version = 1\napps = [\"x\"]\n"
	for own, want := range map[string]string{
		head + "[shortcuts]\nsave = \"ctrl+nokey\"":  `line 4: "ctrl+nokey" is not a chord`,
		head + "[macos]\nsave = \"hyper+s\"":         `line 4: "hyper" is not a modifier`,
		head + "[shortcuts]\nsave = ctrl+s":          "line 4",
		head + "[shortcuts]\nsave = [\"ctrl+s\"]":    "line 4",
		head + "[shortcuts]\na = \"a\"\na = \"b\"":   "line 5",
		head + "[shortcuts]\nsave.now = \"ctrl+s\"":  "line 4",
		head + "[windows]\n":                         `line 3: unknown key "windows"`,
		"apps = [\"x\"]\nversion = 2\nnovelty = 1\n": `line 2: the format version is "2"`,
		"apps = [\"x\"]\n":                           "line 1: it must start with version = 1",
		"version = 1\n":                              "line 1: it must name its apps",
		"version = 1\napps = [\"[\"]":                `line 2: "[" is not`,
	} {
		_, err := load(t, linux, own)
		if !desktop.HasCode(err, desktop.InvalidArgument) || !strings.Contains(err.Error(), "mine.toml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", own, err, want)
		}
	}
}
