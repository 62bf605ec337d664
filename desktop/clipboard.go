package desktop

import "context"

// The portable clipboard types. Backends translate them to and from native
// names; any other type keeps its native name.
const (
	// ClipText is UTF-8 text.
	ClipText = "text/plain"
	ClipHTML = "text/html"
	ClipPNG  = "image/png"
	// ClipFiles is file URLs, one to a line.
	ClipFiles = "text/uri-list"
)

// ClipFormat is the clipboard's content in one type.
type ClipFormat struct {
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// Clip is everything on the clipboard.
type Clip struct {
	Formats []ClipFormat `json:"formats"`
	// Concealed marks content that its owner flagged as a secret.
	Concealed bool `json:"concealed,omitempty"`
}

// ClipOffer is content that this process put on the clipboard.
type ClipOffer interface {
	// Reads counts how often other programs have fetched the content, and
	// reports whether this platform can know.
	Reads() (count int, known bool)
	// Current reports whether nothing newer has been copied.
	Current(ctx context.Context) (bool, error)
}

// Clipboard is the system clipboard.
type Clipboard interface {
	ReadClip(ctx context.Context) (Clip, error)
	// WriteClip replaces the content; a Clip without formats clears it.
	WriteClip(ctx context.Context, clip Clip) (ClipOffer, error)
	// Serving reports whether the content would be lost if this process ended.
	Serving() bool
}
