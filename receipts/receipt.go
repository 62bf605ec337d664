package receipts

import (
	"time"

	"github.com/oklog/ulid/v2"
)

// Receipt names one observation or action, and its entry in the journal.
type Receipt struct {
	// ID is a ULID.
	ID string `json:"id"`
	// HostID is the UUID of the process that did the work.
	HostID string    `json:"host_id"`
	Time   time.Time `json:"time"`
}

// NewReceipt is the receipt for work that hostID starts now.
func NewReceipt(hostID string) Receipt {
	return Receipt{ID: ulid.Make().String(), HostID: hostID, Time: time.Now().UTC().Truncate(time.Microsecond)}
}

// Attachment is a file that comes with a result. The caller writes it, so that
// it lands on the caller's machine and under the caller's rights.
type Attachment struct {
	// Path is where the caller asked for it: "-" is standard output, and ""
	// means that it is only shown to a model.
	Path string `json:"path,omitempty"`
	MIME string `json:"mime_type"`
	// FileOnly says that a model asked for the file, and not to be shown it.
	FileOnly bool   `json:"file_only,omitempty"`
	Data     []byte `json:"-"`
}
