// Package profiles knows which keys do what in which app. A profile is a TOML
// file; some are built in, and the user's own come before those.
package profiles

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/tomlfile"
)

//go:embed builtin/*.toml
var builtinFiles embed.FS

const (
	formatVersion = "1"
	mostFiles     = 1000
	// everyApp is the pattern of a profile of fall-backs.
	everyApp = "*"
)

// profile is one file.
type profile struct {
	Version version   `toml:"version"`
	Apps    []pattern `toml:"apps"`
	// Fallbacks is false for an app in which the usual keys mean something else.
	Fallbacks *bool             `toml:"fallbacks"`
	Shortcuts map[string]chords `toml:"shortcuts"`
	Linux     map[string]chords `toml:"linux"`
	MacOS     map[string]chords `toml:"macos"`

	source string
}

const profileKeys = "version, apps, fallbacks, shortcuts, linux, macos"

type version struct{ given bool }

func (v *version) UnmarshalText(text []byte) error {
	if v.given = string(text) == formatVersion; !v.given {
		// Only an error of this type gets the line of a number.
		return unstable.NewParserError(text, "the format version is %s, and this Deskhand reads version %s", desktop.Quote(string(text)), formatVersion)
	}
	return nil
}

// pattern is an app's name, bundle ID or program, in any case, with wildcards.
type pattern struct{ text string }

func (p *pattern) UnmarshalText(text []byte) error {
	p.text = strings.ToLower(strings.TrimSpace(string(text)))
	if _, err := path.Match(p.text, ""); err != nil || p.text == "" {
		return fmt.Errorf("%s is not an app's name or pattern", desktop.Quote(string(text)))
	}
	return nil
}

func (p pattern) matches(app desktop.App) bool {
	return p.text != everyApp && slices.ContainsFunc([]string{app.Name, app.BundleID, path.Base(app.Executable)}, func(name string) bool {
		matched, _ := path.Match(p.text, strings.ToLower(name))
		return matched
	})
}

// chords is what to press, in order. None takes an alias away.
type chords struct{ words []string }

func (c *chords) UnmarshalText(text []byte) error {
	c.words = strings.Fields(string(text))
	_, err := c.parse(0)
	return err
}

func (c chords) parse(mod desktop.Modifiers) ([]desktop.Chord, error) {
	parsed := make([]desktop.Chord, len(c.words))
	for i, word := range c.words {
		var err error
		if parsed[i], err = desktop.ParseChord(word, mod); err != nil {
			return nil, err
		}
	}
	return parsed, nil
}

func parse(source string, data []byte) (*profile, error) {
	p := &profile{source: source}
	switch err := tomlfile.Decode(data, p, profileKeys); {
	case err != nil:
		return nil, err
	case !p.Version.given:
		return nil, errors.New("line 1: it must start with version = " + formatVersion)
	case len(p.Apps) == 0:
		return nil, errors.New(`line 1: it must name its apps, as in apps = ["mousepad"], above the first table`)
	}
	return p, nil
}

var builtin = sync.OnceValues(func() ([]*profile, error) {
	entries, err := builtinFiles.ReadDir("builtin")
	if err != nil {
		return nil, err
	}
	return parseAll("builtin", entries, builtinFiles.ReadFile)
})

func parseAll(dir string, entries []fs.DirEntry, read func(string) ([]byte, error)) ([]*profile, error) {
	var all []*profile
	for _, entry := range entries {
		// Editors keep their locks and copies under hidden names.
		if !strings.EqualFold(filepath.Ext(entry.Name()), ".toml") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		source := filepath.Join(dir, entry.Name())
		data, err := read(source)
		var p *profile
		if err == nil {
			p, err = parse(source, data)
		}
		if err != nil {
			return nil, unreadable(source, err)
		}
		all = append(all, p)
	}
	return all, nil
}

func unreadable(source string, err error) error {
	return desktop.Errorf(desktop.InvalidArgument, "the profile %s cannot be read: %s", desktop.Quote(source), err.Error()).
		WithHint("mend or remove it; until then, send the keys with `deskhand press`")
}

// Book is every profile, as it applies on one platform.
type Book struct {
	os  string
	mod desktop.Modifiers
	// profiles run from the weakest to the strongest.
	profiles []*profile
}

// Load reads the built-in profiles and those in dir, which need not exist.
func Load(dir string, platform *desktop.Platform) (*Book, error) {
	shipped, err := builtin()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, unreadable(dir, err)
	case len(entries) > mostFiles:
		return nil, unreadable(dir, fmt.Errorf("the folder holds over %d files", mostFiles))
	}
	own, err := parseAll(dir, entries, tomlfile.Read)
	if err != nil {
		return nil, err
	}
	return &Book{platform.OS, platform.Mod, slices.Concat(shipped, own)}, nil
}

// Shortcut is what an alias presses.
type Shortcut struct {
	Alias  string
	Chords []desktop.Chord
	// Source is the file that says so.
	Source string
	// Fallback says that no profile of the app has it, and that it is what most apps use.
	Fallback bool
}

// FoldAlias is the form in which aliases are compared.
func FoldAlias(alias string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(alias)))
}

// Shortcuts lists what can be asked of an app, sorted by alias.
func (b *Book) Shortcuts(app desktop.App) ([]Shortcut, error) {
	var general, own []*profile
	fallbacks := true
	for _, p := range b.profiles {
		if slices.ContainsFunc(p.Apps, func(name pattern) bool { return name.matches(app) }) {
			if own = append(own, p); p.Fallbacks != nil {
				fallbacks = *p.Fallbacks
			}
		} else if slices.Contains(p.Apps, pattern{everyApp}) {
			general = append(general, p)
		}
	}
	if !fallbacks {
		general = nil
	}
	found := map[string]Shortcut{}
	for i, p := range slices.Concat(general, own) {
		for _, table := range []map[string]chords{p.Shortcuts, map[string]map[string]chords{"linux": p.Linux, "macos": p.MacOS}[b.os]} {
			for _, alias := range slices.Sorted(maps.Keys(table)) {
				keys, err := table[alias].parse(b.mod)
				if err != nil {
					return nil, unreadable(p.source, fmt.Errorf("%s: %w", desktop.Quote(alias), err))
				}
				found[FoldAlias(alias)] = Shortcut{FoldAlias(alias), keys, p.source, i < len(general)}
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, s Shortcut) bool { return len(s.Chords) == 0 })
	return slices.SortedFunc(maps.Values(found), func(a, b Shortcut) int { return strings.Compare(a.Alias, b.Alias) }), nil
}
