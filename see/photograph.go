package see

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/deskhand/deskhand/capture"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/snapshot"
)

// photograph adds the pixels of a look to a result.
func (o *Observer) photograph(ctx context.Context, look *Look, req Request, room int, result *Result) (snapshot.Picture, error) {
	order := capture.Request{
		Options: req.Options, Windows: look.Desktop, AllScreens: req.Mode == "multi", TreeHash: contentHash(look),
		Fresh: req.Fresh, Annotate: req.Annotate, OCR: req.OCR, Withhold: func(app desktop.App) bool { return o.admit(app) != nil },
	}
	order.Format = req.ImageFormat()
	result.Mode = cmp.Or(req.Mode, "window")
	switch w := look.Window(); {
	case req.Region != "":
		result.Mode = "area"
	case req.ofScreen():
		result.Mode = cmp.Or(req.Mode, "screen")
	case w.ID == 0:
		return nil, desktop.Errorf(desktop.WindowNotFound, "%s has no window to capture", desktop.AppName(w.App.Name)).WithHint("use --mode screen")
	default:
		order.Window, order.Attached = &w, filter(look.Windows[1:], func(w desktop.Window) bool { return w.OnScreen })
	}
	for _, e := range result.Elements {
		if req.Annotate && e.Actionable && !e.Bounds.Empty() {
			order.Labels = append(order.Labels, capture.Label{ID: e.ID.String(), Bounds: e.Bounds})
		}
	}
	shot, err := o.capture.Take(ctx, order)
	if err != nil {
		return nil, err
	}
	result.Capture, result.Context, result.marks = &shot.Info, &shot.Context, []receipts.CaptureMark{shot.Mark}
	// A model that asked for the labelled image has no use for the plain one.
	if req.WantsImage() && (req.Path != "" || !req.Annotate) {
		result.Raw, shot.Info.Path = req.Path, req.Path
		result.attach(receipts.Attachment{Path: req.Path, MIME: shot.MIME, Data: shot.Bytes, FileOnly: req.Path != "" && !req.Screenshot})
	}
	if req.Annotate {
		if extension := filepath.Ext(req.Path); req.Path != "" {
			result.Annotated = strings.TrimSuffix(req.Path, extension) + "_annotated" + extension
		}
		result.attach(receipts.Attachment{Path: result.Annotated, MIME: shot.MIME, Data: shot.Annotated})
	}
	if n := len(shot.Unlabelled); n > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%d IDs found no room on the image; narrow it with --roi", n))
	}
	result.addLines(shot.Lines, room)
	return shot.Picture, nil
}

func (r *Result) attach(image receipts.Attachment) {
	r.attachments = append(r.attachments, image)
	if image.Path != "" {
		r.Files = append(r.Files, File{image.Path, image.MIME})
	}
}

// addLines adds the text that OCR found and the elements do not already say.
func (r *Result) addLines(lines []capture.Line, room int) {
	for _, e := range r.Elements {
		room -= len(e.line()) + 1
	}
	var found []Element
	for _, line := range lines {
		known := func(e Element) bool {
			return e.Bounds.Overlaps(line.Bounds) && strings.Contains(e.Label+" "+e.Value, line.Text)
		}
		if len(filter(r.Elements, known)) == 0 {
			found = append(found, Element{Role: desktop.RoleStaticText, Label: line.Text, Bounds: line.Bounds, Enabled: true, At: &line.At, Confidence: line.Confidence})
		}
	}
	fitting := page(found, room, Element.line)
	r.Elements = append(r.Elements, fitting...)
	if over := len(found) - len(fitting); over > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%d lines of OCR are over the budget; narrow the image with --roi", over))
	}
}
