package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// Status is a host's account of itself.
type Status struct {
	PID       int       `json:"pid"`
	HostID    string    `json:"host_id"`
	Version   string    `json:"version"`
	Protocol  int       `json:"protocol"`
	Mode      Mode      `json:"mode"`
	Desktop   string    `json:"desktop,omitempty"`
	StartedAt time.Time `json:"startedAt"`
	// Holding names what would be lost if the host ended now.
	Holding string `json:"holding,omitempty"`
	// Active counts the requests under way, and Served those that have ended.
	Active      int `json:"active_requests"`
	Served      int `json:"served_requests"`
	Goroutines  int `json:"goroutines"`
	Descriptors int `json:"descriptors"`
	// HeapBytes is the memory in use just after a collection.
	HeapBytes uint64 `json:"heap_bytes"`
}

func (h *Host) route(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case callRoute:
		h.serveCall(w, r)
	case statusRoute:
		respond(w, h.status())
	case stopRoute:
		h.serveStop(w)
	default:
		http.NotFound(w, r)
	}
}

func respond(w http.ResponseWriter, reply *Reply) {
	// A caller that cannot be written to has left, and knows that it has no reply.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferLimit))
	_ = writeReply(w, reply)
}

func failure(err *desktop.Error) *Reply { return &Reply{Error: err, ExitCode: 1} }

func tooLarge() *desktop.Error {
	return desktop.Errorf(desktop.LimitExceeded, "the request is over the limit of %d MB", MaxRequest>>20).WithHint("send it in parts")
}

func (h *Host) serveCall(w http.ResponseWriter, r *http.Request) {
	// Only once the body is read to its end does a disconnect cancel the request.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxRequest))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		respond(w, failure(tooLarge()))
	}
	if err != nil {
		return
	}
	differs := func(header, own string) bool { return r.Header.Get(header) != "" && r.Header.Get(header) != own }
	rebuilt := differs(programHeader, h.program)
	if !h.enter(rebuilt || differs(environmentHeader, h.environment)) {
		w.WriteHeader(statusClosing)
		return
	}
	reply := h.answer(r, body, rebuilt || differs(versionHeader, h.config.Version))
	// Counted out before the reply, so that the caller's next call finds the host idle.
	h.exit()
	respond(w, reply)
}

func (h *Host) answer(r *http.Request, body []byte, otherBuild bool) (reply *Reply) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a request crashed", "fault", fault, "stack", string(debug.Stack()))
			reply = failure(desktop.Errorf(desktop.Internal, "the request crashed in the host").
				WithHint("this is a fault in Deskhand; please report it with %s", h.config.Socket+logSuffix).AfterSending())
		}
	}()
	const remedy = "`deskhand daemon stop` ends the host, and with it its snapshots"
	versions := fmt.Sprintf("the host is another build of Deskhand (%s) than this caller (%s)", h.config.Version, r.Header.Get(versionHeader))
	if theirs := r.Header.Get(protocolHeader); theirs != strconv.Itoa(Protocol) {
		return failure(desktop.Errorf(desktop.BridgeUnavailable, "%s, and speaks protocol %d, not %s", versions, Protocol, theirs).WithHint(remedy))
	}
	var request Request
	if err := json.Unmarshal(body, &request); err != nil {
		return failure(desktop.Errorf(desktop.InvalidArgument, "the request is not valid: %w", err).WithHint("send a bridge.Request as JSON"))
	}
	if request.Desktop != "" && request.Desktop != h.config.Desktop {
		return failure(desktop.Errorf(desktop.DesktopNotFound, "this host does not serve the desktop %s", desktop.Quote(request.Desktop)).
			WithHint("drop --desktop or --bridge-socket; `deskhand daemon status --json` names the host's desktop"))
	}
	reply = h.config.Handler.Handle(r.Context(), request)
	if otherBuild {
		reply.Messages = append(reply.Messages, versions+"; "+remedy)
	}
	return reply
}

func (h *Host) status() *Reply {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	status := Status{
		PID: os.Getpid(), HostID: h.config.ID, Version: h.config.Version, Protocol: Protocol, Mode: h.mode,
		Desktop: h.config.Desktop, StartedAt: h.started.UTC(), Holding: h.config.Handler.Holding(),
		Goroutines: runtime.NumGoroutine(), Descriptors: len(descriptors()), HeapBytes: memory.HeapAlloc,
	}
	h.mu.Lock()
	status.Active, status.Served = h.running, h.served
	h.mu.Unlock()
	data, err := json.Marshal(status)
	if err != nil {
		return failure(desktop.AsError(err))
	}
	return &Reply{Data: data}
}

func (h *Host) serveStop(w http.ResponseWriter) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
		h.stoppers = append(h.stoppers, conn)
	}
	h.leave()
}
