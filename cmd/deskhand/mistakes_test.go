package main

import (
	"bytes"
	"strings"
	"testing"
)

func output(t *testing.T, words ...string) (exit int, text string) {
	t.Helper()
	var out bytes.Buffer
	deskhand := program()
	deskhand.Stdout, deskhand.Stderr = &out, &out
	return deskhand.Run(t.Context(), words), out.String()
}

func TestEveryHelpHasAnExample(t *testing.T) {
	commands := program().Commands
	topics := append(commands.Groups(), "", "completion")
	for _, cmd := range commands {
		topics = append(topics, cmd.Name)
	}
	for _, topic := range topics {
		if exit, text := output(t, append(strings.Fields(topic), "--help")...); exit != 0 || !strings.Contains(text, "Example:") {
			t.Errorf("deskhand %s --help:\n%s", topic, text)
		}
	}
}

func TestSlipsAndOtherToolsSpellingsNameOurs(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for line, ours := range map[string]string{
		"image": "see --no-elements", "screenshot": "see --no-elements", "hotkey cmd,s": "deskhand press", "key cmd+s": "deskhand press",
		"list windows": "window list", "press Save": "`click`", "completions": "deskhand completion", "type x --return": "--submit",
		"click --coords 1,2": "use --at", "clik": "deskhand click", "window lsit": "window list", "see --anotate": "--annotate",
		"see --win 1": "--window-", "app quit --all": "the form is",
	} {
		if exit, text := output(t, append(strings.Fields(line), "--no-remote")...); exit != 1 || !strings.Contains(text, ours) {
			t.Errorf("deskhand %s does not name %q:\n%s", line, ours, text)
		}
	}
}
