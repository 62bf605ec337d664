package permissions

import (
	"fmt"
	"os"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// Report is the rules in force, and where each comes from.
type Report struct {
	File       string `json:"file"`
	FileExists bool   `json:"file_exists"`
	Paused     bool   `json:"paused"`
	Rules      []Rule `json:"rules"`
}

// Rule is one setting.
type Rule struct {
	Name string `json:"name"`
	// Value is a boolean, a list of strings, or a phrase for a default that is neither.
	Value any `json:"value"`
	// Source is "file", "default" or "built-in".
	Source string `json:"source"`
}

// Report describes the policy on a platform where "mod" means mod.
func (g *Guard) Report(mod desktop.Modifiers) (Report, error) {
	policy, err := g.Policy()
	if err != nil {
		return Report{}, err
	}
	allowed := Rule{"allow_apps", "any app that is not denied", "default"}
	if policy.AllowApps != nil {
		allowed = listRule(allowed.Name, *policy.AllowApps)
		allowed.Source = "file"
	}
	_, err = os.Stat(g.policyFile)
	return Report{File: g.policyFile, FileExists: err == nil, Paused: g.Paused(), Rules: []Rule{
		switchRule("read_only", policy.ReadOnly, false),
		switchRule("allow_foreground", policy.AllowForeground, true),
		switchRule("allow_scripts", policy.AllowScripts, "on the command line, not over MCP"),
		allowed,
		listRule("deny_apps", policy.DenyApps),
		listRule("blocked_shortcuts", policy.BlockedShortcuts),
		listRule("allowed_shortcuts", policy.AllowedShortcuts),
		{"denied_unless_allowed", sensitiveApps, "built-in"},
		{"shortcuts_to_confirm", dangerousChords(mod), "built-in"},
		{"controls_to_confirm", dangerousLabels, "built-in"},
	}}, nil
}

func switchRule(name string, setting *bool, fallback any) Rule {
	if setting == nil {
		return Rule{name, fallback, "default"}
	}
	return Rule{name, *setting, "file"}
}

func listRule[T fmt.Stringer](name string, items []T) Rule {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	if len(items) == 0 {
		return Rule{name, texts, "default"}
	}
	return Rule{name, texts, "file"}
}

// Text is one line to a rule.
func (r Report) Text() string {
	lines := []string{"policy file " + desktop.Quote(r.File)}
	if !r.FileExists {
		lines[0] += " does not exist, so the defaults apply"
	}
	if r.Paused {
		lines = append(lines, "paused: every action is refused until `deskhand resume`")
	}
	for _, rule := range r.Rules {
		value := fmt.Sprint(rule.Value)
		switch rule.Value.(type) {
		case []string, []any:
			value = fmt.Sprintf("%q", rule.Value)
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %s", rule.Name, rule.Source, value))
	}
	return strings.Join(lines, "\n")
}
