package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// farewellTime is how long a cancelled call waits to hear how far it got.
	farewellTime = 2 * time.Second
	statusLimit  = 2 * time.Second
	// attempts bounds the search for a host that is not just leaving.
	attempts = 5
)

// Client calls one host. It is safe for concurrent use. Without a Line it
// holds nothing open between calls.
type Client struct {
	Socket string
	// Program, if set, is the deskhand binary to start when no host is running,
	// or when an idle one is of another build.
	Program string
	// Version, if set, is the caller's. A host of another one says so.
	Version string
	// Session is for requests that name none.
	Session string
	// Line, if set, spares each call a new connection. It is used only with a
	// Program, since a forwarded socket can hide that its host has gone.
	Line *Line
}

// NewClient is a client of this user's and desktop's host, which it starts from
// program when needed. A bare name is looked up in PATH.
func NewClient(program string) (*Client, error) {
	socket, err := DefaultSocket()
	if err != nil {
		return nil, err
	}
	if program, err = absoluteProgram(program); err != nil {
		return nil, desktop.Errorf(desktop.BridgeUnavailable, "cannot find the host's program: %w", err).WithHint("install deskhand, or give its path")
	}
	return &Client{Socket: socket, Program: program}, nil
}

// Call runs a command and decodes its result. args is the command's argument
// struct, or a map. The error is a [*desktop.Error]. The reply is nil only if no
// host answered; it holds the receipt, the outcome and any files.
func Call[R any](ctx context.Context, c *Client, command string, args any) (R, *Reply, error) {
	return call[R](ctx, c, command, args, DataView)
}

func call[R any](ctx context.Context, c *Client, command string, args any, view View) (R, *Reply, error) {
	var result R
	raw, err := json.Marshal(args)
	if err != nil {
		return result, nil, desktop.Errorf(desktop.InvalidArgument, "cannot send the arguments: %w", err).WithHint("pass a struct or a map")
	}
	reply, err := c.Do(ctx, Request{Command: command, Args: raw, View: view})
	if err != nil {
		return result, nil, err
	}
	result, err = decode[R](reply)
	return result, reply, err
}

func decode[R any](reply *Reply) (R, error) {
	var result R
	if len(reply.Data) > 0 {
		if err := json.Unmarshal(reply.Data, &result); err != nil && reply.Error == nil {
			return result, desktop.Errorf(desktop.Internal, "cannot read the result: %w", err).WithHint("check that the host is of the same version")
		}
	}
	if reply.Error != nil {
		return result, reply.Error
	}
	return result, nil
}

var errClosing = errors.New("the host is stopping")

// Do sends one request. An error means that there is no reply, and is marked
// MaybeSent if a host may have run the request. Such a request is never resent.
func (c *Client) Do(ctx context.Context, request Request) (*Reply, error) {
	if request.Session == "" {
		request.Session = c.Session
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, desktop.Errorf(desktop.InvalidArgument, "cannot send the arguments: %w", err).WithHint("give them as one JSON object")
	}
	if len(body) > MaxRequest {
		return nil, tooLarge()
	}
	header := http.Header{protocolHeader: {strconv.Itoa(Protocol)}, versionHeader: {c.Version}, "User-Agent": nil}
	var line *Line
	if c.Program != "" {
		line = c.Line
		header.Set(programHeader, programStamp(c.Program))
		header.Set(environmentHeader, environmentStamp())
	}
	for attempt := 1; ; attempt++ {
		reply, err := exchange(ctx, line, c.Socket, callRoute, header, body, readReply)
		if c.Program == "" || attempt == attempts || !errors.Is(err, ErrNoHost) && !errors.Is(err, errClosing) {
			return reply, err
		}
		if err := c.Start(ctx, OnDemand); err != nil {
			return nil, err
		}
		// Two callers that differ must not keep replacing each other's host.
		header.Del(programHeader)
		header.Del(environmentHeader)
	}
}

// Status asks a running host about itself. It starts none: see [ErrNoHost].
func (c *Client) Status(ctx context.Context) (Status, error) {
	ctx, cancel := context.WithTimeout(ctx, statusLimit)
	defer cancel()
	reply, err := exchange(ctx, nil, c.Socket, statusRoute, nil, nil, readReply)
	if err != nil {
		return Status{}, err
	}
	return decode[Status](reply)
}

// Stop ends the host, and returns once it has let go of everything.
func (c *Client) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*stopLimit)
	defer cancel()
	_, err := exchange(ctx, nil, c.Socket, stopRoute, nil, nil, func(body io.Reader) (*Reply, error) {
		_, err := io.Copy(io.Discard, body)
		return &Reply{}, err
	})
	return err
}

func exchange(ctx context.Context, line *Line, socket, route string, header http.Header, body []byte, read func(io.Reader) (*Reply, error)) (reply *Reply, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://deskhand"+route, bytes.NewReader(body))
	if err != nil {
		return nil, desktop.AsError(err)
	}
	if ctx.Err() != nil {
		return nil, desktop.AsError(ctx.Err())
	}
	request.Header, request.Close = header, line == nil
	conn, err := line.take(ctx, socket)
	if err != nil {
		return nil, err
	}
	uncancelled := context.AfterFunc(ctx, func() {
		// The host takes the half-close for a cancellation, and can still answer.
		_ = conn.SetDeadline(time.Now().Add(farewellTime))
		_ = conn.CloseWrite()
	})
	defer func() {
		if uncancelled() && err == nil {
			line.keep(conn)
		} else {
			_ = conn.Close()
		}
	}()
	if err := cmp.Or(request.Write(conn.writer), conn.writer.Flush()); errors.Is(err, syscall.EPIPE) && ctx.Err() == nil {
		return nil, unanswered(ctx, socket, errClosing)
	} else if err != nil {
		return nil, unanswered(ctx, socket, err)
	}
	response, err := http.ReadResponse(conn.reader, request)
	if err != nil {
		return nil, unanswered(ctx, socket, err).AfterSending()
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
	case statusClosing:
		return nil, unanswered(ctx, socket, errClosing)
	default:
		return nil, unanswered(ctx, socket, fmt.Errorf("%w (status %d)", errMalformed, response.StatusCode))
	}
	if reply, err = read(response.Body); err != nil {
		return nil, unanswered(ctx, socket, err).AfterSending()
	}
	return reply, nil
}

func unanswered(ctx context.Context, socket string, cause error) *desktop.Error {
	code := desktop.BridgeUnavailable
	if ctx.Err() != nil {
		code, cause = desktop.AsError(ctx.Err()).Code, ctx.Err()
	}
	return desktop.Errorf(code, "no reply came from the host at %s: %w", desktop.Quote(socket), cause).
		WithHint("check it with `deskhand daemon status`, then run `deskhand see` to learn where things stand")
}
