package manage

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/jpeg"
	"image/png"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// ClipboardEmpty is the code for a clipboard or slot without the content asked for.
const ClipboardEmpty desktop.Code = "CLIPBOARD_EMPTY"

// MaxClipBytes is the most that one request puts on the clipboard.
const MaxClipBytes = 20 << 20

// Format describes the clipboard's content in one type.
type Format struct {
	Type string `json:"type"`
	Size int    `json:"size"`
}

func (f Format) String() string { return fmt.Sprintf("%s %d bytes", desktop.Plain(f.Type), f.Size) }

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

// portableType also takes the names that macOS gives the portable types.
func portableType(name string) string {
	return cmp.Or(map[string]string{
		"public.utf8-plain-text": desktop.ClipText, "public.plain-text": desktop.ClipText, "public.html": desktop.ClipHTML,
		"public.png": desktop.ClipPNG, "public.file-url": desktop.ClipFiles,
	}[name], name)
}

// GetClip is the arguments of `clipboard get`.
type GetClip struct {
	Type   string `json:"type,omitempty" alias:"prefer" help:"media type, such as text/html"`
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
}

// Attachments is the file that was asked for, or an image to show a model.
func (c Clip) Attachments() []receipts.Attachment { return c.attachments }

// Text is the type, and then the content, quoted.
func (c Clip) Text() string {
	const mostNamed = 12
	lines := []string{c.String()}
	if others := slices.DeleteFunc(slices.Clone(c.Formats), func(f Format) bool { return f.Type == c.Type }); len(others) > 0 {
		names := eachLine(others[:min(len(others), mostNamed)], func(f Format) string { return desktop.Plain(f.Type) })
		lines[0] += " (also " + strings.ReplaceAll(names, "\n", ", ") + mark(len(others) > mostNamed, "and more") + ")"
	}
	switch {
	case c.Path != "":
		lines[0] += " written to " + desktop.Quote(c.Path)
	case c.Files != nil:
		lines = append(lines, eachLine(c.Files, desktop.Quote))
	case c.Content != nil:
		lines = append(lines, desktop.Quote(*c.Content))
	default:
		lines = append(lines, "(not text: clipboard get --output FILE writes it)")
	}
	if c.Next != 0 {
		lines = append(lines, fmt.Sprintf("(%d more bytes: clipboard get --offset %d)", c.Size-c.Next, c.Next))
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
		types = []string{portableType(r.Type)}
	}
	result := Clip{Formats: formatsOf(clip), Path: r.Output}
	format, found := pickFormat(clip, types...)
	if !found {
		return Clip{}, desktop.Errorf(ClipboardEmpty, "the clipboard holds no %s", desktop.Quote(types[0])).
			WithCandidates(strings.Split(eachLine(result.Formats, Format.String), "\n")).WithHint("choose one of its types with --type")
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
	const defaultBudget, heading = 16000, 400
	start, room := min(r.Offset, len(text)), max(cmp.Or(r.Bytes, defaultBudget)-heading, heading)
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
	Text *string `json:"text,omitempty" arg:"TEXT" alias:"also-text" help:"the text"`
	// FilePath is read by the caller, which sends Data in its place.
	FilePath string   `json:"file_path,omitempty" help:"copy this image's or text file's content"`
	Files    []string `json:"files,omitempty" alias:"file" help:"copy these files, as a file manager does"`
	Data     []byte   `json:"data_base64,omitempty" mcp:"-" help:"content of any type, in base64"`
	Type     string   `json:"type,omitempty" alias:"uti" help:"media type, such as text/html"`
}

// Validate refuses a request without content, or with too much.
func (r SetClip) Validate() error {
	size := len(r.Data)
	if r.Text != nil {
		size += len(*r.Text)
	}
	switch {
	case r.Text == nil && len(r.Data)+len(r.Files) == 0 && r.FilePath == "":
		return invalid("there is nothing to set", "give text, --file-path or --files; `clipboard clear` empties it")
	case size > MaxClipBytes:
		return desktop.Errorf(desktop.LimitExceeded, "the content is over %d MB", MaxClipBytes>>20).WithHint("copy it as a file, with --files")
	}
	return nil
}

func (r SetClip) clip() (clip desktop.Clip, err error) {
	add := func(kind string, data []byte) {
		if _, taken := pickFormat(clip, kind); !taken {
			clip.Formats = append(clip.Formats, desktop.ClipFormat{Type: kind, Data: data})
		}
	}
	kind, data := portableType(r.Type), r.Data
	switch {
	case len(data) > 0 && kind == "":
		if kind, data, err = recognize(data); err != nil {
			return clip, err
		}
		add(kind, data)
	case len(data) > 0:
		add(kind, data)
	case r.Text != nil && kind != "":
		add(kind, []byte(*r.Text))
	}
	if r.Text != nil {
		add(desktop.ClipText, []byte(*r.Text))
	}
	if len(r.Files) > 0 {
		add(desktop.ClipFiles, []byte(eachLine(r.Files, func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() })))
		add(desktop.ClipText, []byte(strings.Join(r.Files, "\n")))
	}
	return clip, nil
}

// recognize tells an image from text. A JPEG becomes a PNG, which every app takes.
func recognize(data []byte) (kind string, content []byte, err error) {
	const mostPixels = 64 << 20
	switch kind = http.DetectContentType(data); {
	case kind == desktop.ClipPNG:
		return kind, data, nil
	case kind == "image/jpeg":
		if size, err := jpeg.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height > mostPixels {
			return "", nil, desktop.Errorf(desktop.LimitExceeded, "the image is over %d megapixels", mostPixels>>20).WithHint("copy it as a file, with --files")
		}
		picture, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			return "", nil, desktop.Errorf(desktop.InvalidArgument, "the image cannot be read: %w", err).WithHint("give a whole PNG or JPEG file")
		}
		var encoded bytes.Buffer
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
		return desktop.ClipPNG, encoded.Bytes(), err
	case utf8.Valid(data) && !bytes.ContainsRune(data, 0):
		return desktop.ClipText, data, nil
	}
	return "", nil, invalid("the content is neither UTF-8 text, PNG nor JPEG", "name its type with --type, or copy the file itself with --files")
}

// SetClip replaces the clipboard's content.
func (m *Manager) SetClip(ctx context.Context, r SetClip) (*Result, error) {
	clip, err := r.clip()
	if err != nil {
		return nil, err
	}
	return m.writeClip(ctx, "clipboard set", clip)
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
