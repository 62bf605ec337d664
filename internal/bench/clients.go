package main

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/deskhand/deskhand/internal/testdesk"
)

//go:embed peer.mjs
var peerScript string

type args = map[string]any

// coprocess is a program that answers a line of JSON with another.
type coprocess struct {
	t   *scope
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

func startCoprocess(t *scope, cmd *exec.Cmd) *coprocess {
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil || inErr != nil || outErr != nil {
		t.Fatalf("starting %s: %v", cmd.Args[0], []error{err, inErr, outErr})
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return &coprocess{t: t, cmd: cmd, in: in, out: bufio.NewReaderSize(out, 1<<20)}
}

func (c *coprocess) send(message args) {
	if err := json.NewEncoder(c.in).Encode(message); err != nil {
		c.t.Fatalf("writing to %s: %v", c.cmd.Args[0], err)
	}
}

// ask is timed from before the request is encoded until the whole reply is in.
func (c *coprocess) ask(request args, reply any) time.Duration {
	limit := time.AfterFunc(testdesk.Patience, func() { _ = c.cmd.Process.Kill() })
	defer limit.Stop()
	began := time.Now()
	c.send(request)
	line, err := c.out.ReadBytes('\n')
	took := time.Since(began)
	if err == nil {
		err = json.Unmarshal(line, reply)
	}
	if err != nil {
		c.t.Fatalf("reading from %s: %v", c.cmd.Args[0], err)
	}
	return took
}

// reply is a tool call that succeeded.
type reply struct {
	took time.Duration
	text string
	// outcome is Deskhand's verdict on an action.
	outcome string
	// structured is the peer's structured content.
	structured json.RawMessage
}

// mcpClient calls Deskhand's tools.
type mcpClient struct {
	*coprocess
	requests int
}

func startMCP(t *scope, desk *testdesk.Desk, binary string) *mcpClient {
	c := &mcpClient{coprocess: startCoprocess(t, desk.Command(binary, "mcp", "--allow-foreground"))}
	c.request("initialize", args{"protocolVersion": "2025-06-18", "capabilities": args{}, "clientInfo": args{"name": "bench", "version": "1"}}, &struct{}{})
	c.send(args{"jsonrpc": "2.0", "method": "notifications/initialized"})
	return c
}

func (c *mcpClient) request(method string, params args, result any) time.Duration {
	c.requests++
	response := struct {
		Result any             `json:"result"`
		Error  json.RawMessage `json:"error"`
	}{Result: result}
	took := c.ask(args{"jsonrpc": "2.0", "id": c.requests, "method": method, "params": params}, &response)
	if response.Error != nil {
		c.t.Fatalf("%s: %s", method, response.Error)
	}
	return took
}

func (c *mcpClient) call(tool string, arguments args) reply {
	var result struct {
		Content    []struct{ Text string }
		Structured struct{ Outcome struct{ State string } } `json:"structuredContent"`
		IsError    bool
	}
	took := c.request("tools/call", args{"name": tool, "arguments": arguments}, &result)
	if result.IsError || len(result.Content) == 0 {
		c.t.Fatalf("%s: %v", tool, result.Content)
	}
	return reply{took: took, text: result.Content[0].Text, outcome: result.Structured.Outcome.State}
}

// peerClient calls cua-driver's tools on one window.
type peerClient struct {
	*coprocess
	app *testdesk.App
}

func startPeer(t *scope, desk *testdesk.Desk, dir string, app *testdesk.App) *peerClient {
	cmd := desk.With("CUA_DRIVER_RS_TELEMETRY_ENABLED=0", "CUA_TELEMETRY_ENABLED=0").Command("node", "--input-type=module", "--eval", peerScript)
	cmd.Dir = dir
	return &peerClient{startCoprocess(t, cmd), app}
}

func (c *peerClient) call(tool string, arguments args) reply {
	arguments["pid"], arguments["window_id"] = c.app.PID, c.app.ID
	var result struct {
		Nanoseconds time.Duration
		Text        string
		Structured  json.RawMessage
		Failed      bool
	}
	c.ask(args{"name": tool, "arguments": arguments}, &result)
	if result.Failed {
		c.t.Fatalf("%s: %s", tool, result.Text)
	}
	return reply{took: result.Nanoseconds, text: result.Text, structured: result.Structured}
}

func (c *peerClient) tree() reply {
	return c.call("get_window_state", args{"include_screenshot": false})
}

// token observes the window and returns the handle of a control.
func (c *peerClient) token(role, label string) string {
	var state struct {
		Elements []struct {
			Role, Label string
			Token       string `json:"element_token"`
		}
	}
	seen := c.call("get_window_state", args{"include_screenshot": false, "tree_format": "elements"})
	if err := json.Unmarshal(seen.structured, &state); err != nil {
		c.t.Fatalf("the peer's elements: %v", err)
	}
	for _, element := range state.Elements {
		if element.Role == role && element.Label == label {
			return element.Token
		}
	}
	c.t.Fatalf("the peer shows no %s %q among %v", role, label, state.Elements)
	return ""
}
