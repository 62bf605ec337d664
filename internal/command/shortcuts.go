package command

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/userdirs"
	"github.com/deskhand/deskhand/profiles"
	"github.com/deskhand/deskhand/see"
)

// loadProfiles reads the user's files anew, so that an edit counts at once.
func (c *Call) loadProfiles() (*profiles.Book, error) {
	config, err := userdirs.Config()
	if err != nil {
		return nil, err
	}
	return profiles.Load(filepath.Join(config, "profiles"), c.Platform)
}

// defineProfiled declares an action whose keys depend on the app.
func defineProfiled[A any, P gated[A], R Result](spec Spec, perform func(*act.Actor, context.Context, string, A, *profiles.Book) (R, error), prepare ...func(*Caller, *A) error) *Command {
	spec.Kind, spec.NeedsSnapshot, spec.Destructive = Acts, true, true
	return Define(spec, func(ctx context.Context, call *Call, args A) (none R, err error) {
		book, err := call.loadProfiles()
		if err != nil {
			return none, err
		}
		opts := P(&args).Shared()
		opts.Foreground = opts.Foreground || call.Foreground
		return perform(call.Actor, ctx, call.Session, args, book)
	}, prepare...)
}

func quickCommand() *Command {
	return defineProfiled(Spec{
		Name:    "quick",
		Aliases: []string{"q"},
		Summary: "Press the app's own shortcut for a task",
		Details: "`deskhand quick list` shows an app's aliases. Profiles in the configuration folder add more.",
		Example: "deskhand quick address --app Firefox --foreground\ndeskhand q save --snapshot latest --foreground",
	}, (*act.Actor).Quick)
}

func pasteCommand() *Command {
	return defineProfiled(Spec{
		Name:    "paste",
		Summary: "Paste text, data or else the clipboard, which is left as it was",
		Details: "Plain text goes straight into a field that takes it. Anything else borrows the clipboard until the app has read it.",
		Example: "deskhand paste \"long text\" --on e12\ndeskhand paste --file-path chart.png --app Writer --foreground",
	}, (*act.Actor).Paste, func(_ *Caller, p *act.Paste) error { return loadPayload(&p.Payload) })
}

type aliasInfo struct {
	Alias  string `json:"alias"`
	Keys   string `json:"keys"`
	Source string `json:"source"`
	// Fallback marks keys that most apps use, and that no profile of this app vouches for.
	Fallback bool `json:"is_fallback,omitempty"`
}

type aliasList struct {
	App       string      `json:"app"`
	BundleID  string      `json:"bundle_id"`
	Shortcuts []aliasInfo `json:"shortcuts"`
}

func (l aliasList) Text() string {
	lines := []string{fmt.Sprintf("%s (%s): %d aliases", desktop.Plain(l.App), desktop.Plain(l.BundleID), len(l.Shortcuts))}
	for _, s := range l.Shortcuts {
		line := desktop.Plain(s.Alias + " " + s.Keys)
		if s.Fallback {
			line += " (fall-back)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func quickListCommand() *Command {
	return Define(Spec{
		Name:    "quick list",
		Summary: "List an app's shortcut aliases",
		Details: "With no target it lists those of the front app. An app that is not running is matched by the name given.",
		Example: "deskhand quick list\ndeskhand quick list --app firefox",
		MCP:     InList,
	}, func(ctx context.Context, call *Call, target see.AppTarget) (aliasList, error) {
		book, err := call.loadProfiles()
		if err != nil {
			return aliasList{}, err
		}
		w, _, err := call.Observer().Resolve(ctx, see.Target{AppTarget: target}, see.Loosely)
		if desktop.HasCode(err, desktop.AppNotFound) && target.App != "" && !strings.Contains(target.App, ":") {
			w.App, err = desktop.App{Name: target.App, BundleID: target.App}, nil
		}
		if err != nil {
			return aliasList{}, err
		}
		shortcuts, err := book.Shortcuts(w.App)
		if err != nil {
			return aliasList{}, err
		}
		list := aliasList{w.App.Name, w.App.BundleID, make([]aliasInfo, len(shortcuts))}
		for i, s := range shortcuts {
			keys := make([]string, len(s.Chords))
			for j, chord := range s.Chords {
				keys[j] = chord.String()
			}
			list.Shortcuts[i] = aliasInfo{s.Alias, strings.Join(keys, " "), s.Source, s.Fallback}
		}
		return list, nil
	})
}
