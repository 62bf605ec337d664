package standin

import (
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// Installed is an app that open can start, in /Applications.
type Installed struct {
	Name, BundleID string
	// Opens is the end of the file names, or the start of the URLs, that it opens.
	Opens string
}

func bundleOf(name string) string { return "/Applications/" + name + ".app" }

func executableOf(name string) string { return bundleOf(name) + "/Contents/MacOS/" + name }

func (d *Desk) appObject(app *App) any {
	if app == nil {
		return nil
	}
	return object{
		"$": "NSRunningApplication", "processIdentifier": app.PID, "localizedName": app.Name, "bundleIdentifier": app.BundleID,
		"activationPolicy": app.Background, "isActive": d.Front == app, "isHidden": app.Hidden,
	}
}

func (d *Desk) answerApps(name string, q question) (any, bool) {
	switch name {
	case "apps":
		d.runPrograms()
		list := []any{}
		for _, app := range d.Apps {
			list = append(list, d.appObject(app))
		}
		return list, true
	case "app":
		return d.appObject(d.appWith(whole(q[1]))), true
	case "front app":
		return d.appObject(d.Front), true
	case "tell":
		return d.request(d.appWith(whole(q[1])), as[string](q[2])), true
	case "process":
		if app := d.appWith(whole(q[1])); app != nil {
			return []any{app.Start, executableOf(app.Name)}, true
		} else if whole(q[1]) == responsiblePID {
			return []any{1, executableOf("Terminal")}, true
		}
	case "url":
		if link, err := url.Parse(as[string](q[1])); err == nil {
			// Finder's references to files resolve to paths.
			return object{"$": "NSURL", "text": q[1], "path": strings.Replace(link.Path, "/.file/id=", "/Users/Shared/file ", 1)}, true
		}
	case "installed", "bundle":
		return d.installed(name, q), true
	default:
		return nil, false
	}
	return nil, true
}

func (d *Desk) installed(name string, q question) any {
	wanted := as[string](q[len(q)-1])
	for _, app := range d.Installed {
		switch {
		case name == "bundle" && wanted == bundleOf(app.Name):
			return object{"$": "NSBundle", "bundleIdentifier": app.BundleID, "executablePath": executableOf(app.Name)}
		case q[1] == "id" && wanted == app.BundleID, q[1] == "name" && strings.EqualFold(wanted, app.Name),
			q[1] == "opens" && (strings.HasSuffix(wanted, app.Opens) || strings.HasPrefix(wanted, app.Opens)):
			return object{"$": "NSURL", "path": bundleOf(app.Name)}
		}
	}
	return nil
}

// request carries out what an app was asked to do.
func (d *Desk) request(app *App, what string) bool {
	if app == nil || slices.Contains(app.Refuses, what) {
		return false
	}
	d.changed = true
	switch what {
	case "hide", "unhide":
		app.Hidden = what == "hide"
	case "terminate", "forceTerminate":
		d.Record(what, app.Name, "")
		d.Quit(app)
	default:
		d.Activate(app)
	}
	return true
}

const responsiblePID = 4_999_999

func (d *Desk) answerSystem(name string, q question) (any, bool) {
	switch name {
	case "session":
		if d.NoSession {
			return nil, true
		}
		return object{"CGSSessionScreenIsLocked": d.Locked}, true
	case "granted", "prompt":
		if name == "prompt" {
			d.Record("prompt", "", as[string](q[1]))
		}
		return !d.denies(desktop.Permission(as[string](q[1]))), true
	case "responsible":
		return responsiblePID, true
	case "class":
		class := as[string](q[1])
		framework := map[string]string{"NS": "AppKit", "SC": "ScreenCaptureKit", "VN": "Vision"}[class[:2]]
		if slices.Contains([]string{"NSError", "NSURL", "NSBundle"}, class) {
			framework = "Foundation"
		}
		return slices.Contains(d.Loaded, framework) && !slices.Contains(d.Missing, class), true
	case "pasteboard":
		return d.pasteboard(), true
	case "clear":
		d.Pasteboard = nil
		d.Copies++
		return d.Copies, true
	case "write":
		d.write(as[[]any](q[1]))
		return true, true
	default:
		return nil, false
	}
}

func (d *Desk) pasteboard() object {
	items := []any{}
	for _, formats := range d.Pasteboard {
		types, data := []any{}, []any{}
		for _, format := range formats {
			types, data = append(types, format.Type), append(data, dataObject(format.Data))
		}
		items = append(items, object{"$": "NSPasteboardItem", "types": types, "data": data, "read": true})
	}
	board := object{"$": "NSPasteboard", "changeCount": d.Copies, "pasteboardItems": items}
	if d.PasteboardDenied {
		board["accessBehavior"] = 3
	}
	return board
}

func (d *Desk) write(items []any) {
	for _, item := range items {
		var formats []desktop.ClipFormat
		for i, kind := range as[[]any](as[object](item)["types"]) {
			data, err := hex.DecodeString(as[string](as[object](as[[]any](as[object](item)["data"])[i])["$hex"]))
			must(err)
			formats = append(formats, desktop.ClipFormat{Type: as[string](kind), Data: data})
		}
		d.Pasteboard = append(d.Pasteboard, formats)
	}
}

// installPrograms writes an open and an osascript that note how they were run.
// They fail when an argument is /missing.
func (d *Desk) installPrograms() error {
	const script = `#!/bin/sh
for argument; do [ "$argument" != /missing ] || { echo "/missing does not exist" >&2; exit 1; }; done
{ printf '%s\0' "${0##*/}" "$@"; cat; } > "$0.$$" && mv "$0.$$" "$0.$$.run"
`
	for _, name := range []string{"open", "osascript"} {
		if err := os.WriteFile(filepath.Join(d.programs, name), []byte(script), 0o700); err != nil { //nolint:gosec // It is a program.
			return fmt.Errorf("install the stand-in's programs: %w", err)
		}
	}
	return nil
}

// runPrograms gives effect to the programs that have run. Each is recorded with
// its name as Kind, its input as Control and its arguments, joined by |, as Value.
func (d *Desk) runPrograms() {
	notes, _ := filepath.Glob(filepath.Join(d.programs, "*.run"))
	for _, note := range notes {
		content, err := os.ReadFile(note)
		must(err)
		must(os.Remove(note))
		parts := strings.Split(string(content), "\x00")
		args := parts[1 : len(parts)-1]
		d.Record(parts[0], parts[len(parts)-1], strings.Join(args, "|"))
		for _, installed := range d.Installed {
			if parts[0] == "open" && args[1] == bundleOf(installed.Name) {
				d.launch(installed, args)
			}
		}
	}
}

func (d *Desk) launch(installed Installed, args []string) {
	app := d.App(installed.Name)
	if app == nil || slices.Contains(args, "-n") {
		app = d.Start(installed.Name, installed.BundleID)
		d.Open(app, "Untitled", desktop.Rect{X: 200, Y: 150, Width: 400, Height: 300},
			Field("Document", desktop.Rect{Y: 30, Width: 400, Height: 270}).Set("AXRole", "AXTextArea").Set("AXFocused", true))
	}
	if !slices.Contains(args, "-g") {
		d.Activate(app)
	}
	d.index()
}
