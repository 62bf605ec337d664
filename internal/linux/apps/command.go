package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// commandLines gives the arguments of each process to start: more than one if
// the program takes a single document and there are several.
func (p program) commandLines(options []string, documents []document) ([][]string, error) {
	var texts []string
	for _, d := range documents {
		texts = append(texts, d.text)
	}
	if p.entry == nil {
		return [][]string{slices.Concat(p.words, options, texts)}, nil
	}
	at := slices.IndexFunc(p.words, takesDocuments)
	if at < 1 {
		return [][]string{slices.Concat(p.expand(p.words, nil), options, texts)}, nil
	}
	slot := p.words[at]
	inScript := func(word string) bool { return takesDocuments(word) && strings.ContainsAny(word, " \t\n") }
	if len(texts) > 0 && slices.ContainsFunc(p.words, inScript) {
		return nil, desktop.Errorf(desktop.Unsupported, "the desktop entry %s puts file names into a script, where they could run as code", desktop.Quote(p.id)).
			WithHint("launch the program itself, by its path")
	}
	groups := [][]string{texts}
	if len(texts) > 1 && slot != "%F" && slot != "%U" {
		groups = slices.Collect(slices.Chunk(texts, 1))
	}
	// Options go ahead of the marks that introduce the documents.
	for at > 1 && slices.Contains([]string{"--", "@@", "@@u"}, p.words[at-1]) {
		at--
	}
	var lines [][]string
	for _, group := range groups {
		lines = append(lines, slices.Concat(p.expand(p.words[:at], nil), options, p.expand(p.words[at:], group)))
	}
	return lines, nil
}

func takesDocuments(word string) bool { return hasFieldCode(word, "fFuU") }

func hasFieldCode(word, letters string) bool {
	word = strings.ReplaceAll(word, "%%", "")
	return slices.ContainsFunc([]rune(letters), func(letter rune) bool { return strings.Contains(word, "%"+string(letter)) })
}

// expand fills in an entry's field codes.
func (p program) expand(words, documents []string) []string {
	var line []string
	for _, word := range words {
		fill := func(text string) string {
			return strings.NewReplacer("%%", "%", "%c", p.name, "%k", "", "%f", text, "%F", text, "%u", text, "%U", text).Replace(word)
		}
		switch {
		case takesDocuments(word) && (len(documents) > 0 || !strings.Contains(word, " ")):
			for _, text := range documents {
				line = append(line, fill(text))
			}
		case len(word) == 2 && hasFieldCode(word, "ikdDnNvm"):
			// The icon, the entry's own path and the deprecated codes are left out.
		default:
			line = append(line, fill(""))
		}
	}
	return line
}

// options are the flags that p needs in order to be driven.
func (p program) options(launch desktop.Launch) []string {
	var options []string
	if p.isChromium() {
		options = append(options, "--force-renderer-accessibility")
		if os.Geteuid() == 0 {
			options = append(options, "--no-sandbox") // It refuses to start as root otherwise.
		}
	}
	// These hand over to a running copy unless told not to.
	apart := map[string]string{"mousepad": "--disable-server", "featherpad": "--standalone", "gedit": "--standalone", "chromium": "--new-window", "firefox": "--new-window"}
	if flag, ok := apart[filepath.Base(p.path)]; ok && launch.NewInstance {
		options = append(options, flag)
	}
	return append(options, launch.Args...)
}

// isChromium recognises Chromium's kin and Electron apps by a file that they all
// ship, beside the program or where its wrapper script's package keeps it.
func (p program) isChromium() bool {
	target, name := filepath.Dir(p.executable()), filepath.Base(p.path)
	for _, folder := range []string{target, filepath.Dir(target), "/usr/lib/" + name, "/usr/share/" + name, "/opt/" + name, "/snap/" + name + "/current/usr/lib/chromium-browser"} {
		if _, err := os.Stat(filepath.Join(folder, "chrome_100_percent.pak")); err == nil {
			return !strings.Contains(name, "driver")
		}
	}
	return false
}

func (p program) executable() string {
	if target, err := filepath.EvalSymlinks(p.path); err == nil {
		return target
	}
	return p.path
}

// accessible is environ with every toolkit's accessibility switched on.
func accessible(environ []string) []string {
	environ = slices.DeleteFunc(slices.Clone(environ), func(setting string) bool {
		return strings.HasPrefix(setting, "NO_AT_BRIDGE=") || setting == "GTK_A11Y=none" || strings.HasPrefix(setting, "DESKTOP_STARTUP_ID=")
	})
	// GTK 2 has its accessibility in modules, which later versions pass over.
	modules := "GTK_MODULES="
	for _, setting := range environ {
		if strings.HasPrefix(setting, "GTK_MODULES=") {
			modules = setting + ":"
		}
	}
	// The last value of a name wins, so the user's choice of LibreOffice's toolkit stands.
	return slices.Concat([]string{"SAL_USE_VCLPLUGIN=gtk3"}, environ,
		[]string{"ACCESSIBILITY_ENABLED=1", "GNOME_ACCESSIBILITY=1", "QT_ACCESSIBILITY=1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", modules + "gail:atk-bridge"})
}
