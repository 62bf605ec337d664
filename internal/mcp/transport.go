package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

const (
	longestLine = bridge.MaxRequest
	// lastCalls is how long calls that came just before the end of input may run,
	// so that a script can pipe requests in. Then they are cancelled.
	lastCalls = 500 * time.Millisecond
)

// lines is newline-delimited JSON-RPC. The SDK's own transport ends the session
// at the first malformed line; this one answers it and reads on.
type lines struct {
	in       io.Reader
	incoming chan jsonrpc.Message
	closed   chan struct{}
	close    func()
	// answered is nudged after each response.
	answered chan struct{}

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	pending map[jsonrpc.ID]bool
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{
		in: in, out: out, pending: map[jsonrpc.ID]bool{},
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1),
	}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go l.pump()
	return l, nil
}

func (l *lines) pump() {
	defer l.close()
	reader := bufio.NewReaderSize(l.in, 64<<10)
	for {
		line, tooLong, err := readLine(reader)
		if tooLong {
			l.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d MB", longestLine>>20))
		} else if message := l.decode(line); message != nil {
			select {
			case l.incoming <- message:
				// Otherwise this thread goes back to reading, and the call waits for another to wake.
				runtime.Gosched()
			case <-l.closed:
				return
			}
		}
		if err != nil {
			l.awaitAnswers()
			return
		}
	}
}

// readLine skips a line that is too long, without holding it.
func readLine(reader *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		part, err := reader.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(part) > longestLine; !tooLong {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), tooLong, err
		}
	}
}

// decode is nil for a line that is blank, or that it has refused.
func (l *lines) decode(line []byte) jsonrpc.Message {
	if len(line) == 0 {
		return nil
	}
	// The SDK reads only as far as the first value.
	if !json.Valid(line) {
		l.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON: "+json.Unmarshal(line, new(any)).Error())
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		var head struct {
			ID json.RawMessage `json:"id"`
		}
		if json.Unmarshal(line, &head) != nil || bytes.IndexAny(head.ID, `"-0123456789`) != 0 {
			head.ID = nil
		}
		l.refuse(head.ID, jsonrpc.CodeInvalidRequest,
			`a message is one object on a line, with "jsonrpc": "2.0", a string "method" and a string or number "id"`)
		return nil
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pending[request.ID] = true
	}
	return message
}

func (l *lines) refuse(id json.RawMessage, code int64, why string) {
	response, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: why}})
	if err != nil || l.writeLine(response) != nil {
		l.close()
	}
}

func (l *lines) awaitAnswers() {
	deadline := time.After(lastCalls)
	for {
		l.mu.Lock()
		waiting := len(l.pending)
		l.mu.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-l.answered:
		case <-deadline:
			return
		}
	}
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-l.incoming:
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		err = l.writeLine(data)
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		l.mu.Lock()
		delete(l.pending, response.ID)
		l.mu.Unlock()
		desktop.Nudge(l.answered)
	}
	return err
}

func (l *lines) writeLine(data []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(append(data, '\n'))
	return err
}

func (l *lines) Close() error {
	l.close()
	return nil
}

func (l *lines) SessionID() string { return "" }
