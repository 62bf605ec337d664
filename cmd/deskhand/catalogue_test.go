package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandIsFullyDeclared(t *testing.T) {
	commands := program().Commands
	for _, cmd := range commands {
		if commands.Lookup(cmd.Name) != cmd {
			t.Errorf("two commands are called %s", cmd.Name)
		}
		if cmd.Summary == "" || cmd.Example == "" {
			t.Errorf("%s needs a summary and an example", cmd.Name)
		}
		flags := map[string]bool{"help": true, "h": true, "json": true, "j": true, "session": true, "desktop": true, "verbose": true, "confirm": true}
		for _, field := range cmd.Fields() {
			for _, name := range append([]string{field.Flag()}, field.Aliases...) {
				if flags[name] {
					t.Errorf("%s has the flag %s twice", cmd.Name, name)
				}
				flags[name] = true
			}
			if field.Help == "" && (field.OnCLI || field.OnMCP) {
				t.Errorf("%s: %s has no help", cmd.Name, field.Name)
			}
		}
	}
}

func TestEveryExampleParses(t *testing.T) {
	word := regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	deskhand := program()
	for _, cmd := range deskhand.Commands {
		lines := regexp.MustCompile(`(?m)(?:^|\| )deskhand (.*)$`).FindAllStringSubmatch(cmd.Example, -1)
		if len(lines) == 0 {
			t.Errorf("the example of %s does not run deskhand", cmd.Name)
		}
		for _, line := range lines {
			var words []string
			for _, next := range word.FindAllString(line[1], -1) {
				if strings.ContainsAny(next[:1], "|<>#&") {
					break
				}
				words = append(words, strings.Trim(next, `'"`))
			}
			if err := deskhand.Check(t.Context(), words); err != nil {
				t.Errorf("deskhand %s: %v", line[1], err)
			}
		}
	}
}

func TestMCPToolsFitTheirBudget(t *testing.T) {
	// With scripts, the list is at its longest.
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	err := errors.Join(os.Mkdir(config+"/deskhand", 0o700), os.WriteFile(config+"/deskhand/policy.toml", []byte("allow_scripts = true"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	var out, compact bytes.Buffer
	deskhand := program()
	deskhand.Stdout = &out
	var reply struct {
		Data struct{ Tools []json.RawMessage }
	}
	if deskhand.Run(t.Context(), []string{"tools", "--json"}) != 0 || json.Unmarshal(out.Bytes(), &reply) != nil {
		t.Fatal(out.String())
	}
	for _, tool := range reply.Data.Tools {
		if err := json.Compact(&compact, tool); err != nil {
			t.Fatal(err)
		}
		compact.WriteByte(',')
	}
	if count := len(reply.Data.Tools); count == 0 || count > 25 || compact.Len() > 25_000 {
		t.Errorf(`%d tools take %d bytes, and the budget is 25 in 25000: shorten the help, or tag rare arguments mcp:"-"`, count, compact.Len())
	}
	for _, union := range []string{"oneOf", "anyOf", "allOf", "$ref"} {
		if strings.Contains(compact.String(), `"`+union+`"`) {
			t.Errorf("a schema has %s, which some clients reject", union)
		}
	}
	t.Logf("%d tools take %d bytes", len(reply.Data.Tools), compact.Len())
}
