package bridge

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
)

// Protocol numbers the form of requests and replies.
const Protocol = 1

// MaxRequest is the size of the largest request, in bytes.
const MaxRequest = 32 << 20

const maxReply = 1 << 30

// The routes. Status and stop keep their form across protocols, so that any
// version can name and end any other.
const (
	callRoute   = "/call"
	statusRoute = "/status"
	stopRoute   = "/stop"
)

// The handshake rides on every call, and so costs no round trip.
const (
	protocolHeader = "Deskhand-Protocol"
	versionHeader  = "Deskhand-Version"
	// These two describe the host that the caller would start in this one's place.
	programHeader     = "Deskhand-Program"
	environmentHeader = "Deskhand-Environment"
)

// statusClosing says that the host is leaving and did not run the request.
const statusClosing = http.StatusServiceUnavailable

// head is a reply's first line. The data, the text and the files follow it raw,
// so that nothing large is escaped or parsed on the way.
type head struct {
	*Reply
	Sizes []int `json:"sizes"`
}

func writeReply(w http.ResponseWriter, reply *Reply) error {
	parts := [][]byte{reply.Data, []byte(reply.Text)}
	for _, file := range reply.Files {
		parts = append(parts, file.Data)
	}
	first, total := head{Reply: reply}, 0
	for _, part := range parts {
		first.Sizes = append(first.Sizes, len(part))
		total += len(part)
	}
	line, err := json.Marshal(first)
	if err != nil {
		return err
	}
	// Nobody reads these, and nil keeps the server from working them out.
	w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
	w.Header().Set("Content-Length", strconv.Itoa(len(line)+1+total))
	for _, part := range append([][]byte{append(line, '\n')}, parts...) {
		if _, err := w.Write(part); err != nil { //nolint:gosec // No browser can reach this socket.
			return err
		}
	}
	return nil
}

var errMalformed = errors.New("it is not a Deskhand reply")

func readReply(body io.Reader) (*Reply, error) {
	reader := bufio.NewReaderSize(io.LimitReader(body, maxReply), 512)
	line, err := reader.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	first := head{Reply: &Reply{}}
	if json.Unmarshal(line, &first) != nil || len(first.Sizes) != 2+len(first.Files) {
		return nil, errMalformed
	}
	parts, left := make([][]byte, len(first.Sizes)), maxReply
	for i, size := range first.Sizes {
		if size < 0 || size > left {
			return nil, errMalformed
		}
		if left -= size; size > 0 {
			parts[i] = make([]byte, size)
		}
		if _, err := io.ReadFull(reader, parts[i]); err != nil {
			return nil, err
		}
	}
	reply := first.Reply
	reply.Data, reply.Text = parts[0], string(parts[1])
	for i := range reply.Files {
		reply.Files[i].Data = parts[2+i]
	}
	return reply, nil
}
