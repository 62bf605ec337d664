package x11

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deskhand/deskhand/desktop"
)

const (
	clipboard = "CLIPBOARD"
	// secretTarget is how password managers ask that content be kept out of histories.
	secretTarget = "x-kde-passwordManagerHint" //nolint:gosec // It is a type's name.
	// ownerPatience is how long the other side may take over one step of a transfer.
	ownerPatience = 2 * time.Second
	// mostClipBytes bounds all formats together. A screenshot comes in several
	// uncompressed ones.
	mostClipBytes = 256 << 20
)

// errOwnerChanged means that something else was copied during a read.
var errOwnerChanged = errors.New("the clipboard changed hands")

// textTargets are the names of plain text, best first.
func textTargets() []string {
	return []string{"UTF8_STRING", "text/plain;charset=utf-8", "text/plain;charset=UTF-8", "STRING", "text/plain", "TEXT"}
}

// isContent is false for the targets that ask about the selection or alter it,
// and for plain text, which is read once.
func isContent(target string) bool {
	return !strings.HasPrefix(target, "text/plain;") && !slices.Contains(textTargets(), target) && !slices.Contains([]string{
		"", "TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE", "INSERT_SELECTION", "INSERT_PROPERTY", "INCR", "COMPOUND_TEXT", secretTarget,
	}, target)
}

func clipTooLarge() error {
	return desktop.Errorf(desktop.LimitExceeded, "the clipboard's content is over %d MB", mostClipBytes>>20).WithHint("pass content of that size as a file")
}

func (c *conn) clipOwner() xproto.Window {
	reply, err := xproto.GetSelectionOwner(c.x, c.atom(clipboard)).Reply()
	if err != nil {
		return 0
	}
	return reply.Owner
}

// ReadClip fetches the clipboard's content in every format.
func (s *Server) ReadClip(ctx context.Context) (desktop.Clip, error) {
	return ask(ctx, s, func(c *conn) (desktop.Clip, error) {
		for range 3 {
			clip, err := c.readClip(ctx)
			if errors.Is(err, errPatience) {
				return clip, desktop.Errorf(desktop.AppNotResponding, "the program that holds the clipboard does not answer").
					WithHint("resume or close that program, or replace the content with `deskhand clipboard set`")
			}
			if !errors.Is(err, errOwnerChanged) {
				return clip, err
			}
		}
		return desktop.Clip{}, desktop.Errorf(desktop.Interrupted, "the clipboard keeps changing").WithHint("try again")
	})
}

func (c *conn) readClip(ctx context.Context) (desktop.Clip, error) {
	owner := c.clipOwner()
	if owner == 0 {
		return desktop.Clip{}, nil
	}
	if own := attached[offers](c).latest.Load(); own != nil && own.window == owner {
		return cloneClip(own.clip), nil
	}
	window, err := c.newWindow()
	if err != nil {
		return desktop.Clip{}, err
	}
	defer c.dropWindow(window)
	r := &clipReader{c: c, window: window, owner: owner, room: mostClipBytes, answers: make(chan xproto.Atom, 1), written: make(chan struct{}, 1)}
	if r.time, err = c.now(ctx); err != nil {
		return desktop.Clip{}, err
	}
	reading, abandon := context.WithCancel(ctx)
	defer abandon()
	defer c.listen(func(event xgb.Event) { r.hear(event, abandon) })()
	defer c.selectEvents(owner, xproto.EventMaskStructureNotify)()
	clip, err := r.readAll(reading)
	if ctx.Err() == nil && c.clipOwner() != owner {
		return desktop.Clip{}, errOwnerChanged
	}
	return clip, err
}

// clipReader fetches one owner's content into a window of its own, so that a
// late answer to an earlier read cannot be taken for this one's.
type clipReader struct {
	c             *conn
	window, owner xproto.Window
	time          xproto.Timestamp
	room          int
	answers       chan xproto.Atom
	written       chan struct{}
}

func (r *clipReader) hear(event xgb.Event, abandon func()) {
	switch e := event.(type) {
	case xproto.SelectionNotifyEvent:
		if e.Requestor == r.window && len(r.answers) == 0 {
			r.answers <- e.Property
		}
	case xproto.PropertyNotifyEvent:
		if e.Window == r.window && e.State == xproto.PropertyNewValue {
			desktop.Nudge(r.written)
		}
	case xproto.DestroyNotifyEvent:
		if e.Window == r.owner {
			abandon()
		}
	}
}

func (r *clipReader) readAll(ctx context.Context) (desktop.Clip, error) {
	var clip desktop.Clip
	list, err := r.fetch(ctx, "TARGETS")
	if err != nil {
		return clip, err
	}
	targets := textTargets() // The oldest programs cannot say what they have.
	if list != nil {
		targets = nil
		for _, atom := range words(list.Value) {
			targets = append(targets, r.c.atomName(xproto.Atom(atom)))
		}
	}
	clip.Concealed = slices.Contains(targets, secretTarget)
	wanted := slices.DeleteFunc(textTargets(), func(name string) bool { return !slices.Contains(targets, name) })
	wanted = append(wanted, slices.DeleteFunc(targets, func(name string) bool { return !isContent(name) })...)
	have := map[string]bool{}
	for _, target := range wanted {
		kind := target
		if !isContent(target) {
			kind = desktop.ClipText
		}
		if have[kind] {
			continue
		}
		content, err := r.fetch(ctx, target)
		if err != nil {
			return desktop.Clip{}, err
		}
		// Wider items are numbers of resources, which mean nothing once their owner is gone.
		if content != nil && content.Format == 8 {
			have[kind] = true
			clip.Formats = append(clip.Formats, desktop.ClipFormat{Type: kind, Data: portable(kind, content)})
		}
	}
	return clip, nil
}

// portable puts content in the form that the seam gives its type.
func portable(kind string, content *xproto.GetPropertyReply) []byte {
	data := content.Value
	switch {
	case kind == desktop.ClipText && content.Type == xproto.AtomString:
		data, _ = charmap.ISO8859_1.NewDecoder().Bytes(data)
	case kind == desktop.ClipHTML:
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	case kind == desktop.ClipFiles:
		data = bytes.Join(fileURLs(data), []byte("\n"))
	}
	return data
}

func fileURLs(list []byte) [][]byte {
	lines := bytes.FieldsFunc(list, func(char rune) bool { return char == '\r' || char == '\n' || char == 0 })
	return slices.DeleteFunc(lines, func(line []byte) bool { return line[0] == '#' })
}

// fetch gets one target, or nil if the owner declines.
func (r *clipReader) fetch(ctx context.Context, target string) (*xproto.GetPropertyReply, error) {
	c := r.c
	xproto.ConvertSelection(c.x, r.window, c.atom(clipboard), c.atom(target), c.atom(clipboard), r.time)
	property, err := await(ctx, c, r.answers, ownerPatience)
	if err != nil || property == 0 {
		return nil, err
	}
	whole, err := r.take(property)
	if err != nil || whole.Type != c.atom("INCR") {
		return whole, err
	}
	// Large content comes in pieces, each sent when the one before is deleted.
	whole.Value = nil
	for {
		if _, err := await(ctx, c, r.written, ownerPatience); err != nil {
			return nil, err
		}
		piece, err := r.take(property)
		switch {
		case err != nil:
			return nil, err
		case piece.Type == 0: // The signal was for a value already taken.
		case len(piece.Value) == 0:
			return whole, nil
		default:
			whole.Type, whole.Format, whole.Value = piece.Type, piece.Format, append(whole.Value, piece.Value...)
		}
	}
}

func (r *clipReader) take(property xproto.Atom) (*xproto.GetPropertyReply, error) {
	reply, err := xproto.GetProperty(r.c.x, true, r.window, property, xproto.GetPropertyTypeAny, 0, uint32(r.room/4)).Reply()
	if err != nil {
		return nil, err
	}
	if r.room -= len(reply.Value); reply.BytesAfter > 0 {
		return nil, clipTooLarge()
	}
	return reply, nil
}

func cloneClip(clip desktop.Clip) desktop.Clip {
	clip.Formats = slices.Clone(clip.Formats)
	for i := range clip.Formats {
		clip.Formats[i].Data = bytes.Clone(clip.Formats[i].Data)
	}
	return clip
}
