// Package ocr reads text from pixels with the Tesseract program.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"image"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

const (
	patience    = time.Minute
	installHint = "install it (Debian and Ubuntu: `apt install tesseract-ocr tesseract-ocr-eng`), or leave out --ocr and look at the image"
)

// Tesseract implements [desktop.OCR] for English and other unaccented Latin text.
type Tesseract struct{}

// Recognize returns the lines of text in img, in reading order. Words that stand
// far apart, such as the labels of two buttons, are separate lines.
func (Tesseract) Recognize(ctx context.Context, img *image.RGBA) ([]desktop.TextLine, error) {
	program, err := exec.LookPath("tesseract")
	if err != nil {
		return nil, desktop.Errorf(desktop.Unsupported, "OCR needs the tesseract program, which is not on the PATH").WithHint(installHint)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	zoom := zoomFor(img.Rect.Size())
	// Mode 11 looks for scattered text. The page is already dark on light, so
	// a second, inverted reading is waste.
	cmd := exec.CommandContext(ctx, program, "stdin", "stdout", "--psm", "11", "--dpi", "300",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
	// Its threads spin, which makes it slower on all but idle machines.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	cmd.Stdin = bytes.NewReader(enlargedPGM(inkOf(img), zoom))
	table, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, desktop.AsError(ctx.Err()).WithHint("read a smaller part with --roi")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return nil, desktop.Errorf(desktop.CaptureFailed, "tesseract failed (%w): %s", err, desktop.Plain(complaint)).
			WithHint("check that `tesseract --list-langs` names eng; the Debian package is tesseract-ocr-eng")
	}
	if err != nil {
		return nil, desktop.Errorf(desktop.CaptureFailed, "run tesseract: %w", err).WithHint(installHint)
	}
	lines := joinWords(parseWords(string(table)))
	for i := range lines {
		box := lines[i].Box.Sub(image.Pt(margin, margin))
		lines[i].Box = image.Rectangle{Min: box.Min.Div(zoom), Max: box.Max.Add(image.Pt(zoom-1, zoom-1)).Div(zoom)}.Add(img.Rect.Min).Intersect(img.Rect)
	}
	return lines, nil
}
