package checkup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/userdirs"
)

type demoResult struct {
	Entered string `json:"text"`
	Image   string `json:"image"`
}

func (r demoResult) Text() string {
	return fmt.Sprintf("\nThe editor saved the text exactly as it was entered. Its window is in %s.", r.Image)
}

func demoCommand(system System) *command.Command {
	return command.Define(command.Spec{
		Name:    "demo",
		Summary: "Write and save a document in a real editor, printing each command and its reply",
		Details: "On Linux it uses Mousepad on a private desktop. On macOS it uses TextEdit on your screen; that has not yet been run on a Mac. " +
			"It leaves only demo.png, or demo-2.png and so on if that is not its own earlier image.",
		Example:  "deskhand demo",
		Kind:     command.Manages,
		Place:    command.InCaller,
		Deadline: 5 * time.Minute,
	}, func(ctx context.Context, call *command.Call, _ struct{}) (demoResult, error) {
		s := newShell(system, "demo")
		s.env = append(s.env, "DESKHAND_NO_REMOTE=", "DESKHAND_BRIDGE_SOCKET=", "DESKHAND_DESKTOP=")
		if s.transcript = call.Caller.Stdout; call.Caller.Request.View == bridge.DataView {
			s.transcript = call.Caller.Stderr
		}
		image := imageName()
		if err := call.Caller.Output(new(image)); err != nil {
			return demoResult{}, err
		}
		doc, err := newScratch(s, "")
		if err != nil {
			return demoResult{}, err
		}
		defer doc.remove()
		perform := doc.demoOnPrivateDesktop
		if system.Mac {
			perform = doc.demoOnScreen
		}
		if err := perform(ctx, image); err != nil {
			return demoResult{}, err
		}
		return demoResult{sample, image}, nil
	})
}

func (d *scratch) demoOnScreen(ctx context.Context, image string) error {
	fmt.Fprintln(d.transcript, "This has not yet been run on a Mac. It takes the focus: keep off the keyboard and mouse until it ends.")
	return cmp.Or(d.write(ctx, "TextEdit", image, "--foreground"), d.close(ctx))
}

func (d *scratch) demoOnPrivateDesktop(ctx context.Context, image string) (err error) {
	if _, err := exec.LookPath("mousepad"); err != nil {
		return missingPackage("the demo's editor, Mousepad,", "mousepad")
	}
	if err := cmp.Or(d.CheckPrivateDesktops(), d.keepSettingsApart()); err != nil {
		return err
	}
	d.noteMissingFonts(ctx)
	name := fmt.Sprint("demo-", os.Getpid())
	defer func() {
		ctx, cancel := despiteInterrupt(ctx)
		defer cancel()
		err = cmp.Or(err, d.step(ctx, "desktop", "stop", name))
	}()
	if err := d.step(ctx, "desktop", "start", name, "--size", "1280x800"); err != nil {
		return err
	}
	d.show("export", "DESKHAND_DESKTOP="+name)
	d.env = append(d.env, "DESKHAND_DESKTOP="+name)
	return d.write(ctx, "Mousepad", image)
}

// keepSettingsApart gives the whole desktop fresh settings and English menus.
// Deskhand's own policy stays in force.
func (d *scratch) keepSettingsApart() error {
	policy, err := userdirs.Config()
	if err != nil {
		return err
	}
	settings := d.settings()
	if err := cmp.Or(os.Mkdir(settings, 0o700), os.Symlink(policy, filepath.Join(settings, filepath.Base(policy)))); err != nil {
		return fileError(err)
	}
	d.env = slices.Concat(d.env, d.apart(), []string{"LC_ALL=C.UTF-8", "LANGUAGE=en"})
	return nil
}

func (d *scratch) noteMissingFonts(ctx context.Context) {
	for _, font := range [][2]string{{"4e16", "fonts-noto-cjk"}, {"1f642", "fonts-noto-color-emoji"}} {
		if found, err := exec.CommandContext(ctx, "fc-list", ":charset="+font[0]).Output(); err == nil && len(found) == 0 {
			fmt.Fprintf(d.transcript, "note: without the package %s, the image shows boxes for some of the text\n", font[1])
		}
	}
}

// write is the demo proper. consent holds the flags that let an action take the focus.
func (d *scratch) write(ctx context.Context, editor, image string, consent ...string) error {
	if err := d.open(ctx, editor, "--open", d.path); err != nil {
		return err
	}
	saved := filepath.Join(d.dir, "hello.txt")
	if err := d.step(ctx, d.on("see")...); err != nil {
		return err
	}
	for _, action := range [][]string{{"type", sample}, {"menu", "click", "File > Save As"}, {"dialog", "file", saved}} {
		if err := d.step(ctx, append(append(action, "--snapshot", "latest"), consent...)...); err != nil {
			return err
		}
	}
	if err := expectFile(ctx, saved, sample); err != nil {
		return err
	}
	content, err := os.ReadFile(saved)
	if err != nil {
		return fileError(err)
	}
	d.show("cat", saved)
	fmt.Fprintln(d.transcript, string(content))
	if err := d.step(ctx, d.on("see", "--no-elements", "--path", image)...); err != nil {
		return err
	}
	return signImage(image)
}
