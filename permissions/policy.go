// Package permissions says what the user's policy allows.
//
// The policy is a guard rail for an agent that works through Deskhand. It is no
// sandbox for one that has a shell.
package permissions

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/tomlfile"
)

// Policy is the content of policy.toml. What the file leaves out is nil.
type Policy struct {
	ReadOnly *bool `toml:"read_only"`
	// AllowApps, if given, are the only apps. Naming one exactly also lifts its
	// built-in denial.
	AllowApps *[]AppPattern `toml:"allow_apps"`
	DenyApps  []AppPattern  `toml:"deny_apps"`
	// BlockedShortcuts are never sent; AllowedShortcuts need no --confirm.
	BlockedShortcuts []Shortcut `toml:"blocked_shortcuts"`
	AllowedShortcuts []Shortcut `toml:"allowed_shortcuts"`
	AllowForeground  *bool      `toml:"allow_foreground"`
	// AllowScripts left out allows scripts on the command line, but not on MCP.
	AllowScripts *bool `toml:"allow_scripts"`
}

var policyKeys = []string{"read_only", "allow_apps", "deny_apps", "blocked_shortcuts", "allowed_shortcuts", "allow_foreground", "allow_scripts"}

func parsePolicy(text []byte) (*Policy, error) {
	if err := checkShape(text); err != nil {
		return nil, err
	}
	var policy Policy
	return &policy, tomlfile.Decode(text, &policy, strings.Join(policyKeys, ", "))
}

// checkShape refuses what the decoder would take on trust: a key in another
// case, which could overrule the real one, and a table in place of a string.
// Bad syntax is the decoder's to report.
func checkShape(text []byte) error {
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		setting := parser.Expression()
		keys := setting.Key()
		keys.Next()
		key, line := string(keys.Node().Data), parser.Shape(keys.Node().Raw).Start.Line
		if !slices.Contains(policyKeys, key) {
			return fmt.Errorf("line %d: unknown key %s (the keys are %s)", line, desktop.Quote(key), strings.Join(policyKeys, ", "))
		}
		if setting.Kind != unstable.KeyValue || keys.Next() || !fits(key, setting.Value()) {
			return fmt.Errorf("line %d: %s must be %s", line, key, shapeOf(key))
		}
	}
	return nil
}

const (
	switchShape = "true or false, without quotes"
	listShape   = `a list of strings, such as ["one", "two"]`
)

func shapeOf(key string) string {
	if strings.HasSuffix(key, "_apps") || strings.HasSuffix(key, "_shortcuts") {
		return listShape
	}
	return switchShape
}

func fits(key string, value *unstable.Node) bool {
	if shapeOf(key) == switchShape {
		return value.Kind == unstable.Bool
	}
	for items := value.Children(); items.Next(); {
		if items.Node().Kind != unstable.String {
			return false
		}
	}
	return value.Kind == unstable.Array
}

// AppPattern is an app's name, bundle ID or program, in any case. A * stands
// for any run of characters.
type AppPattern struct{ text string }

// UnmarshalText reads a pattern.
func (p *AppPattern) UnmarshalText(text []byte) error {
	if p.text = fold(string(text)); p.text == "" {
		return errors.New("an app's name is empty")
	}
	return nil
}

func (p AppPattern) String() string { return p.text }

func fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}

func namesOf(app desktop.App) []string {
	names := []string{fold(app.Name), fold(app.BundleID)}
	if app.Executable != "" {
		names = append(names, fold(app.Executable), fold(path.Base(app.Executable)))
	}
	return names
}

func (p AppPattern) matches(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return wildcard(p.text, name) })
}

// wildcard differs from [path.Match] in that brackets and slashes, which the
// names of apps contain, are ordinary characters.
func wildcard(pattern, name string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, head)
	if !ok || !starred {
		return ok && name == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(name, part)
		}
		if _, name, ok = strings.Cut(name, part); !ok {
			return false
		}
		pattern = rest
	}
}

// Shortcut is a chord as the policy spells it, which may be with "mod".
type Shortcut struct{ text string }

// UnmarshalText reads a chord.
func (s *Shortcut) UnmarshalText(text []byte) error {
	s.text = strings.ToLower(strings.TrimSpace(string(text)))
	_, err := desktop.ParseChord(s.text, 0)
	return err
}

func (s Shortcut) String() string { return s.text }

// is ignores Fn, which changes nothing about what a shortcut does.
func (s Shortcut) is(chord desktop.Chord, mod desktop.Modifiers) bool {
	own, err := desktop.ParseChord(s.text, mod)
	return err == nil && own.Key == chord.Key && own.Modifiers&^desktop.Fn == chord.Modifiers&^desktop.Fn
}

// denial says why app is off limits, or is empty.
func (p *Policy) denial(app desktop.App) string {
	names := namesOf(app)
	matches := func(pattern AppPattern) bool { return pattern.matches(names) }
	if slices.ContainsFunc(p.DenyApps, matches) {
		return "it is in deny_apps"
	}
	if p.AllowApps != nil {
		if slices.ContainsFunc(*p.AllowApps, func(pattern AppPattern) bool { return slices.Contains(names, pattern.text) }) {
			return ""
		}
		if !slices.ContainsFunc(*p.AllowApps, matches) {
			return "it is not in allow_apps"
		}
	}
	if slices.ContainsFunc(sensitiveApps, func(text string) bool { return matches(AppPattern{text}) }) {
		return "it handles passwords or permissions, and allow_apps does not name it"
	}
	return ""
}
