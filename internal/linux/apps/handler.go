package apps

import (
	"errors"
	"io"
	"math"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// document is something to open: a local path, or else a URL.
type document struct {
	text   string
	scheme string
}

// parseDocument accepts only what no program could take for an option.
func parseDocument(text string) (document, error) {
	if filepath.IsAbs(text) {
		return document{text: text}, nil
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme == "" {
		return document{}, desktop.Errorf(desktop.InvalidArgument, "%s is neither an absolute path nor a URL", desktop.Quote(text)).
			WithHint("give a path that starts with /, or a URL with its scheme")
	}
	if address.Scheme == "file" && address.Host == "" && filepath.IsAbs(address.Path) && address.Fragment == "" && address.RawQuery == "" {
		return document{text: address.Path}, nil
	}
	return document{text: text, scheme: address.Scheme}, nil
}

// types lists the media types that d can be opened as, best first.
func (d document) types() ([]string, error) {
	path := d.text
	if address, err := url.Parse(d.text); d.scheme == "file" && err == nil {
		path = address.Path
	} else if d.scheme != "" {
		return []string{"x-scheme-handler/" + d.scheme}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, desktop.Errorf(desktop.FileIO, "%s cannot be opened: %w", desktop.Quote(path), unwrapPath(err)).
			WithHint("check the path, or name the app that should create the file")
	}
	if info.IsDir() {
		return []string{"inode/directory"}, nil
	}
	byName, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	if !info.Mode().IsRegular() {
		return []string{byName}, nil // Reading a pipe or a device could wait for ever.
	}
	return slices.DeleteFunc([]string{byName, sniff(path)}, func(kind string) bool { return kind == "" }), nil
}

func unwrapPath(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}

func sniff(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // It was only read.
	start, _ := io.ReadAll(io.LimitReader(file, 512))
	kind, _, _ := strings.Cut(http.DetectContentType(start), ";")
	return kind
}

// handler finds the default app for every one of the documents.
func (c *Control) handler(documents []document) (program, error) {
	installed, choices := c.installed(), c.associations()
	var chosen program
	for i, d := range documents {
		types, err := d.types()
		if err != nil {
			return program{}, err
		}
		p, ok := defaultFor(types, installed, choices)
		if !ok {
			return program{}, desktop.Errorf(desktop.AppNotFound, "no installed app opens %s (%s)", desktop.Quote(d.text), strings.Join(types, ", ")).
				WithHint("name the app to open it with")
		}
		if i > 0 && p.id != chosen.id {
			return program{}, desktop.Errorf(desktop.AmbiguousTarget, "these documents open in different apps").
				WithHint("open them one at a time, or name the app").WithCandidates(labels([]program{chosen, p}))
		}
		chosen = p
	}
	return chosen, nil
}

// associations reads every mimeapps.list, the one that counts most first.
func (c *Control) associations() []keyFile {
	var files []keyFile
	for _, folder := range append(c.folders("CONFIG", ".config", "/etc/xdg"), c.entryFolders()...) {
		for _, session := range filepath.SplitList(strings.ToLower(c.getenv("XDG_CURRENT_DESKTOP"))) {
			files = append(files, readKeyFile(filepath.Join(folder, session+"-mimeapps.list")))
		}
		files = append(files, readKeyFile(filepath.Join(folder, "mimeapps.list")))
	}
	return files
}

func defaultFor(types []string, installed []program, choices []keyFile) (program, bool) {
	for _, kind := range types {
		listedIn := func(group string) (ids []string) {
			for _, file := range choices {
				ids = append(ids, list(file[group][kind])...)
			}
			return ids
		}
		for _, id := range append(listedIn("Default Applications"), listedIn("Added Associations")...) {
			if found := those(installed, func(p program) bool { return p.id+".desktop" == id }); len(found) > 0 {
				return found[0], true
			}
		}
		removed := listedIn("Removed Associations")
		able := those(installed, func(p program) bool {
			return slices.Contains(list(p.entry["MimeType"]), kind) && !slices.Contains(removed, p.id+".desktop")
		})
		if len(able) > 0 {
			// With nothing chosen, an app made for the type beats one that imports it among many.
			return slices.MinFunc(able, func(a, b program) int { return a.breadth() - b.breadth() }), true
		}
	}
	return program{}, false
}

// breadth counts the types that p opens. One that needs a terminal comes last.
func (p program) breadth() int {
	if p.entry["Terminal"] == "true" {
		return math.MaxInt16
	}
	return len(list(p.entry["MimeType"]))
}
