package desktop

// Platform is one desktop as a backend presents it. Opening it connects to
// nothing: each part connects on first use, and again after a lost connection.
type Platform struct {
	// OS is "linux" or "macos".
	OS string
	// Mod is what "mod" means in a chord.
	Mod Modifiers

	Inventory Inventory
	Reader    Reader
	Menus     Menus
	Actor     Actor
	Input     Input
	Watcher   Watcher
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
