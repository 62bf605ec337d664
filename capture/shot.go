package capture

import (
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// Shot is one capture. Its byte slices may be shared and must not be changed.
type Shot struct {
	Info    Info
	Context Context
	// Bytes is the encoded image, of type MIME.
	Bytes []byte
	MIME  string
	// Annotated is the same image with the labels drawn on it, if asked for.
	Annotated []byte
	// Unlabelled lists the IDs for which the annotated image had no room.
	Unlabelled []string
	// Lines is the text found by OCR, if asked for.
	Lines   []Line
	Picture *Picture
	// Mark belongs in the journal, where [History] finds it again.
	Mark receipts.CaptureMark
}

// Info describes a delivered image.
type Info struct {
	Engine desktop.Engine `json:"engine"`
	// Fallback says why the modern engine did not serve an automatic choice.
	Fallback string `json:"fallback_reason,omitempty"`
	// Path is set by whoever writes the file.
	Path   string `json:"path,omitempty"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// SHA256 is the hash of the file's bytes, whatever its format.
	SHA256    string    `json:"png_sha256"`
	Freshness Freshness `json:"freshness"`
	Reason    string    `json:"freshness_reason,omitempty"`
	Time      time.Time `json:"time"`
	// Covered says that another window lies over part of the captured one.
	Covered bool `json:"covered"`
	// Withheld counts the windows that the policy had blanked.
	Withheld int `json:"withheld_windows,omitempty"`
}

// Context relates an image's pixels to screen points: pixel x shows the point
// Bounds.X + x/OutputScale.
type Context struct {
	Version int `json:"version"`
	// ReferenceID is set by whoever makes the snapshot.
	ReferenceID string       `json:"reference_id,omitempty"`
	Space       string       `json:"logical_space"`
	Origin      string       `json:"origin"`
	Bounds      desktop.Rect `json:"logical_bounds"`
	ImageSize   Size         `json:"delivered_image_size"`
	// NativeScale and OutputScale are pixels per point, as captured and as delivered.
	NativeScale float64        `json:"native_scale"`
	OutputScale float64        `json:"output_scale"`
	Window      *WindowContext `json:"window,omitempty"`
}

// WindowContext names the captured window and where it was.
type WindowContext struct {
	ID     desktop.WindowID `json:"window_id"`
	Title  string           `json:"title"`
	Bounds desktop.Rect     `json:"bounds"`
}

// Size is an image's size in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Line is a piece of text that OCR found.
type Line struct {
	Text string `json:"text"`
	// Confidence runs from 0 to 1.
	Confidence float64 `json:"confidence"`
	// Bounds is in screen points.
	Bounds desktop.Rect `json:"bounds"`
	// At is the centre in pixels of the delivered image, as `click --at` takes it.
	At desktop.Point `json:"at"`
}

// Label asks for an element's ID to be drawn at its bounds, in screen points.
type Label struct {
	ID     string
	Bounds desktop.Rect
}
