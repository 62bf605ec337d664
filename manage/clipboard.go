package manage

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// ClipboardEmpty is the code for a clipboard or slot without the content asked for.
const ClipboardEmpty desktop.Code = "CLIPBOARD_EMPTY"

// Format describes the clipboard's content in one type.
type Format struct {
	Type string `json:"type"`
	Size int    `json:"size"`
}

func (f Format) String() string { return fmt.Sprintf("%s %d bytes", desktop.Plain(f.Type), f.Size) }

func listFormats(formats []Format) string {
	return strings.Join(spellEach(formats, Format.String), ", ")
}

func formatsOf(clip desktop.Clip) []Format {
	formats := make([]Format, len(clip.Formats))
	for i, format := range clip.Formats {
		formats[i] = Format{format.Type, len(format.Data)}
	}
	return formats
}

func pickFormat(clip desktop.Clip, types ...string) (desktop.ClipFormat, bool) {
	for _, kind := range types {
		if at := slices.IndexFunc(clip.Formats, func(f desktop.ClipFormat) bool { return f.Type == kind }); at >= 0 {
			return clip.Formats[at], true
		}
	}
	return desktop.ClipFormat{}, false
}

// GetClip is the arguments of `clipboard get`.
type GetClip struct {
	Type   string `json:"uti,omitempty" alias:"type,prefer" help:"such as image/png or text/html"`
	Output string `json:"output,omitempty" alias:"o" mcp:"-" help:"write the exact bytes to this file, or - for standard output"`
	Offset int    `json:"offset,omitempty" help:"bytes of text to skip"`
	see.Budget
}

// Validate refuses a negative offset.
func (r GetClip) Validate() error {
	if r.Offset < 0 {
		return invalid("--offset cannot be negative", "leave it out to read from the start")
	}
	return r.Budget.Validate()
}

// Clip is the reply of `clipboard get`.
type Clip struct {
	Format
	// Formats lists every type on the clipboard.
	Formats []Format `json:"formats"`
	Content *string  `json:"text,omitempty"`
	// Next is the offset of the text that did not fit.
	Next  int      `json:"next_offset,omitempty"`
	Files []string `json:"files,omitempty"`
	Path  string   `json:"file_path,omitempty"`

	attachments []receipts.Attachment
	// picked says that the request named the type, as the next one must too.
	picked bool
}

// Attachments is the file that was asked for, or an image to show a model.
func (c Clip) Attachments() []receipts.Attachment { return c.attachments }

// Text is the type, and then the content, quoted.
func (c Clip) Text() string {
	const mostNamed = 12
	lines := []string{c.String()}
	if others := slices.DeleteFunc(slices.Clone(c.Formats), func(f Format) bool { return f.Type == c.Type }); len(others) > 0 {
		names := spellEach(others[:min(len(others), mostNamed)], func(f Format) string { return desktop.Plain(f.Type) })
		lines[0] += " (also " + strings.Join(names, ", ") + suffixIf(len(others) > mostNamed, "and more") + ")"
	}
	again := "clipboard get" + suffixIf(c.picked, "--uti "+desktop.Quote(c.Type))
	switch {
	case c.Path != "":
		lines[0] += " written to " + desktop.Quote(c.Path)
	case c.Files != nil:
		lines = append(lines, eachLine(c.Files, desktop.Quote))
	case c.Content != nil:
		lines = append(lines, desktop.Quote(*c.Content))
	default:
		lines = append(lines, "(not text: "+again+" --output FILE writes it)")
	}
	if c.Next != 0 {
		lines = append(lines, fmt.Sprintf("(%d more bytes: %s --offset %d)", c.Size-c.Next, again, c.Next))
	}
	return strings.Join(lines, "\n")
}

// readClip reads the clipboard, unless it holds a secret.
func (m *Manager) readClip(ctx context.Context) (desktop.Clip, error) {
	// A broken policy stops every read, and this one concerns no app.
	if err := m.AdmitReading(); err != nil {
		return desktop.Clip{}, err
	}
	clip, err := m.Platform.Clipboard.ReadClip(ctx)
	if err == nil && clip.Concealed {
		return desktop.Clip{}, desktop.Errorf(desktop.PolicyDenied, "the clipboard holds something that its owner marked as a secret").
			WithHint("it can be pasted, but neither read nor saved")
	}
	return clip, err
}

// GetClip reads the clipboard.
func (m *Manager) GetClip(ctx context.Context, r GetClip) (Clip, error) {
	clip, err := m.readClip(ctx)
	if err != nil {
		return Clip{}, err
	}
	if len(clip.Formats) == 0 {
		return Clip{}, desktop.Errorf(ClipboardEmpty, "the clipboard is empty").WithHint("copy something first")
	}
	types := []string{desktop.ClipText, desktop.ClipPNG, desktop.ClipFiles, clip.Formats[0].Type}
	if files, _ := pickFormat(clip, desktop.ClipFiles); bytes.HasPrefix(files.Data, []byte("file:")) {
		types[0] = desktop.ClipFiles
	}
	if strings.HasSuffix(strings.ToLower(r.Output), ".png") {
		types = []string{desktop.ClipPNG}
	}
	if r.Type != "" {
		types = []string{act.Payload{Type: r.Type}.Clip().Formats[0].Type}
	}
	result := Clip{Formats: formatsOf(clip), Path: r.Output, picked: r.Type != ""}
	format, found := pickFormat(clip, types...)
	if !found {
		return Clip{}, desktop.Errorf(ClipboardEmpty, "the clipboard holds no %s", desktop.Quote(types[0])).
			WithCandidates(spellEach(result.Formats, Format.String)).WithHint("choose one of its types with --uti")
	}
	result.Format = Format{format.Type, len(format.Data)}
	// Models refuse larger images.
	const largestShown = 3 << 20
	switch {
	case r.Output != "", format.Type == desktop.ClipPNG && len(format.Data) <= largestShown:
		result.attachments = []receipts.Attachment{{Path: r.Output, MIME: format.Type, Data: format.Data}}
	case format.Type == desktop.ClipText || utf8.Valid(format.Data):
		result.page(string(format.Data), r)
	}
	return result, nil
}

// page gives as much of the text as fits the budget once it is quoted.
func (c *Clip) page(text string, r GetClip) {
	const heading = 400
	start, room := min(r.Offset, len(text)), max(cmp.Or(r.Bytes, see.DefaultBudget)-heading, heading)
	text = text[start:]
	for at, char := range text {
		if room -= len(desktop.Plain(string(char))); room < 0 {
			text, c.Next = text[:at], start+at
			break
		}
	}
	c.Content = &text
	if c.Type != desktop.ClipFiles || c.Next != 0 || start != 0 {
		return
	}
	for link := range strings.FieldsSeq(text) {
		if parsed, err := url.Parse(link); err == nil && parsed.Scheme == "file" {
			link = parsed.Path
		}
		c.Files = append(c.Files, link)
	}
}

// SetClip is the arguments of `clipboard set`.
type SetClip struct {
	act.Payload
	Files []string `json:"files,omitempty" help:"copy these files, as a file manager does"`
}

// Validate wants content or files.
func (r SetClip) Validate() error {
	if r.Given() == (len(r.Files) > 0) {
		return invalid("the clipboard takes either content or files", "give one of text, --file-path and --files; `clipboard clear` empties it")
	}
	return r.Payload.Validate()
}

// SetClip replaces the clipboard's content.
func (m *Manager) SetClip(ctx context.Context, r SetClip) (*Result, error) {
	if len(r.Files) > 0 {
		r.Payload = act.Payload{
			Type: desktop.ClipFiles, AlsoText: strings.Join(r.Files, "\n"),
			Text: eachLine(r.Files, func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }),
		}
	}
	return m.writeClip(ctx, "clipboard set", r.Clip())
}

// ClearClip empties the clipboard.
func (m *Manager) ClearClip(ctx context.Context, _ struct{}) (*Result, error) {
	return m.writeClip(ctx, "clipboard clear", desktop.Clip{})
}

func (m *Manager) writeClip(ctx context.Context, verb string, clip desktop.Clip) (*Result, error) {
	if m.Transient && m.Platform.OS == "linux" && len(clip.Formats) > 0 {
		return nil, desktop.Errorf(desktop.Unsupported, "on X11 the clipboard lasts only as long as the process that set it").
			WithHint("leave out --no-remote, and the host will keep it")
	}
	a := m.begin(verb, desktop.Window{})
	a.intent.Mechanism, a.result.Formats = receipts.ClipboardTransfer, formatsOf(clip)
	if err := receipts.Clear(ctx, a.intent); err != nil {
		return nil, err
	}
	if _, err := m.Platform.Clipboard.WriteClip(ctx, clip); err != nil {
		return nil, err
	}
	now, err := m.Platform.Clipboard.ReadClip(ctx)
	if err != nil {
		a.note("it could not be read back: " + err.Error())
		return a.end(receipts.DispatchedUnverified), nil
	}
	lost := slices.ContainsFunc(clip.Formats, func(want desktop.ClipFormat) bool {
		got, _ := pickFormat(now, want.Type)
		return !bytes.Equal(got.Data, want.Data)
	})
	if lost || len(clip.Formats) == 0 && len(now.Formats) > 0 {
		return a.fail(receipts.Partial, desktop.Errorf(desktop.InteractionFailed, "the clipboard holds something else").
			WithHint("a clipboard manager or the person may have changed it; run `deskhand clipboard get`"))
	}
	return a.end(receipts.ConfirmedChange), nil
}
