package desktop

// Platform is one desktop as a backend presents it. Opening it connects to
// nothing: each part connects on first use, and again after a lost connection.
type Platform struct {
	// OS is "linux" or "macos".
	OS string
	// Mod is what "mod" means in a chord.
	Mod Modifiers
	// ModalsBlockApp says that a modal dialog may block all its app's windows,
	// and not only its owner.
	ModalsBlockApp bool

	Inventory Inventory
	Reader    Reader
	Menus     Menus
	Actor     Actor
	Input     Input
	Watcher   Watcher
	// Revisions, Fields and HitTester may be nil.
	Revisions Revisions
	Fields    Fields
	HitTester HitTester
	Capturer  Capturer
	OCR       OCR
	Grants    Grants
	Apps      AppControl
	Windows   WindowControl
	Spaces    Spaces
	Clipboard Clipboard
	Shell     Shell

	// Close releases held keys and every connection.
	Close func() error
}
