package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/command/commandtest"
	"github.com/deskhand/deskhand/internal/version"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is a host on a socket, with a policy of its own.
type desk struct {
	t               *testing.T
	dir, socket     string
	config          command.Config
	allowForeground bool
}

func newDesk(t *testing.T, policy string, unattended bool) *desk {
	t.Helper()
	// A test's own folder can be too deep for a socket.
	dir := must(os.MkdirTemp("/tmp", "dh"))
	t.Setenv("XDG_STATE_HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("SENT", filepath.Join(dir, "sent"))
	d := &desk{t: t, dir: dir, socket: filepath.Join(dir, "s"), config: command.Config{Commands: commandtest.Commands(), OpenPlatform: commandtest.OpenPlatform}}
	d.setPolicy(policy)
	hostConfig := d.config
	hostConfig.Unattended = unattended
	host := must(bridge.Listen(t.Context(), bridge.HostConfig{Socket: d.socket, Handler: command.NewRuntime(hostConfig), Version: version.Read().Version}))
	ended := make(chan error)
	go func() { ended <- host.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := errors.Join(<-ended, os.RemoveAll(dir)); err != nil {
			t.Error(err)
		}
	})
	return d
}

func (d *desk) setPolicy(policy string) {
	if err := errors.Join(os.MkdirAll(d.dir+"/deskhand", 0o700), os.WriteFile(d.dir+"/deskhand/policy.toml", []byte(policy), 0o600)); err != nil {
		d.t.Fatal(err)
	}
}

// start runs a server, and gives the client's ends of its streams.
func (d *desk) start() (io.ReadCloser, io.WriteCloser) {
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	ended := make(chan error, 1)
	caller := &command.Caller{Runtime: command.NewRuntime(d.config), Socket: d.socket, Stdin: stdin, Stdout: stdout}
	go func() { ended <- errors.Join(serve(d.t.Context(), caller, d.allowForeground), stdout.Close()) }()
	d.t.Cleanup(func() {
		_ = output.Close()
		if err := <-ended; err != nil {
			d.t.Error(err)
		}
	})
	return output, input
}

func (d *desk) connect(options *sdk.ClientOptions, protocol string) *sdk.ClientSession {
	output, input := d.start()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, options)
	return must(client.Connect(d.t.Context(), &sdk.IOTransport{Reader: output, Writer: input}, &sdk.ClientSessionOptions{ProtocolVersion: protocol}))
}

func (d *desk) sent() string {
	data, _ := os.ReadFile(filepath.Join(d.dir, "sent"))
	return strings.TrimSpace(string(data))
}

func (d *desk) awaitSent(want string) {
	d.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); d.sent() != want; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("sent %q, want %q", d.sent(), want)
		}
	}
}

// call checks that the text has want in it, and is an error if it starts as one.
func (d *desk) call(session *sdk.ClientSession, tool, args, want string) *sdk.CallToolResult {
	d.t.Helper()
	result := must(session.CallTool(d.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)}))
	text, _ := result.Content[0].(*sdk.TextContent)
	if !strings.Contains(text.Text, want) || result.IsError != strings.Contains(text.Text, "error ") {
		d.t.Errorf("%s %s gave %q (error: %v), want %q", tool, args, text.Text, result.IsError, want)
	}
	if structured(result).Text != text.Text {
		d.t.Errorf("a client that reads only structured content gets %q", structured(result).Text)
	}
	return result
}

func structured(result *sdk.CallToolResult) report {
	var got report
	must(0, json.Unmarshal(must(json.Marshal(result.StructuredContent)), &got))
	return got
}

func TestCalls(t *testing.T) {
	d := newDesk(t, "", false)
	session := d.connect(nil, "")
	first := d.call(session, "look", `{"window_id":"12","depth":3.0,"first":5,"rest":"a","timeout":250,"format":null}`,
		`{"first":"5","rest":["a"],"window_id":12,"depth":3,"timeout":"250ms","max_size":1568}`)
	d.call(session, "list", `{"action":"thing","max_size":200}`, `{"max_size":200}`)
	d.call(session, "look", `{"do":"hostile"}`, `\x1b]0;x`)
	for args, want := range map[string]string{
		`{"dept":1}`: "did you mean depth?", `{"depth":1.5}`: "depth must be a whole number", `{"first":{}}`: "first must be of type string",
		`{"rest":[1]}`: "list of strings", `{"private":true}`: `no argument "private"`, `[]`: "one JSON object", `{"path":"-"}`: "needs standard output",
	} {
		d.call(session, "look", args, want)
	}
	d.call(session, "thing", `{}`, "needs an action")
	d.call(session, "thing", `{"action":"list"}`, "use one of poke, focus")
	d.call(session, "poke", `{"label":"Log Out","confirm":true}`, `no argument "confirm"`)
	d.call(session, "steps", `{"steps":[{"command":"look","args":{"private":true}}]}`, `no argument "private"`)
	d.call(session, "steps", `{"steps":[{"command":"script"}]}`, "cannot be a step")

	d.call(session, "look", `{"path":"`+d.dir+`/notes.txt"}`, `"path"`)
	d.call(session, "look", `{"path":"`+d.dir+`/notes.txt"}`, "only an image is replaced")
	for range 2 {
		d.call(session, "look", `{"path":"`+d.dir+`/shot.png"}`, `"path"`)
	}

	picture := d.call(session, "look", `{"do":"picture"}`, "picture")
	if image, ok := picture.Content[1].(*sdk.ImageContent); !ok || string(image.Data) != commandtest.Picture || image.MIMEType != "image/png" {
		t.Errorf("the image is %+v", picture.Content[1])
	}
	partial := structured(d.call(session, "thing", `{"action":"poke","label":"Name","then":"partial"}`, "snapshot next\nerror INTERACTION_FAILED"))
	if partial.Outcome.State != "partial" || partial.Receipt == nil || d.sent() != "Name" {
		t.Errorf("got %+v after sending %q", partial, d.sent())
	}
	mine, others := string(structured(first).Data), string(structured(d.call(d.connect(nil, ""), "look", `{}`, "")).Data)
	if mine != string(structured(picture).Data) || mine == others {
		t.Errorf("two connections have the sessions %s and %s", mine, others)
	}
}

func TestAClientThatCannotAsk(t *testing.T) {
	d := newDesk(t, "deny_apps = ['Mail']", false)
	session := d.connect(nil, "")
	d.call(session, "poke", `{"keys":["a"]}`, "--allow-foreground")
	d.call(session, "poke", `{"keys":["a"],"foreground":true}`, "--allow-foreground")
	d.call(session, "thing", `{"action":"focus"}`, "--allow-foreground")
	d.call(session, "steps", `{"steps":[{"command":"poke","args":{"keys":["a"],"foreground":true}}]}`, "--allow-foreground")
	d.call(session, "poke", `{"label":"Shut Down"}`, "cannot ask the user")
	d.call(session, "poke", `{"app":"Mail"}`, "POLICY_DENIED")
	d.allowForeground = true
	session = d.connect(nil, "")
	d.call(session, "poke", `{"keys":["a"]}`, "add --foreground")
	d.call(session, "poke", `{"keys":["b"],"foreground":true}`, "snapshot next")
	d.awaitSent("b")

	d = newDesk(t, "", true)
	d.call(d.connect(nil, ""), "poke", `{"keys":["c"]}`, "snapshot next")
	d.awaitSent("c")
}

func TestTheUserIsAsked(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", returnsQuestions} {
		d := newDesk(t, "", false)
		var answer sdk.ElicitResult
		var questions []string
		session := d.connect(&sdk.ClientOptions{ElicitationHandler: func(_ context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			questions = append(questions, request.Params.Message)
			return new(answer), nil
		}}, protocol)
		if got := session.InitializeResult().ProtocolVersion; got != protocol {
			t.Fatalf("the protocol is %s", got)
		}
		for _, answer = range []sdk.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: map[string]any{"allow": false}}} {
			d.call(session, "poke", `{"label":"Shut Down"}`, "did not allow it")
		}
		answer = sdk.ElicitResult{Action: "accept", Content: map[string]any{"allow": true}}
		d.call(session, "poke", `{"keys":["ctrl+alt+delete"]}`, "snapshot next")
		if len(questions) != 5 || !strings.Contains(questions[3], "focus") || !strings.Contains(questions[4], `ctrl+alt+delete in "Editor"`) {
			t.Errorf("%s: the questions were %q", protocol, questions)
		}
		// A yes covers the one thing that was asked, and steps that ran are not run again.
		d.call(session, "steps", `{"steps":[{"command":"poke","args":{"label":"Log Out"}},{"command":"poke","args":{"label":"Empty Trash"}}]}`, "a call of its own")
		answer.Content["always"] = true
		d.call(session, "poke", `{"keys":["a"]}`, "snapshot next")
		d.call(session, "poke", `{"keys":["b"],"foreground":true}`, "snapshot next")
		if want := "ctrl+alt+delete\nLog Out\na\nb"; d.sent() != want || len(questions) != 7 {
			t.Errorf("%s: sent %q after %d questions", protocol, d.sent(), len(questions))
		}
	}
}

func TestScriptsNeedThePolicy(t *testing.T) {
	d := newDesk(t, "", false)
	var names []string
	for _, tool := range must(d.connect(nil, "").ListTools(t.Context(), nil)).Tools {
		names = append(names, tool.Name)
		hints := tool.Annotations
		if hints.ReadOnlyHint != (tool.Name == "list" || tool.Name == "look") || !hints.ReadOnlyHint && *hints.DestructiveHint != (tool.Name == "poke") {
			t.Errorf("%s has the hints %+v", tool.Name, hints)
		}
	}
	if !slices.Equal(names, []string{"list", "look", "poke", "steps", "thing"}) {
		t.Errorf("the tools are %q", names)
	}
	d.setPolicy("allow_scripts = true")
	session := d.connect(nil, "")
	d.call(session, "script", `{"label":"first"}`, "snapshot next")
	d.setPolicy("")
	d.call(session, "script", `{"label":"second"}`, "POLICY_DENIED")
	d.awaitSent("first")
}

func TestBadLinesCancellationAndTheEndOfInput(t *testing.T) {
	d := newDesk(t, "", false)
	output, input := d.start()
	replies := bufio.NewReader(output)
	send := func(line, want string) {
		t.Helper()
		must(io.WriteString(input, line+"\r\n"))
		if want != "" {
			if got := must(replies.ReadString('\n')); !strings.Contains(got, want) {
				t.Fatalf("%.80s got %s, want %s", line, got, want)
			}
		}
	}
	send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`, "deskhand")
	send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`, "")
	send(``, "")
	send(`{"jsonrpc":"2.0","id":2,`, "-32700")
	send(`{"jsonrpc":"2.0","id":2,"method":"ping"} x`, "-32700")
	send(`{"id":"two","method":"ping"}`, `"id":"two"`)
	send(`[]`, "-32600")
	send(`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null`)
	send(strings.Repeat("x", longestLine), "over the limit")
	send(`{"jsonrpc":"2.0","id":3,"method":"nope"}`, "nope")
	send(`{"jsonrpc":"2.0","id":4,"method":"tools/call"}`, `"error"`)
	send(`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"daemon"}}`, "unknown tool")
	send(`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"look"}}`, "max_size")

	go func() { _, _ = io.Copy(io.Discard, replies) }()
	send(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"poke","arguments":{"label":"a","then":"hang"}}}`, "")
	d.awaitSent("a")
	send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`, "")
	d.awaitSent("a\ncancelled")
	send(`{"jsonrpc":"2.0","id":8,"method":"tools/call","params":{"name":"poke","arguments":{"label":"b","then":"hang"}}}`, "")
	d.awaitSent("a\ncancelled\nb")
	must(0, input.Close())
	d.awaitSent("a\ncancelled\nb\ncancelled")
}
