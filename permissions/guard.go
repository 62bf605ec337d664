package permissions

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/tomlfile"
	"github.com/deskhand/deskhand/internal/userdirs"
	"github.com/deskhand/deskhand/receipts"
)

// Guard applies the policy file as it is at the moment of each question. While
// the file cannot be read, every answer is no.
type Guard struct {
	policyFile, pauseFile string
	// lost says why the two paths are unknown.
	lost error

	mu     sync.Mutex
	source []byte
	parsed *Policy
	// denials holds the verdicts on apps, since each call asks for every app's.
	denials map[question]string
}

type question struct {
	policy                     *Policy
	name, bundleID, executable string
}

var noPolicy = &Policy{}

// NewGuard is the guard of the user's policy. It reads nothing yet.
func NewGuard() *Guard {
	config, configErr := userdirs.Config()
	state, stateErr := userdirs.State()
	return &Guard{
		policyFile: filepath.Join(config, "policy.toml"),
		pauseFile:  filepath.Join(state, "paused"),
		lost:       errors.Join(configErr, stateErr),
	}
}

// Policy is what the file says now. No file is an empty policy.
func (g *Guard) Policy() (*Policy, error) {
	if g.lost != nil {
		return nil, g.lost
	}
	policy, err := g.read()
	if err != nil {
		return nil, desktop.Errorf(desktop.PolicyDenied, "the policy %s cannot be read: %w", desktop.Quote(g.policyFile), err).
			WithHint("ask the user to mend that file; no app can be read or operated until then")
	}
	return policy, nil
}

func (g *Guard) read() (*Policy, error) {
	// A link that leads nowhere is a broken policy, not an absent one.
	if _, err := os.Lstat(g.policyFile); errors.Is(err, fs.ErrNotExist) {
		return noPolicy, nil
	}
	source, err := tomlfile.Read(g.policyFile)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.parsed == nil || !bytes.Equal(source, g.source) {
		parsed, err := parsePolicy(source)
		if err != nil {
			return nil, err
		}
		g.source, g.parsed = source, parsed
	}
	return g.parsed, nil
}

func (g *Guard) deny(format string, args ...any) error {
	return desktop.Errorf(desktop.PolicyDenied, format, args...).
		WithHint("only the user can change that, in %s; `deskhand policy show` prints the rules", desktop.Quote(g.policyFile))
}

// Admit says whether app may be read, captured and operated.
func (g *Guard) Admit(app desktop.App) error {
	policy, err := g.Policy()
	if err != nil {
		return err
	}
	return g.admitApp(policy, app)
}

func (g *Guard) admitApp(policy *Policy, app desktop.App) error {
	if why := g.denial(policy, app); why != "" {
		return g.deny("the policy denies %s: %s", desktop.Quote(app.Name), why)
	}
	return nil
}

func (g *Guard) denial(policy *Policy, app desktop.App) string {
	const most = 256
	g.mu.Lock()
	defer g.mu.Unlock()
	asked := question{policy, app.Name, app.BundleID, app.Executable}
	why, known := g.denials[asked]
	if !known {
		if len(g.denials)%most == 0 {
			g.denials = map[question]string{}
		}
		why = policy.denial(app)
		g.denials[asked] = why
	}
	return why
}

// AdmitAction says whether any action may start, or any script.
func (g *Guard) AdmitAction(script bool) error {
	policy, err := g.Policy()
	if err != nil {
		return err
	}
	return g.admitAction(policy, script)
}

func (g *Guard) admitAction(policy *Policy, script bool) error {
	switch {
	case is(policy.ReadOnly, true):
		return g.deny("the policy is read_only")
	case script && is(policy.AllowScripts, false):
		return g.deny("the policy does not allow scripts")
	case g.Paused():
		return pausedError(desktop.PolicyDenied)
	}
	return nil
}

// OffersScripts reports whether the policy enables scripts for MCP clients.
func (g *Guard) OffersScripts() bool {
	policy, err := g.Policy()
	return err == nil && is(policy.AllowScripts, true)
}

// AdmitForeground says whether an action may take the focus or the pointer.
func (g *Guard) AdmitForeground() error {
	policy, err := g.Policy()
	if err == nil && is(policy.AllowForeground, false) {
		return g.deny("the policy does not allow taking the focus or the pointer")
	}
	return err
}

// AdmitIntent says whether an action may be sent now. It answers
// [desktop.ConfirmationRequired] only when nothing else stands in the way.
func (g *Guard) AdmitIntent(intent receipts.Intent, mod desktop.Modifiers) error {
	policy, err := g.Policy()
	if err == nil {
		err = g.admitAction(policy, false)
	}
	// The clipboard and workspaces belong to no app.
	if err == nil && intent.Window != (desktop.Window{}) {
		err = g.admitApp(policy, intent.Window.App)
	}
	if err != nil {
		return err
	}
	var dangers []string
	if label := dangerousControl(intent); label != "" {
		dangers = append(dangers, desktop.Quote(label))
	}
	for _, chord := range intent.Chords {
		same := func(shortcut Shortcut) bool { return shortcut.is(chord, mod) }
		if slices.ContainsFunc(policy.BlockedShortcuts, same) {
			return g.deny("the policy blocks the shortcut %s", chord)
		}
		dangerous := slices.ContainsFunc(dangerousChords(mod), func(text string) bool { return same(Shortcut{text}) })
		if dangerous && !slices.ContainsFunc(policy.AllowedShortcuts, same) && !slices.Contains(dangers, chord.String()) {
			dangers = append(dangers, chord.String())
		}
	}
	if len(dangers) == 0 {
		return nil
	}
	return desktop.Errorf(desktop.ConfirmationRequired, "%s in %s can end the session or destroy work",
		strings.Join(dangers, " and "), desktop.Quote(intent.Window.App.Name)).
		WithHint("ask the user; if they agree, run it again with --confirm")
}

func is(setting *bool, value bool) bool { return setting != nil && *setting == value }
