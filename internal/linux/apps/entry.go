package apps

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// keyFile is a desktop entry or a mimeapps.list: values by group and key.
type keyFile map[string]map[string]string

// readKeyFile gives nothing for a file that is missing, as the formats ask.
func readKeyFile(path string) keyFile {
	text, _ := os.ReadFile(path)
	file, group := keyFile{}, map[string]string{}
	unescape := strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			group = map[string]string{}
			file[strings.Trim(line, "[]")] = group
		} else if key, value, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(line, "#") {
			group[strings.TrimSpace(key)] = unescape.Replace(strings.TrimSpace(value))
		}
	}
	return file
}

func list(value string) []string {
	return strings.FieldsFunc(value, func(char rune) bool { return char == ';' })
}

// program is something that can be started: a desktop entry or an executable.
type program struct {
	// id is the desktop file ID without its ending.
	id, name string
	// entry is the desktop entry's main group, or nil.
	entry map[string]string
	// words is the command line, with an entry's field codes still in it.
	words []string
	// path is where the first word was found.
	path string
}

func (c *Control) readEntry(path, id string) (program, bool) {
	entry := readKeyFile(path)["Desktop Entry"]
	p := program{id: id, name: entry["Name"], entry: entry, words: splitExec(entry["Exec"])}
	if entry["Type"] != "Application" || entry["Hidden"] == "true" || len(p.words) == 0 || entry["TryExec"] != "" && c.lookPath(entry["TryExec"]) == "" {
		return p, false
	}
	p.path = c.lookPath(p.words[0])
	return p, p.path != ""
}

// splitExec splits a command line by the quoting rules of desktop entries.
func splitExec(line string) []string {
	var (
		words           []string
		word            strings.Builder
		quote           rune
		begun, escaping bool
	)
	for _, char := range line + " " {
		switch {
		case escaping:
			word.WriteRune(char)
			escaping = false
		case char == '\\' && quote != '\'':
			begun, escaping = true, true
		case quote != 0 && char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\''):
			begun, quote = true, char
		case quote == 0 && (char == ' ' || char == '\t'):
			if begun {
				words = append(words, word.String())
			}
			word.Reset()
			begun = false
		default:
			word.WriteRune(char)
			begun = true
		}
	}
	if quote != 0 {
		return nil
	}
	return words
}

// folders lists one kind of XDG base folder, the user's first.
func (c *Control) folders(kind, underHome, system string) []string {
	home := cmp.Or(c.getenv("XDG_"+kind+"_HOME"), filepath.Join(c.getenv("HOME"), underHome))
	all := append([]string{home}, filepath.SplitList(cmp.Or(c.getenv("XDG_"+kind+"_DIRS"), system))...)
	return slices.DeleteFunc(all, func(folder string) bool { return !filepath.IsAbs(folder) })
}

func (c *Control) entryFolders() []string {
	folders := c.folders("DATA", ".local/share", "/usr/local/share:/usr/share")
	for i := range folders {
		folders[i] = filepath.Join(folders[i], "applications")
	}
	return folders
}

// installed lists the usable desktop entries. The first file with an ID hides the rest.
func (c *Control) installed() []program {
	var programs []program
	seen := map[string]bool{}
	for _, folder := range c.entryFolders() {
		// A folder that cannot be read holds no entries.
		_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, _ error) error {
			id, isEntry := strings.CutSuffix(strings.ReplaceAll(path, "/", "-"), ".desktop")
			if isEntry && !seen[id] {
				seen[id] = true
				if p, ok := c.readEntry(filepath.Join(folder, path), id); ok {
					programs = append(programs, p)
				}
			}
			return nil
		})
	}
	return programs
}

// lookPath finds an executable in the desktop's PATH, or returns "".
func (c *Control) lookPath(name string) string {
	places := []string{name}
	if !strings.Contains(name, "/") {
		places = filepath.SplitList(c.getenv("PATH"))
		for i := range places {
			places[i] = filepath.Join(places[i], name)
		}
	}
	for _, path := range places {
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// named finds the program that a person means by name.
func (c *Control) named(name string) (program, error) {
	id, isEntry := strings.CutSuffix(name, ".desktop")
	if isEntry && filepath.IsAbs(name) {
		if p, ok := c.readEntry(name, filepath.Base(id)); ok {
			return p, nil
		}
	}
	installed := c.installed()
	command := []program{{id: filepath.Base(name), words: []string{name}, path: c.lookPath(name)}}
	for _, tier := range []struct {
		among   []program
		matches func(program) bool
	}{
		{installed, func(p program) bool { return strings.EqualFold(p.id, id) }},
		{installed, func(p program) bool { return p.listed() && strings.EqualFold(p.name, name) }},
		{command, func(p program) bool { return p.path != "" && !isEntry }},
		{installed, func(p program) bool {
			return p.listed() && (strings.EqualFold(filepath.Ext(p.id), "."+name) || strings.EqualFold(p.entry["StartupWMClass"], name))
		}},
		{installed, func(p program) bool {
			return p.listed() && strings.Contains(" "+strings.ToLower(p.name)+" ", " "+strings.ToLower(name)+" ")
		}},
	} {
		switch found := those(tier.among, tier.matches); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return program{}, desktop.Errorf(desktop.AmbiguousTarget, "several installed apps match %s", desktop.Quote(name)).
				WithHint("name one by its ID").WithCandidates(labels(found))
		}
	}
	near := those(installed, func(p program) bool {
		return p.listed() && strings.Contains(strings.ToLower(p.id+" "+p.name+" "+p.entry["GenericName"]), strings.ToLower(name))
	})
	return program{}, desktop.Errorf(desktop.AppNotFound, "no installed app is called %s", desktop.Quote(name)).
		WithHint("give an app's name or desktop entry ID, a command in PATH, or an absolute path").WithCandidates(labels(near))
}

// listed reports whether menus show the entry.
func (p program) listed() bool { return p.entry["NoDisplay"] != "true" }

func those(programs []program, match func(program) bool) []program {
	return slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return !match(p) })
}

func labels(programs []program) []string {
	var all []string
	for _, p := range programs {
		all = append(all, desktop.Plain(p.id)+" "+desktop.Quote(p.name))
	}
	return all
}
