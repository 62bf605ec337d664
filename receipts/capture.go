package receipts

// CaptureMark is what is remembered of a capture, so that the next one of the
// same window can be judged against it, also by another process.
type CaptureMark struct {
	// Key names the window, or the area of the screen.
	Key    string `json:"key"`
	Pixels uint64 `json:"pixels,string"`
	Title  uint64 `json:"title,string"`
	// Tree is 0 when no tree was read.
	Tree uint64 `json:"tree,string"`
	// Suspect says that these pixels could not be shown to be current.
	Suspect bool `json:"suspect,omitempty"`
}
