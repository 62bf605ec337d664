package checkup

import (
	"cmp"
	"context"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// firstText is what the document holds when it is opened.
const firstText = "Deskhand is checking this window"

// trial is the self-test under way.
type trial struct {
	*scratch
	// area is the ID of the document's text area.
	area string
	// save is the path of the editor's Save item.
	save string
}

// proof tries one capability, and says what showed that it works.
type proof func(ctx context.Context) (evidence string, err error)

// capability is one line of the self-test. It is tried only if the one that it needs has worked.
type capability struct {
	name, needs string
	prove       proof
}

func (t *trial) capabilities() []capability {
	const launch, tree, menus = "launch", "tree", "menus"
	all := []capability{
		{launch, "", t.launch},
		{tree, launch, t.readTree},
		{"window management", launch, t.manageWindow},
		{"modern capture", launch, t.capture("modern")},
		{"classic capture", launch, t.capture("classic")},
		{"OCR", launch, t.recognize},
		{menus, launch, t.readMenus},
		{"accessibility value", tree, t.setValue},
		{"accessibility press", menus, t.pressSave},
		{"real keys", tree, t.typeKeys(receipts.GlobalEvents, "Real 123 é")},
		{"real pointer", tree, t.clickText(receipts.GlobalEvents)},
		{"clipboard", tree, t.paste},
	}
	if t.Mac {
		all = append(all,
			capability{"aimed keys", tree, t.typeKeys(receipts.TargetedEvents, "Aimed 456 é")},
			capability{"aimed pointer", tree, t.clickText(receipts.TargetedEvents)})
	}
	return all
}

func (d *scratch) selfTest(ctx context.Context) []finding {
	t := &trial{scratch: d}
	var found []finding
	worked := map[string]bool{"": true}
	for _, test := range t.capabilities() {
		if !worked[test.needs] || ctx.Err() != nil {
			found = append(found, finding{Name: test.name, Status: notTried, Detail: "it needs " + test.needs})
			continue
		}
		evidence, err := test.prove(ctx)
		worked[test.name] = err == nil
		found = append(found, judge(test.name, evidence, err, broken))
	}
	if err := t.finish(ctx); d.window.ID != 0 {
		found = append(found, judge("close", "the scratch window is gone", err, broken))
	}
	return found
}

// finish saves first, so that the editor closes without a question.
func (t *trial) finish(ctx context.Context) error {
	ctx, cancel := despiteInterrupt(ctx)
	defer cancel()
	if t.save != "" {
		_, _ = t.act(ctx, "menu", "click", t.save, "--foreground")
	}
	return t.close(ctx)
}

func (t *trial) launch(ctx context.Context) (string, error) {
	const opened = " opened a scratch document"
	if t.Mac {
		return "TextEdit" + opened, t.open(ctx, "TextEdit", "--open", t.path)
	}
	// Without its flag, each would hand the document to a running copy, as a tab beside the person's.
	for _, editor := range [][]string{{"mousepad", "--disable-server"}, {"featherpad", "--standalone"}, {"gedit", "--standalone"}} {
		if _, err := exec.LookPath(editor[0]); err == nil {
			return editor[0] + opened, t.open(ctx, slices.Concat([]string{"env", "--"}, t.apart(), editor, []string{t.path})...)
		}
	}
	return "", missingPackage("an editor to try (Mousepad, FeatherPad or gedit)", "mousepad")
}

func (t *trial) readTree(ctx context.Context) (string, error) {
	seen, err := ask[see.Result](ctx, t.shell, t.on("see")...)
	for _, e := range seen.Data.Elements {
		if e.Role == desktop.RoleTextArea && strings.TrimSpace(e.Value) == firstText {
			t.area = e.ID.String()
			return fmt.Sprintf("%d elements, with the document's text", seen.Data.Count), err
		}
	}
	return "", cmp.Or(err, error(faulty("none of the window's %d elements holds the document's text", seen.Data.Count)))
}

// act looks at the window afresh and acts on it, so that one failure does not cause the next.
func (t *trial) act(ctx context.Context, words ...string) (receipts.Mechanism, error) {
	if err := t.step(ctx, t.on("see")...); err != nil {
		return "", err
	}
	reply, err := ask[struct{}](ctx, t.shell, t.on(words...)...)
	return reply.Outcome.Mechanism, err
}

// actBy is act, held to one route.
func (t *trial) actBy(ctx context.Context, route receipts.Mechanism, words ...string) error {
	strategy := cmp.Or(map[receipts.Mechanism]string{receipts.GlobalEvents: "realOnly", receipts.TargetedEvents: "synthOnly"}[route], "actionOnly")
	taken, err := t.act(ctx, append(words, "--foreground", "--input-strategy", strategy)...)
	if err == nil && taken != route {
		return faulty("%s went by %s, not by %s", words[0], taken, route)
	}
	return err
}

func (t *trial) text(ctx context.Context) (string, error) {
	page, err := ask[see.TextPage](ctx, t.shell, t.on("text", "--on", t.area)...)
	return strings.TrimSuffix(page.Data.Content, "\n"), err
}

func (t *trial) expectText(ctx context.Context, want string) error {
	return expect(ctx, "the document does not hold the text that was entered", func() (bool, error) {
		text, err := t.text(ctx)
		return text == want, err
	})
}

func (t *trial) expectSelection(ctx context.Context, selected bool, otherwise string) error {
	return expect(ctx, otherwise, func() (bool, error) {
		state, err := ask[see.State](ctx, t.shell, t.on("state")...)
		return (state.Data.Selected != "") == selected, err
	})
}

func (t *trial) manageWindow(ctx context.Context) (string, error) {
	at := t.window.Bounds
	for _, words := range [][]string{
		{"move", "--x", fmt.Sprint(at.X + 20), "--y", fmt.Sprint(at.Y + 20)},
		{"resize", "--width", fmt.Sprint(at.Width + 20), "--height", fmt.Sprint(at.Height - 20)},
		{"minimize"},
		{"restore"},
		// Editors remember where their last window was.
		{"set-bounds", "--x", fmt.Sprint(at.X), "--y", fmt.Sprint(at.Y), "--width", fmt.Sprint(at.Width), "--height", fmt.Sprint(at.Height)},
		{"focus"},
	} {
		reply, err := ask[struct{}](ctx, t.shell, t.on(append([]string{"window"}, words...)...)...)
		if err != nil {
			return "", err
		}
		if reply.Outcome.State == receipts.DispatchedUnverified {
			return "", faulty("window %s could not be read back", words[0])
		}
	}
	return "moved, resized, minimized, restored and focused", nil
}

func (t *trial) capture(engine string) proof {
	return func(ctx context.Context) (string, error) {
		path := filepath.Join(t.dir, engine+".png")
		if err := t.step(ctx, t.on("see", "--no-elements", "--capture-engine", engine, "--path", path)...); err != nil {
			return "", err
		}
		file, err := os.Open(path)
		if err != nil {
			return "", fileError(err)
		}
		defer file.Close()
		picture, err := png.Decode(file)
		if err != nil {
			return "", faulty("the image cannot be read: %w", err)
		}
		size := picture.Bounds().Size()
		for i := range size.X * size.Y {
			if picture.At(i%size.X, i/size.X) != picture.At(0, 0) {
				return fmt.Sprintf("%dx%d pixels, not blank", size.X, size.Y), nil
			}
		}
		return "", faulty("the image is of one colour")
	}
}

func (t *trial) recognize(ctx context.Context) (string, error) {
	seen, err := ask[see.Result](ctx, t.shell, t.on("see", "--no-elements", "--ocr", "--path", filepath.Join(t.dir, "ocr.png"))...)
	if err == nil && !slices.ContainsFunc(seen.Data.Elements, func(e see.Element) bool { return e.At != nil && strings.Contains(e.Label, "checking") }) {
		err = faulty("the document's text was not found in its pixels")
	}
	return "found the document's text in its pixels", err
}

// readMenus knows Save by its shortcut, which is the same in every language.
func (t *trial) readMenus(ctx context.Context) (string, error) {
	list, err := ask[see.MenuList](ctx, t.shell, t.on("menu", "list")...)
	for _, menu := range list.Data.Menus {
		for _, item := range menu.Items {
			if item.Shortcut == "ctrl+s" && !t.Mac || item.Shortcut == "cmd+s" {
				t.save = menu.Title + " > " + item.Title
				return "listed, with Save and its shortcut", err
			}
		}
	}
	return "", cmp.Or(err, error(faulty("none of the %d menus has the shortcut for Save", len(list.Data.Menus))))
}

func (t *trial) setValue(ctx context.Context) (string, error) {
	if err := t.actBy(ctx, receipts.AccessibilityValue, "set-value", sample, "--on", t.area); err != nil {
		return "", err
	}
	return "wrote accents, Chinese and an emoji", t.expectText(ctx, sample)
}

func (t *trial) pressSave(ctx context.Context) (string, error) {
	text, err := t.text(ctx)
	if err != nil {
		return "", err
	}
	if text == firstText {
		return "", faulty("the document has not changed, so saving it would show nothing")
	}
	if err := t.actBy(ctx, receipts.AccessibilityAction, "menu", "click", t.save); err != nil {
		return "", err
	}
	return "pressed Save, and the file holds the text", expectFile(ctx, t.path, text)
}

func (t *trial) selectAll(ctx context.Context, route receipts.Mechanism) error {
	if err := t.actBy(ctx, route, "press", "mod+a", "--on", t.area); err != nil {
		return err
	}
	return t.expectSelection(ctx, true, "the shortcut for Select All selected nothing")
}

// typeKeys takes a text that no editor corrects or capitalises.
func (t *trial) typeKeys(route receipts.Mechanism, text string) proof {
	return func(ctx context.Context) (string, error) {
		if err := t.selectAll(ctx, route); err != nil {
			return "", err
		}
		if err := t.actBy(ctx, route, "type", text, "--on", t.area); err != nil {
			return "", err
		}
		return "a shortcut and typed text arrived", t.expectText(ctx, text)
	}
}

func (t *trial) clickText(route receipts.Mechanism) proof {
	return func(ctx context.Context) (string, error) {
		text, err := t.text(ctx)
		if err != nil {
			return "", err
		}
		if _, err := t.act(ctx, "select-text", text, "--on", t.area, "--foreground"); err != nil {
			return "", err
		}
		if err := t.expectSelection(ctx, true, "the text could not be selected"); err != nil {
			return "", err
		}
		if err := t.actBy(ctx, route, "click", t.area); err != nil {
			return "", err
		}
		return "a click ended the selection", t.expectSelection(ctx, false, "a click in the text did not end the selection")
	}
}

func (t *trial) paste(ctx context.Context) (_ string, err error) {
	const pasted = "Pasted 789"
	slot := fmt.Sprint("self-test-", os.Getpid())
	if err := t.selectAll(ctx, receipts.GlobalEvents); err != nil {
		return "", err
	}
	// Once it has been saved it must be restored, so neither may be interrupted.
	steady, cancel := despiteInterrupt(ctx)
	defer cancel()
	if err := t.step(steady, "clipboard", "save", slot); err != nil {
		return "", err
	}
	defer func() {
		ctx, cancel := despiteInterrupt(ctx)
		defer cancel()
		err = cmp.Or(t.step(ctx, "clipboard", "restore", slot), err)
	}()
	if err := t.step(ctx, "clipboard", "set", pasted); err != nil {
		return "", err
	}
	if err := t.actBy(ctx, receipts.GlobalEvents, "press", "mod+v"); err != nil {
		return "", err
	}
	return "the editor pasted from it, and it was put back", t.expectText(ctx, pasted)
}
