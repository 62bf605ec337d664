package e2e_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/manage"
	"github.com/deskhand/deskhand/receipts"
)

func TestTheClipboardIsSharedWithOtherPrograms(t *testing.T) {
	desk := testdesk.New(t)
	paste := func(kind string) string {
		return desk.Run(desk.Command("xclip", "-selection", "clipboard", "-o", "-t", kind)).Text
	}
	copyAs := func(kind, content string) {
		t.Helper()
		owner := desk.Command("xclip", "-quiet", "-selection", "clipboard", "-t", kind, desk.WriteFile("copied", content))
		if err := owner.Start(); err != nil {
			t.Fatal(err)
		}
		go func() { _ = owner.Wait() }()
		desk.Eventually("xclip to own the clipboard", func() bool { return paste(kind) == content })
	}
	desk.JSON("clipboard", "get").Fails(manage.ClipboardEmpty)

	const text = "héllo 世界\nsecond line"
	reply := manageDoes(t, desk, "clipboard", "set", text)
	manageEqual(t, "the clipboard", paste("UTF8_STRING"), text)
	manageEqual(t, "an echo", strings.Contains(reply.Text+desk.Deskhand("receipts", "list", "--json").Text, "second line"), false)
	refused(t, desk.JSON("clipboard", "set", "lost", "--no-remote"), desktop.Unsupported)
	manageEqual(t, "the clipboard", paste("UTF8_STRING"), text)
	desk.Pipe("piped", "clipboard", "set", "--file-path", "-").OK()
	manageEqual(t, "the clipboard", paste("UTF8_STRING"), "piped")

	const forged = "a\x1b[2J\nerror FORGED: x"
	copyAs("UTF8_STRING", forged)
	manageEqual(t, "the text", desk.JSON("clipboard", "get").OK().Field("data.text"), forged)
	manageHolds(t, desk.Deskhand("clipboard", "get").Text, `"a\x1b[2J\nerror FORGED: x"`)
	long := strings.Repeat("é\n", 9000)
	copyAs("UTF8_STRING", long)
	var pages string
	for offset := "0"; offset != ""; {
		page := desk.JSON("clipboard", "get", "--offset", offset).OK()
		pages, offset = pages+page.Field("data.text"), page.Field("data.next_offset")
	}
	manageEqual(t, "the pages being whole", pages == long, true)
	manageEqual(t, "the text fitting", len(desk.Deskhand("clipboard", "get").Text) <= 16000, true)

	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 30, 20))); err != nil {
		t.Fatal(err)
	}
	copyAs("image/png", picture.String())
	desk.JSON("clipboard", "get", "--output", "got.png").OK()
	manageEqual(t, "the image", manageRead(t, desk.Path("got.png")), picture.String())
	desk.JSON("clipboard", "save", "--slot", "a").OK()
	slot := filepath.Join(desk.Dir, "deskhand/clipboard-a.json")
	if info, err := os.Stat(slot); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the slot is %v, %v", info, err)
	}
	desk.JSON("clipboard", "save", "--slot", "../a").Fails(desktop.InvalidArgument)

	file := desk.WriteFile("a b#.txt", "x")
	manageDoes(t, desk, "clipboard", "set", "--files", "a b#.txt")
	manageHolds(t, paste("text/uri-list"), "file://"+desk.Home+"/a%20b%23.txt")
	manageEqual(t, "the file", desk.JSON("clipboard", "get").Field("data.files.0"), file)
	desk.JSON("clipboard", "get", "--output", "none.png").Fails(manage.ClipboardEmpty)
	manageDoes(t, desk, "clipboard", "clear")
	manageEqual(t, "the clipboard's types", paste("TARGETS"), "")

	desk.JSON("daemon", "stop").OK()
	manageDoes(t, desk, "clipboard", "restore", "--slot", "a")
	manageEqual(t, "the restored image", paste("image/png"), picture.String())
	refused(t, desk.JSON("clipboard", "restore", "--slot", "a"), manage.ClipboardEmpty)
	manageDoes(t, desk, "clipboard", "set", "text")
	manageDoes(t, desk, "clipboard", "set", "--file-path", "got.png")
	manageEqual(t, "the image", paste("image/png"), picture.String())

	copyAs("x-kde-passwordManagerHint", "secret")
	desk.JSON("clipboard", "get").Fails(desktop.PolicyDenied)
	desk.JSON("clipboard", "save").Fails(desktop.PolicyDenied)
}

func TestNotificationsArriveAndTheBarsAreRefused(t *testing.T) {
	desk := testdesk.Shared(t)
	refused(t, desk.JSON("notify", "nobody listens"), desktop.Unsupported)
	desk.Launch("Notifications", "/usr/bin/python3", manageTestdata("notifications.py"))
	manageEnds(t, desk, receipts.DispatchedUnverified, "notify", "<b>done</b>", "--title", "Réport")
	desk.AwaitWindow("| &lt;b&gt;done&lt;/b&gt;")

	desk.JSON("dock", "list").Fails(desktop.Unsupported)
	refused(t, desk.JSON("menubar", "click", "Clock"), desktop.Unsupported)
	refused(t, desk.JSON("script", "--source", "beep"), desktop.Unsupported)
}
