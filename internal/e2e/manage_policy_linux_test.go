package e2e_test

import (
	"encoding/json"
	"fmt"
	"image/color"
	"maps"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/osascript"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

type manageArgs = map[string]any

// manageFace runs a command by one of the ways in, and gives all that it said.
type manageFace func(command string, args manageArgs) string

func manageFaces(t *testing.T, desk *testdesk.Desk, mcpFlags ...string) map[string]manageFace {
	t.Helper()
	server := desk.Command(append([]string{testdesk.Binary(t), "mcp", "--session", "default"}, mcpFlags...)...)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	with := func(key, value string, args manageArgs) manageArgs {
		all := manageArgs{key: value}
		maps.Copy(all, args)
		return all
	}
	return map[string]manageFace{
		"cli": func(command string, args manageArgs) string {
			words := strings.Fields(command)
			for name, value := range args {
				words = append(words, fmt.Sprintf("--%s=%v", strings.ReplaceAll(name, "_", "-"), value))
			}
			return desk.JSON(words...).Text
		},
		"batch": func(command string, args manageArgs) string {
			steps, _ := json.Marshal([]any{with("command", command, args)})
			return desk.JSON("batch", string(steps)).Text
		},
		"mcp": func(command string, args manageArgs) string {
			tool, action, _ := strings.Cut(command, " ")
			switch {
			case action == "list":
				tool, action = "list", tool
			case tool == "open":
				tool, action = "app", command
			case tool == "space", tool == "notify":
				tool, action = "system", command
			}
			if action != "" && tool != "menu" {
				args = with("action", action, args)
			}
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
			said, _ := json.Marshal(result)
			return fmt.Sprint(string(said), err)
		},
	}
}

func manageSetPolicy(desk *testdesk.Desk, policy string) {
	desk.WriteFile(".config/deskhand/policy.toml", policy)
}

func TestThePolicyCoversWholeAppsAndTheClipboard(t *testing.T) {
	desk := testdesk.New(t)
	diary := desk.WriteFile("diary.txt", "private words")
	pad := desk.Mousepad(diary)
	desk.WriteFile(".config/mimeapps.list", "[Default Applications]\ntext/plain=featherpad.desktop\n")
	for _, name := range []string{"KeePassXC", "Log Out", "poweroff"} {
		desk.WriteFile(".local/share/applications/"+strings.ReplaceAll(name, " ", "")+".desktop",
			"[Desktop Entry]\nType=Application\nName="+name+"\nExec=touch "+desk.Path("started")+"\n")
	}
	faces := manageFaces(t, desk, "--allow-foreground")
	manageDoes(t, desk, "clipboard", "set", "kept")
	seat, bounds := desk.Seat(), pad.Bounds()
	mousepad, move := manageArgs{"app": "Mousepad"}, manageArgs{"window_id": pad.ID, "x": 5, "y": 50}
	const denied, others = `deny_apps = ["mousepad", "featherpad"]`, `allow_apps = ["XTerm"]`
	for _, test := range []struct {
		policy, command string
		args            manageArgs
		want            desktop.Code
	}{
		{"", "app launch", manageArgs{"app": "KeePassXC"}, desktop.PolicyDenied},
		{"", "app launch", manageArgs{"app": "Log Out"}, desktop.ConfirmationRequired},
		{"", "app launch", manageArgs{"app": "poweroff.desktop"}, desktop.ConfirmationRequired},
		{"", "app quit", manageArgs{"app": "Mousepad", "force": true}, desktop.ConfirmationRequired},
		{"", "app relaunch", manageArgs{"app": "Mousepad", "force": true}, desktop.ConfirmationRequired},
		{"", "app quit", manageArgs{"app": "Mousepad", "allow_apps": "Mousepad"}, desktop.InvalidArgument},
		{"", "dialog file", manageArgs{"app": "Mousepad", "path": desk.Path(".config/deskhand/policy.toml"), "overwrite": true}, desktop.PolicyDenied},
		{"read_only = true", "app launch", manageArgs{"app": "FeatherPad"}, desktop.PolicyDenied},
		{"read_only = true", "window move", move, desktop.PolicyDenied},
		{"read_only = true", "clipboard clear", nil, desktop.PolicyDenied},
		{"read_only = true", "notify", manageArgs{"message": "x"}, desktop.PolicyDenied},
		{"read_only = maybe", "window close", mousepad, desktop.PolicyDenied},
		{"read_only = maybe", "clipboard get", nil, desktop.PolicyDenied},
		{denied, "app launch", mousepad, desktop.PolicyDenied},
		{denied, "app launch", manageArgs{"app": "/usr/bin/featherpad"}, desktop.PolicyDenied},
		{denied, "open", manageArgs{"target": diary}, desktop.PolicyDenied},
		{denied, "app quit", mousepad, desktop.PolicyDenied},
		{denied, "app hide", mousepad, desktop.PolicyDenied},
		{denied, "window move", move, desktop.PolicyDenied},
		{denied, "dialog list", mousepad, desktop.PolicyDenied},
		{denied, "text", mousepad, desktop.PolicyDenied},
		{others, "app launch", manageArgs{"app": "FeatherPad"}, desktop.PolicyDenied},
		{others, "window close", mousepad, desktop.PolicyDenied},
		{"allow_foreground = false", "window focus", mousepad, desktop.PolicyDenied},
		{"allow_foreground = false", "space switch", manageArgs{"to": 2}, desktop.PolicyDenied},
		{"allow_foreground = false", "app launch", manageArgs{"app": "FeatherPad", "foreground": true}, desktop.PolicyDenied},
		{"allow_scripts = false", "app launch", manageArgs{"app": "xprop"}, desktop.PolicyDenied},
	} {
		manageSetPolicy(desk, test.policy)
		for name, run := range faces {
			if said := run(test.command, test.args); !strings.Contains(said, string(test.want)) || strings.Contains(said, "private words") {
				t.Errorf("under %q, %s %v by %s: want %s, got %s", test.policy, test.command, test.args, name, test.want, said)
			}
		}
	}
	manageEqual(t, "the desktop", fmt.Sprint(desk.Seat(), pad.Bounds()), fmt.Sprint(seat, bounds))
	manageEqual(t, "the clipboard", desk.Output("xclip", "-selection", "clipboard", "-o"), "kept")
	if _, err := os.Stat(desk.Path("started")); err == nil {
		t.Error("a refused app was started")
	}
	manageHolds(t, desk.Deskhand("receipts", "list", "--app", "Mousepad").Text, "window move in Mousepad: refused (POLICY_DENIED)")

	manageSetPolicy(desk, "")
	for _, run := range faces {
		manageHolds(t, run("window move", manageArgs{"window_id": pad.ID, "x": pad.Bounds().X + 10, "y": 50}), "confirmed_change")
	}
	manageEqual(t, "the left edge", pad.Bounds().X, bounds.X+30)
	background := manageFaces(t, desk)["mcp"]
	manageHolds(t, background("space switch", manageArgs{"to": 2}), string(desktop.ForegroundRequired))
	manageHolds(t, background("app launch", manageArgs{"app": "xprop"}), string(desktop.PolicyDenied))
	manageHolds(t, background("app quit", manageArgs{"app": "Mousepad", "force": true, "confirm": true}), string(desktop.InvalidArgument))
}

func TestADeniedAppShowsNeitherTitleNorPixels(t *testing.T) {
	desk := testdesk.New(t)
	form := desk.Form(testdesk.GTK3)
	form.Retitle("Secret plans")
	form.Recolor("#00ff00")
	form.Painted()
	swatch := form.Locate("Swatch").Center()
	faces := manageFaces(t, desk)
	app := desk.JSON("app", "list").OK().Field("data.apps.0.name")
	for _, policy := range []string{"", fmt.Sprintf("deny_apps = [%q]", app), `allow_apps = ["XTerm"]`} {
		manageSetPolicy(desk, policy)
		for name, run := range faces {
			said := run("window list", nil) + run("state", nil) + run("see", manageArgs{"window_title": "Secret"})
			manageEqual(t, name+" telling the title under "+policy, strings.Contains(said, "plans"), policy == "")
			path := desk.Path(name + ".png")
			run("see", manageArgs{"mode": "screen", "path": path})
			picture, _ := readImage(t, path)
			width := picture.Bounds().Dx()
			shown := color.RGBAModel.Convert(picture.At(swatch.X*width/1920, swatch.Y*width/1920))
			manageEqual(t, name+" showing the swatch under "+policy, shown == color.RGBA{G: 255, A: 255}, policy == "")
			_ = os.Remove(path)
		}
	}
}

func TestDangerousMenusAndAliasesNeedConfirming(t *testing.T) {
	desk := testdesk.New(t)
	app := desk.Launch("Session", "/usr/bin/python3", manageTestdata("session.py"))
	on := agent{t, desk, app.Window}
	on.seeUntil("System")
	desk.WriteFile(".config/deskhand/profiles/session.toml", "version = 1\napps = [\"session\"]\n[shortcuts]\nlock = \"ctrl+alt+l\"\n")
	faces := manageFaces(t, desk, "--allow-foreground")
	menu := manageArgs{"path": "System > Log", "window_id": app.ID}
	alias := manageArgs{"alias": "lock", "window_id": app.ID, "foreground": true}
	for _, run := range faces {
		manageHolds(t, run("menu click", menu), string(desktop.ConfirmationRequired))
		manageHolds(t, run("quick", alias), string(desktop.ConfirmationRequired))
	}
	manageEqual(t, "the title", app.Title(), "Session")
	on.sends("menu", "click", "System > Log", "--confirm")
	desk.AwaitWindow("Session 1")

	manageSetPolicy(desk, `allowed_shortcuts = ["ctrl+alt+l"]`)
	for _, run := range faces {
		run("quick", alias)
	}
	desk.AwaitWindow("Session 4")
}

func TestInputStopsWhenThePersonTakesOver(t *testing.T) {
	desk := testdesk.New(t)
	terminal := desk.Xterm("sleep", "600")
	a := openForm(t, desk, testdesk.GTK3)
	// interrupt types slowly, and lets something happen once the first key is in.
	interrupt := func(happen func()) *testdesk.Result {
		a.Set("Notes", "")
		a.Forget()
		a.see()
		done := make(chan *testdesk.Result)
		go func() {
			done <- a.call("type", strings.Repeat("a", 5000), "--on", "Notes", "--foreground", "--delay", "30ms")
		}()
		a.Await(testdesk.Event{Kind: "change", Control: "Notes"})
		happen()
		return <-done
	}
	moved := interrupt(func() { desk.Xdotool("mousemove_relative", 40, 40) }).Fails(desktop.Interrupted)
	a.SettledEvents()
	arrived := strconv.Itoa(len(a.Control("Notes").Value))
	manageEqual(t, "the outcome", moved.Outcome.State+" "+moved.Field("outcome.dispatched_unit_count"), "partial "+arrived)
	manageHolds(t, moved.Error.Message, "after "+arrived+" ", "pointer")
	manageHolds(t, interrupt(terminal.Activate).Fails(desktop.Interrupted).Error.Message, "focus")

	host, err := strconv.Atoi(desk.JSON("daemon", "status").OK().Field("data.pid"))
	if err != nil {
		t.Fatal(err)
	}
	lost := interrupt(func() { _ = syscall.Kill(host, syscall.SIGKILL) })
	manageEqual(t, "the outcome", lost.Outcome.State, string(receipts.Indeterminate))
	app := desk.JSON("window", "list").Field("data.windows.0.app_name")
	manageHolds(t, desk.Deskhand("receipts", "list", "--app", app).Text,
		`typed 5000 characters on textArea "Notes" in `+app+" (foreground): partly done (INTERRUPTED)",
		`type 5000 characters on textArea "Notes" in `+app+" (foreground): outcome unknown")
}

func TestScriptsGoToOsascriptAsData(t *testing.T) {
	desk := testdesk.New(t).With("PATH=" + manageTestdata("") + ":" + os.Getenv("PATH"))
	called := func() string {
		call, _ := os.ReadFile(desk.Path("osascript.call"))
		_ = os.Remove(desk.Path("osascript.call"))
		return string(call)
	}
	reply := desk.Pipe("function run(argv) {}", "script", "--language", "javascript", "--", "-e", `"; $(touch x)`).OK()
	manageEqual(t, "the call", called(), "-l\nJavaScript\n-\n-e\n\"; $(touch x)\nfunction run(argv) {}\n")
	manageEqual(t, "the output", reply.Text, "\"result\"\n\"error FORGED: \\x1b[2J\"\n")

	manageHolds(t, desk.JSON("script", "--source", "fail -1743").Fails(osascript.NotAuthorized).Error.Hint, "Automation")
	for number, code := range map[string]desktop.Code{"-1712": desktop.AppNotResponding, "-600": desktop.AppNotFound, "-1728": desktop.ElementNotFound, "7": osascript.Failed} {
		manageEnds(t, desk, receipts.Indeterminate, "script", "--source", "fail "+number).Fails(code)
	}
	refused(t, desk.JSON("script", "--source", "fail -2741"), desktop.InvalidArgument)
	manageEqual(t, "the cut", desk.JSON("script", "--file", desk.WriteFile("s", "flood")).OK().Field("data.omitted_bytes"), "2984000")
	desk.JSON("script", "--source", "hang", "--timeout", "2s").Fails(desktop.Timeout)
	child := strings.TrimSpace(manageRead(t, desk.Path("osascript.child")))
	desk.Eventually("the script's child to end", func() bool { return !manageRuns(child) })
	called()

	script := manageArgs{"source": "beep"}
	faces := manageFaces(t, desk)
	manageHolds(t, faces["mcp"]("script", script), "script")
	manageHolds(t, faces["batch"]("script", script), "cannot be a step")
	manageSetPolicy(desk, "allow_scripts = true")
	offered := manageFaces(t, desk)["mcp"]
	for _, policy := range []string{"allow_scripts = false", "allow_scripts = true\nread_only = true"} {
		manageSetPolicy(desk, policy)
		manageHolds(t, faces["cli"]("script", script), string(desktop.PolicyDenied))
		manageHolds(t, offered("script", script), string(desktop.PolicyDenied))
	}
	manageEqual(t, "the call", called(), "")
	manageSetPolicy(desk, "allow_scripts = true")
	manageHolds(t, offered("script", script), "result")
	manageEqual(t, "the call", called(), "-l\nAppleScript\n-\nbeep\n")
}
