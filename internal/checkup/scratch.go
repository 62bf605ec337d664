package checkup

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/see"
)

// sample needs more than ASCII, more than one plane of Unicode, and more than one font.
const sample = "héllo 世界 🙂"

// scratch is a document of our own in a real editor. Its window is known by the
// document's random name, so that no step can reach one of the person's.
type scratch struct {
	*shell
	dir, path string

	window see.WindowInfo
	// running are the apps from before the editor was launched; nil until then.
	running *see.AppList
}

func newScratch(s *shell, content string) (*scratch, error) {
	dir, err := os.MkdirTemp("", "deskhand-")
	if err != nil {
		return nil, fileError(err)
	}
	doc := &scratch{shell: s, dir: dir, path: filepath.Join(dir, "scratch-"+strings.ToLower(rand.Text()[:6])+".txt")}
	if err := os.WriteFile(doc.path, []byte(content), 0o600); err != nil {
		doc.remove()
		return nil, fileError(err)
	}
	return doc, nil
}

func (d *scratch) remove() { _ = os.RemoveAll(d.dir) }

// settings is a folder for a Linux editor's settings.
func (d *scratch) settings() string { return filepath.Join(d.dir, ".settings") }

// apart holds the variables that keep a Linux editor out of the person's
// settings, recent files and last session, which it would otherwise reopen.
func (d *scratch) apart() []string {
	return []string{"XDG_CONFIG_HOME=" + d.settings(), "XDG_DATA_HOME=" + d.settings(), "GSETTINGS_BACKEND=memory"}
}

// open shows the document in a window of its own, by these arguments of `app launch`.
func (d *scratch) open(ctx context.Context, launch ...string) error {
	apps, err := ask[see.AppList](ctx, d.shell, "app", "list", "--include-background")
	if err != nil {
		return err
	}
	d.running = &apps.Data
	if err := d.step(ctx, append([]string{"app", "launch"}, launch...)...); err != nil {
		return err
	}
	// An editor may bring back its last documents before it opens ours.
	return expect(ctx, "the editor opened no window for the scratch document", func() (bool, error) {
		err := d.locate(ctx)
		return d.window.ID != 0, err
	})
}

func (d *scratch) locate(ctx context.Context) error {
	list, err := ask[see.WindowList](ctx, d.shell, "window", "list")
	for _, w := range list.Data.Windows {
		if strings.Contains(w.Title, strings.TrimSuffix(filepath.Base(d.path), ".txt")) && !w.Dialog {
			d.window = w
		}
	}
	return err
}

// on aims a command at the document's window.
func (d *scratch) on(words ...string) []string {
	return slices.Concat(words, []string{"--window-id", fmt.Sprint(d.window.ID)})
}

// ownsEditor reports whether the editor's process was started for this document.
func (d *scratch) ownsEditor() bool {
	return !slices.ContainsFunc(d.running.Apps, func(app see.AppInfo) bool { return app.PID == d.window.PID })
}

// close closes the window, and quits an editor that was started for it.
func (d *scratch) close(ctx context.Context) error {
	ctx, cancel := despiteInterrupt(ctx)
	defer cancel()
	if d.window.ID == 0 && d.running != nil {
		// The launch may have been cut short.
		_ = d.locate(ctx)
	}
	if d.window.ID == 0 {
		return nil
	}
	err := d.step(ctx, d.on("window", "close")...)
	quit := []string{"app", "quit", "--pid", fmt.Sprint(d.window.PID)}
	switch {
	case !d.ownsEditor():
	case d.Mac && err == nil:
		err = d.step(ctx, quit...)
	case !d.Mac && err != nil:
		// It asks about unsaved text, and holds no document but ours.
		err = d.step(ctx, append(quit, "--force", "--confirm")...)
	}
	return err
}

// expectFile waits for the editor to have written text, with or without a last line break.
func expectFile(ctx context.Context, path, text string) error {
	return expect(ctx, "the saved file does not hold the text that was entered", func() (bool, error) {
		content, _ := os.ReadFile(path)
		return strings.TrimSuffix(string(content), "\n") == text, nil
	})
}

// expect looks at something that sends no event, until it holds or time is up.
func expect(ctx context.Context, otherwise string, holds func() (bool, error)) error {
	const patience, pace = 10 * time.Second, 50 * time.Millisecond
	for deadline := time.Now().Add(patience); ; {
		if ok, err := holds(); ok || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return faulty("%s", otherwise)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pace):
		}
	}
}
