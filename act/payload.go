package act

import (
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

// MaxPayloadBytes is the most content that one command puts on the clipboard.
const MaxPayloadBytes = 10 << 20

// Payload is content for the clipboard, as a caller gives it.
type Payload struct {
	Text string `json:"text,omitempty" arg:"TEXT" help:"the text, taken literally"`
	// FilePath is read in the calling process, which puts it in Data.
	FilePath string `json:"file_path,omitempty" alias:"file" help:"take this file's content"`
	Data     []byte `json:"data_base64,omitempty" help:"content of the type uti"`
	Type     string `json:"uti,omitempty" alias:"type" help:"such as image/png or text/html"`
	AlsoText string `json:"also_text,omitempty" mcp:"-" help:"plain text for apps that do not take that type"`
}

// Given reports whether there is any content.
func (p Payload) Given() bool { return p.Text != "" || p.FilePath != "" || len(p.Data) > 0 }

// Validate refuses content that is given twice, lacks its type or is too large.
func (p Payload) Validate() error {
	switch {
	case see.Count(p.Text != "", p.FilePath != "", len(p.Data) > 0) > 1:
		return invalid("text, --file-path and --data-base64 exclude each other", "give one of them")
	case p.FilePath != "":
		return invalid("a host reads no files", "give the file's content in data_base64")
	case len(p.Data) > 0 && p.Type == "":
		return invalid("--data-base64 needs its type", "add --uti, such as --uti image/png")
	case !p.Given() && (p.Type != "" || p.AlsoText != ""):
		return invalid("--uti and --also-text go with content, and there is none", "give text, --file-path or --data-base64")
	case p.AlsoText != "" && p.portableType() == desktop.ClipText:
		return invalid("--also-text goes with content that is not plain text", "leave it out")
	case len(p.Text)+len(p.Data)+len(p.AlsoText) > MaxPayloadBytes:
		return desktop.Errorf(desktop.LimitExceeded, "the content is over %d MB", MaxPayloadBytes>>20).WithHint("open it as a file, or send it in parts")
	case p.portableType() == desktop.ClipText && !utf8.Valid(p.Data):
		return invalid("the text is not UTF-8", "convert it, or give its type with --uti")
	}
	return nil
}

// portableType also takes the macOS names of the types that every platform has.
func (p Payload) portableType() string {
	switch p.Type {
	case "", "public.utf8-plain-text", "public.plain-text":
		return desktop.ClipText
	case "public.html":
		return desktop.ClipHTML
	case "public.png":
		return desktop.ClipPNG
	}
	return p.Type
}

// Clip is the content in each of its formats.
func (p Payload) Clip() desktop.Clip {
	formats := []desktop.ClipFormat{{Type: p.portableType(), Data: append([]byte(p.Text), p.Data...)}}
	if p.AlsoText != "" {
		formats = append(formats, desktop.ClipFormat{Type: desktop.ClipText, Data: []byte(p.AlsoText)})
	}
	return desktop.Clip{Formats: formats}
}
