package see

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// Request is the arguments of `see`.
type Request struct {
	Target
	Budget
	Depth  int    `json:"depth,omitempty" help:"levels to show, wrappers aside (default all)"`
	Root   string `json:"root,omitempty" help:"show all under this element ID, off-screen parts too"`
	Offset int    `json:"offset,omitempty" help:"with root: elements to skip"`
	Since  string `json:"since,omitempty" help:"show only what changed since this snapshot, or latest"`
	Fresh  bool   `json:"fresh,omitempty" help:"read again even if provably unchanged"`

	Tree         bool `json:"tree,omitempty" mcp:"-" help:"show the elements (the default)"`
	NoScreenshot bool `json:"no_screenshot,omitempty" mcp:"-" help:"take no image (the default)"`
	WebFocus     bool `json:"web_focus,omitempty" mcp:"-" help:"macOS: focus a web view to wake its tree"`

	Screenshot bool   `json:"screenshot,omitempty" help:"also take an image"`
	Path       string `json:"path,omitempty" alias:"o,output,save" help:"write an image to this file"`
	NoElements bool   `json:"no_elements,omitempty" help:"take only an image"`
	Annotate   bool   `json:"annotate,omitempty" help:"also give an image with the IDs drawn on it"`
	OCR        bool   `json:"ocr,omitempty" help:"add text found in the pixels, with coordinates"`
	Mode       string `json:"mode,omitempty" enum:"window,frontmost,screen,multi,area" help:"what to capture (default window)"`
	capture.Options
}

func (r Request) ofScreen() bool {
	return r.Mode == "screen" || r.Mode == "multi" || r.Mode == "area" || r.Region != "" || r.ScreenIndex != nil
}

// WantsImage reports whether the caller asked to be given an image.
func (r Request) WantsImage() bool {
	return r.Path != "" || r.Screenshot || r.NoElements || r.Annotate || (r.ofScreen() || r.ROI != "") && !r.OCR
}

func (r Request) needsPixels() bool { return r.WantsImage() || r.OCR }

func invalid(message, hint string) error {
	return desktop.Errorf(desktop.InvalidArgument, "%s", message).WithHint("%s", hint)
}

// Validate refuses flags that are malformed or contradict each other.
func (r Request) Validate() error {
	var root snapshot.ElementID
	if err := cmp.Or(r.Target.Validate(), r.Budget.Validate(), r.Options.Validate(), snapshot.CheckID(r.Since)); err != nil {
		return err
	}
	switch {
	case r.Root != "" && root.UnmarshalText([]byte(r.Root)) != nil:
		return root.UnmarshalText([]byte(r.Root))
	case r.Depth < 0 || r.Offset < 0:
		return invalid("--depth and --offset cannot be negative", "leave them out to show everything")
	case r.Offset > 0 && r.Root == "":
		return invalid("--offset pages through --root", "add --root ID")
	case r.Root != "" && r.Since != "":
		return invalid("--root and --since exclude each other", "give one of them")
	case r.NoScreenshot && r.needsPixels():
		return invalid("--no-screenshot contradicts a flag that asks for pixels", "leave one of them out")
	case !r.needsPixels() && (r.Engine != "" || r.Retina):
		return invalid("--capture-engine and --retina shape an image, and none was asked for", "add --path FILE or --screenshot")
	case (r.NoElements || r.ofScreen()) && (r.Root != "" || r.Since != "" || r.Annotate):
		return invalid("--root, --since and --annotate need a window's elements", "name a window and leave out --no-elements")
	case r.NoElements && r.Tree:
		return invalid("--tree and --no-elements exclude each other", "give one of them")
	case (r.ofScreen() || r.Mode == "frontmost") && r.Given(), r.ofScreen() && (r.Mode == "window" || r.ROI != ""):
		return invalid("this mode takes no window and no --roi", "leave out the mode, or the window's flags")
	case r.Mode == "area" && r.Region == "":
		return invalid("--mode area needs a region", "add --region x,y,width,height")
	case r.Path == "-" && r.Annotate:
		return invalid("--annotate makes two images, and standard output takes one", "give --path a file")
	}
	return nil
}

// ImageFormat is the format asked for, or else the one that the path names.
func (r Request) ImageFormat() string {
	if extension := strings.ToLower(filepath.Ext(r.Path)); r.Format == "" && (extension == ".jpg" || extension == ".jpeg") {
		return "jpg"
	}
	if r.Format == "" {
		return "png"
	}
	return r.Format
}
