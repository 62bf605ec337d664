package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

// policyFace runs a command by one of the ways in, and gives its error's code.
type policyFace func(command string, args map[string]any) desktop.Code

func policyFaces(t *testing.T, desk *testdesk.Desk) map[string]policyFace {
	t.Helper()
	// The session is shared, so that one snapshot serves every face.
	server := desk.Command(testdesk.Binary(t), "mcp", "--allow-foreground", "--session", "default")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return map[string]policyFace{
		"cli": func(command string, args map[string]any) desktop.Code {
			words := []string{command}
			for name, value := range args {
				words = append(words, fmt.Sprintf("--%s=%v", strings.ReplaceAll(name, "_", "-"), value))
			}
			return desk.JSON(words...).Error.Code
		},
		"batch": func(command string, args map[string]any) desktop.Code {
			step := map[string]any{"command": command}
			maps.Copy(step, args)
			steps, _ := json.Marshal([]any{step})
			return desk.JSON("batch", string(steps)).Error.Code
		},
		"mcp": func(command string, args map[string]any) desktop.Code {
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: command, Arguments: args})
			if err != nil {
				return desktop.Code(err.Error())
			}
			var report struct{ Error desktop.Error }
			data, _ := json.Marshal(result.StructuredContent)
			_ = json.Unmarshal(data, &report)
			return report.Error.Code
		},
	}
}

func TestEachRuleHoldsThroughEveryFace(t *testing.T) {
	config := t.TempDir()
	if err := os.Mkdir(filepath.Join(config, "deskhand"), 0o700); err != nil {
		t.Fatal(err)
	}
	setPolicy := func(policy string) {
		if err := os.WriteFile(filepath.Join(config, "deskhand/policy.toml"), []byte(policy), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	desk := testdesk.New(t).With("XDG_CONFIG_HOME=" + config)
	form := desk.Form(testdesk.GTK3)
	form.Relabel("Nothing", "Shut Down…")
	desk.JSON("see", "--window-id", form.Arg()).OK()
	app := desk.JSON("app", "list").OK().Field("data.apps.0.name")
	faces := policyFaces(t, desk)
	click := func(label string) map[string]any { return map[string]any{"on": label, "snapshot": "latest"} }
	press := func(chord string) map[string]any {
		return map[string]any{"keys": chord, "snapshot": "latest", "foreground": true}
	}
	refusedByAll := func(rule, command string, args map[string]any, want desktop.Code) {
		t.Helper()
		for name, run := range faces {
			if got := run(command, args); got != want {
				t.Errorf("under %s, %s %v by %s gave %q, want %s", rule, command, args, name, got, want)
			}
		}
	}
	denied := fmt.Sprintf("deny_apps = [%q]", app)
	for _, test := range []struct {
		policy, command string
		args            map[string]any
		want            desktop.Code
	}{
		{"", "click", click("Shut Down"), desktop.ConfirmationRequired},
		{"", "press", press("ctrl+alt+l"), desktop.ConfirmationRequired},
		{"read_only = true", "click", click("Count"), desktop.PolicyDenied},
		{"read_onyl = true", "click", click("Count"), desktop.PolicyDenied},
		{denied, "click", click("Count"), desktop.PolicyDenied},
		{denied, "see", map[string]any{"window_id": form.Arg()}, desktop.PolicyDenied},
		{denied, "see", map[string]any{"window_id": form.Arg(), "no_elements": true}, desktop.PolicyDenied},
		{`allow_apps = ["Mousepad"]`, "click", click("Count"), desktop.PolicyDenied},
		{`blocked_shortcuts = ["mod+shift+s"]`, "press", press("ctrl+shift+s"), desktop.PolicyDenied},
		{`blocked_shortcuts = ["mod+s"]`, "quick", map[string]any{"alias": "save", "snapshot": "latest", "foreground": true}, desktop.PolicyDenied},
		{"allow_foreground = false", "press", press("ctrl+shift+s"), desktop.PolicyDenied},
	} {
		setPolicy(test.policy)
		refusedByAll(test.policy, test.command, test.args, test.want)
	}
	setPolicy("")
	desk.JSON("pause").OK()
	refusedByAll("pause", "click", click("Count"), desktop.PolicyDenied)
	if events := form.SettledEvents(); len(events) > 0 {
		t.Fatalf("the form recorded %v", events)
	}

	desk.JSON("resume").OK()
	for name, run := range faces {
		if got := run("click", click("Count")); got != "" {
			t.Errorf("with no rule against it, a click by %s gave %s", name, got)
		}
	}
	desk.JSON("click", "Shut Down", "--snapshot", "latest", "--confirm").OK()
	form.Await(testdesk.Event{Kind: "click", Control: "Nothing"})
	if got := form.Count(testdesk.Event{Kind: "click", Control: "Count"}); got != len(faces) {
		t.Errorf("the form counted %d clicks", got)
	}
	audit := desk.Deskhand("receipts", "list", "--app", app).OK().Text
	if !strings.Contains(audit, `clicked button "Count" in `+app+`: confirmed`) || !strings.Contains(audit, "refused (CONFIRMATION_REQUIRED)") {
		t.Errorf("the receipts are:\n%s", audit)
	}
}

func TestPauseEndsTyping(t *testing.T) {
	const length = 20_000
	desk := testdesk.New(t)
	form := desk.Form(testdesk.GTK3)
	desk.JSON("see", "--window-id", form.Arg()).OK()
	typing := desk.Command(testdesk.Binary(t), "type", strings.Repeat("a", length), "--on", "Notes", "--snapshot", "latest",
		"--foreground", "--input-strategy", "synthOnly", "--delay", "20ms")
	var said strings.Builder
	typing.Stderr = &said
	if err := typing.Start(); err != nil {
		t.Fatal(err)
	}
	form.Await(testdesk.Event{Kind: "change", Control: "Notes"})
	desk.JSON("pause").OK()
	if err := typing.Wait(); err == nil || !strings.Contains(said.String(), "paused") || strings.Contains(said.String(), "nothing was sent") {
		t.Errorf("typing ended with %v and said %q", err, &said)
	}
	if count := len(form.SettledEvents()); len(form.SettledEvents()) != count || len(form.Control("Notes").Value) == length {
		t.Error("the typing went on")
	}
}
