package x11_test

import (
	"bytes"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

func clipOf(kind, data string) desktop.Clip {
	return desktop.Clip{Formats: []desktop.ClipFormat{{Type: kind, Data: []byte(data)}}}
}

func clipData(clip desktop.Clip, kind string) string {
	if at := slices.IndexFunc(clip.Formats, func(f desktop.ClipFormat) bool { return f.Type == kind }); at >= 0 {
		return string(clip.Formats[at].Data)
	}
	return ""
}

func (d *desk) paste(t *testing.T, target string) string {
	t.Helper()
	return d.run(t, "xclip", "-selection", "clipboard", "-o", "-t", target)
}

func (d *desk) readClip(t *testing.T) desktop.Clip {
	t.Helper()
	clip, err := d.ReadClip(t.Context())
	deskOK(t, err)
	return clip
}

// copy has xclip take the clipboard, and returns once a read shows want as kind.
func (d *desk) copy(t *testing.T, target, data, kind, want string) *os.Process {
	t.Helper()
	file := filepath.Join(t.TempDir(), "content")
	deskOK(t, os.WriteFile(file, []byte(data), 0o600))
	owner := d.spawn(t, "xclip", "-quiet", "-selection", "clipboard", "-t", target, file)
	deskEventually(t, "the copy of "+target, func() (bool, any) {
		got := clipData(d.readClip(t), kind)
		return got == want, got[:min(len(got), 80)]
	})
	return owner
}

func TestOthersReadWhatWeOffer(t *testing.T) {
	d := deskStart(t)
	a := d.appStart(t, "gtk")
	clip := clipOf(desktop.ClipText, "Grüße")
	clip.Formats = append(clip.Formats, desktop.ClipFormat{Type: desktop.ClipFiles, Data: []byte("file:///a%20b\nfile:///c")})
	clip.Concealed = true
	offer, err := d.WriteClip(t.Context(), clip)
	deskOK(t, err)
	reads := func(want int) {
		t.Helper()
		count, known := offer.Reads()
		deskEqual(t, "the count of reads", count, want)
		deskEqual(t, "the count being known", known, true)
	}
	deskEqual(t, "the offer of text", strings.Contains(d.paste(t, "TARGETS"), "\nUTF8_STRING\n"), true)
	deskEqual(t, "the hint", d.paste(t, "x-kde-passwordManagerHint"), "secret")
	deskEqual(t, "our own read", clipData(d.readClip(t), desktop.ClipText), "Grüße")
	reads(0)
	d.send(t, a.Window, chords(t, "f5")...)
	a.expect(t, "pasted", "Grüße")
	reads(1)
	for target, want := range map[string]string{
		"STRING": "Gr\xfc\xdfe", "text/plain;charset=utf-8": "Grüße", "TEXT": "Grüße",
		"text/uri-list": "file:///a%20b\r\nfile:///c\r\n", "x-special/gnome-copied-files": "copy\nfile:///a%20b\nfile:///c",
	} {
		deskEqual(t, target, d.paste(t, target), want)
	}
	deskEqual(t, "two targets at once", d.run(t, "/usr/bin/python3", "testdata/xlib.py", "paste", "UTF8_STRING", "image/png"), "Grüße\nrefused\n")
	read, err := d.another(t).ReadClip(t.Context())
	deskOK(t, err)
	deskEqual(t, "concealment", read.Concealed, true)
	deskEqual(t, "the files", clipData(read, desktop.ClipFiles), "file:///a%20b\nfile:///c")

	current, err := offer.Current(t.Context())
	deskEqual(t, "being current and served", current && err == nil && d.Serving(), true)
	d.copy(t, "UTF8_STRING", "newer", desktop.ClipText, "newer")
	current, err = offer.Current(t.Context())
	deskEqual(t, "being replaced", !current && err == nil && !d.Serving(), true)

	offer, err = d.WriteClip(t.Context(), desktop.Clip{})
	deskOK(t, err)
	current, err = offer.Current(t.Context())
	deskEqual(t, "being cleared", current && err == nil && !d.Serving() && len(d.readClip(t).Formats) == 0, true)
	_, err = d.WriteClip(t.Context(), clipOf("TARGETS", "x"))
	deskRefused(t, err, desktop.InvalidArgument)
}

func TestWeReadWhatOthersOffer(t *testing.T) {
	d := deskStart(t)
	d.copy(t, "STRING", "K\xf6ln", desktop.ClipText, "Köln")
	d.copy(t, "text/html", "\xff\xfe<\x00b\x00>\x00", desktop.ClipHTML, "<b>")
	d.copy(t, "text/uri-list", "# note\r\nfile:///x\r\n", desktop.ClipFiles, "file:///x")

	a := d.appStart(t, "gtk")
	d.send(t, a.Window, chords(t, "f6")...)
	saved := d.readClip(t)
	size, err := png.DecodeConfig(strings.NewReader(clipData(saved, desktop.ClipPNG)))
	deskOK(t, err)
	deskEqual(t, "the image's width", size.Width, 300)
	for _, clip := range []desktop.Clip{clipOf(desktop.ClipText, "between"), saved} {
		_, err = d.WriteClip(t.Context(), clip)
		deskOK(t, err)
	}
	for _, kind := range []string{desktop.ClipPNG, "image/bmp"} {
		deskEqual(t, kind+" being restored", d.paste(t, kind) == clipData(saved, kind), true)
	}
}

func TestLargeContentTravelsInPieces(t *testing.T) {
	d := deskStart(t)
	data := make([]byte, 5<<20+3)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	d.copy(t, "image/png", string(data), desktop.ClipPNG, string(data))
	slices.Reverse(data)
	offer, err := d.WriteClip(t.Context(), clipOf(desktop.ClipPNG, string(data)))
	deskOK(t, err)
	deskEqual(t, "the paste being whole", bytes.Equal([]byte(d.paste(t, "image/png")), data), true)
	count, _ := offer.Reads()
	deskEqual(t, "the count of reads", count, 1)
}

func TestAHungOrDeadOwner(t *testing.T) {
	d := deskStart(t)
	owner := d.copy(t, "UTF8_STRING", "text", desktop.ClipText, "text")
	appStop(t, owner.Pid)
	_, err := d.ReadClip(t.Context())
	deskRefused(t, err, desktop.AppNotResponding)
	deskOK(t, owner.Kill())
	deskEqual(t, "the count of formats", len(d.readClip(t).Formats), 0)
}
