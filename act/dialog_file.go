package act

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
	"github.com/deskhand/deskhand/snapshot"
)

// DialogFile is the arguments of `dialog file`.
type DialogFile struct {
	Path      string   `json:"path" arg:"PATH" required:"true" help:"the file to open or save"`
	Name      string   `json:"name,omitempty" mcp:"-" help:"the file's name, if the path is its folder"`
	Select    string   `json:"select,omitempty" help:"the button to press (default Open, Save or the like)"`
	Overwrite bool     `json:"overwrite,omitempty" help:"replace a file that exists"`
	Answers   []string `json:"answer,omitempty" help:"the button to press in each question that follows, in order"`
	Options
}

// Validate refuses a path that no dialog could take.
func (f DialogFile) Validate() error {
	switch {
	case !filepath.IsAbs(f.Path) || strings.ContainsFunc(f.Path+f.Name, unicode.IsControl):
		return invalid("the path must be absolute, and on one line", "give the whole path")
	case strings.Contains(f.Name, "/"):
		return invalid("--name is a file's name alone", "give its folder as --path")
	case f.Strategy != "" || f.NoObserve:
		return invalid("a file dialog takes several steps, each read back", "leave out --input-strategy and --no-observe")
	}
	return f.Options.Validate()
}

// FileResult is the reply of `dialog file`.
type FileResult struct {
	*Result
	// SavedPath is the file that was seen to be written.
	SavedPath string `json:"saved_path,omitempty"`
}

// The labels of file dialogs, in English, German, French and Spanish.
var (
	saveLabels    = []string{"save", "export", "speichern", "sichern", "exportieren", "enregistrer", "exporter", "guardar", "exportar"}
	openLabels    = []string{"open", "import", "upload", "attach", "insert", "öffnen", "ouvrir", "abrir"}
	neutralLabels = []string{"choose", "select", "ok", "auswählen", "choisir", "sélectionner", "seleccionar"}
	nameLabels    = []string{"file name", "name", "save as", "export as", "directory", "dateiname", "sichern unter", "nom", "nom du fichier", "nombre"}
	otherFields   = []string{"search", "tags", "suchen", "rechercher", "buscar"}
	replaceLabels = []string{"replace", "overwrite", "yes", "ersetzen", "ja", "remplacer", "oui", "reemplazar", "sí"}
	keepLabels    = slices.Concat([]string{"no", "nein", "non"}, cancelLabels)
)

// stepWait is how long a file dialog gets for each step, and an app to write.
const stepWait = 5 * time.Second

// chooser is an open or save dialog that is being answered.
type chooser struct {
	*attempt
	DialogFile
	// dialog is as it was last read.
	dialog *dialog
	// accept is the button that ends it, unless the dialog has no tree.
	accept desktop.Handle
	// mentions counts the file's name in the app before such a dialog is answered.
	mentions int
	saves    bool
	// existing are the files that a save could have replaced.
	existing namesakes
	// sent says that the dialog has been touched.
	sent  bool
	saved string
	// judged is the verdict, and advice the next step if that is no success.
	judged verdict
	advice string
}

// DialogFile answers the open or save dialog that the snapshot showed.
func (a *Actor) DialogFile(ctx context.Context, session string, f DialogFile) (*FileResult, error) {
	f.Path = filepath.Join(f.Path, f.Name)
	c := &chooser{DialogFile: f}
	result, err := a.perform(ctx, session, "dialog file", f.Options, nil, c.plan)
	if result == nil {
		return nil, err
	}
	if err != nil && c.advice != "" {
		err = desktop.AsError(err).WithHint("%s", c.advice)
	}
	return &FileResult{result, c.saved}, err
}

func (c *chooser) plan(_ context.Context, t *attempt) (_ plan, err error) {
	c.attempt = t
	if _, c.dialog, err = t.findDialog(); err != nil {
		return plan{}, err
	}
	if len(c.dialog.parts) == 0 {
		return c.planUnseen()
	}
	button := c.dialog.first(isButton, slices.Concat(saveLabels, openLabels, neutralLabels)...)
	if c.Select != "" {
		if button, err = c.dialog.named(isButton, "button", c.Select); err != nil {
			return plan{}, err
		}
	}
	if err := c.recognize(button); err != nil {
		return plan{}, err
	}
	t.intent.Window, _ = t.before.WindowByID(c.dialog.Window)
	t.intent.Role, t.intent.Label, t.subject = button.Role, button.Name, c.dialog.Describe()
	return plan{[]route{{receipts.AccessibilityAction, c.answer}}, func(context.Context, *see.Look) verdict { return c.judged }}, nil
}

// recognize settles whether the dialog opens or saves, and checks the path for that.
// One that could be either is taken to save, which is the careful reading.
func (c *chooser) recognize(button *snapshot.Element) error {
	field := c.nameField()
	// A folded save panel of macOS has a pop-up of folders in place of the list.
	browses := len(c.dialog.those(func(e *snapshot.Element) bool {
		return e.Role == desktop.RoleList || e.Role == desktop.RoleTable || e.Role == desktop.RoleComboBox && c.isMac()
	})) > 0
	if button == nil || !browses || field == nil && slices.Contains(saveLabels, see.FoldLabel(button.Name)) {
		return desktop.Errorf(desktop.Unsupported, "%s does not look like an open or save dialog", c.dialog.Describe()).
			WithHint("name its button with --select, or use `dialog input` and `dialog click`")
	}
	c.accept = button.Handle
	return c.checkPath(see.FoldLabel(button.Name), field != nil)
}

// checkPath is given the word on the dialog's button, and whether it takes a name.
func (c *chooser) checkPath(label string, takesName bool) (err error) {
	info, missing := os.Stat(c.Path)
	isFolder := missing == nil && info.IsDir()
	c.saves = takesName && !slices.Contains(openLabels, label) && (!isFolder || slices.Contains(saveLabels, label))
	switch {
	case !c.saves && missing != nil:
		return desktop.Errorf(desktop.FileIO, "there is nothing to open: %w", missing).WithHint("check the path")
	case !c.saves:
		return nil
	case isFolder:
		return invalid(desktop.Quote(c.Path)+" is a folder", "add the file's name to the path")
	}
	if c.existing, err = readNamesakes(c.Path); err != nil || c.Overwrite {
		return err
	}
	return c.existing.refusal(c.Path)
}

func (c *chooser) isMac() bool { return c.platform.Mod == desktop.Command }

// nameField is the field that takes the file's name, or nil while none is shown.
func (c *chooser) nameField() *snapshot.Element {
	fields := c.dialog.those(func(e *snapshot.Element) bool {
		return e.Role == desktop.RoleTextField && e.State.Has(desktop.Editable) && !slices.Contains(otherFields, see.FoldLabel(e.Name))
	})
	// On macOS a search field or a file's row may be the only one, and a name has a label.
	if len(fields) == 1 && !c.isMac() {
		return fields[0]
	}
	return c.dialog.first(isField, nameLabels...)
}

// answer takes every step. Once one has been sent, a failure is a verdict.
func (c *chooser) answer(ctx context.Context) error {
	before, intent, subject := c.before, c.intent, c.subject
	err := c.submit(ctx)
	if err == nil {
		err = c.awaitOutcome(ctx)
	}
	// The changes that the reply lists are those of all the steps.
	c.before, c.subject, c.private = before, subject, nil
	c.intent.Window = intent.Window
	if err != nil && (c.sent || c.units > 0) {
		c.judged, c.advice = verdict{receipts.Partial, err.Error(), err}, desktop.AsError(err).Hint
		c.opts.WaitFor, err = desktop.Duration(quietForWindows), nil
	}
	return err
}

// submit enters the path and accepts it.
func (c *chooser) submit(ctx context.Context) error {
	if c.accept == "" {
		return c.submitUnseen(ctx)
	}
	if err := c.enterPath(ctx); err != nil {
		return err
	}
	return c.press(ctx, c.accept)
}

// send dispatches one step. Its gate is the dialog as it was last read.
func (c *chooser) send(ctx context.Context, prepare func() (plan, error)) error {
	c.snap = &snapshot.Snapshot{ID: c.snap.ID, View: c.before.View}
	c.intent.Chords, c.intent.Characters = nil, 0
	planned, err := prepare()
	if err != nil || len(planned.routes) == 0 {
		return err
	}
	tookFocus := c.intent.Foreground
	err = c.dispatch(ctx, planned.routes...)
	if c.sent = c.sent || err == nil || desktop.AsError(err).MaybeSent; tookFocus {
		c.intent.Mechanism, c.intent.Foreground = receipts.GlobalEvents, true
	}
	return err
}

// until reads the window again until ready holds, and reports whether it did.
func (c *chooser) until(ctx context.Context, patience time.Duration, ready func() bool) bool {
	for deadline := time.Now().Add(patience); ; {
		if look, err := c.lookAfter(ctx); err == nil {
			c.before = look
			if root := look.ByHandle(c.dialog.Handle); root != nil {
				c.dialog = dialogAt(look.View, root)
			}
			if ready() {
				return true
			}
		}
		if !c.waiter.Next(ctx, deadline) {
			return false
		}
	}
}

// stuck is the failure of a step, unless the request was cut short.
func stuck(ctx context.Context, what string) error {
	return cmp.Or(ctx.Err(), error(desktop.Errorf(desktop.InteractionFailed, "%s", what).WithHint("run `deskhand dialog list` to see how it stands")))
}

// prompt is a dialog in front that is not the chooser, or nil.
func (c *chooser) prompt() *dialog {
	if d, _ := dialogOf(c.before.View); d != nil && d.Handle != c.dialog.Handle && len(d.parts) > 0 {
		return d
	}
	return nil
}

func (c *chooser) enterPath(ctx context.Context) error {
	switch {
	case c.isMac() && !c.saves:
		return c.goTo(ctx, c.Path)
	case c.isMac():
		if err := c.goTo(ctx, filepath.Dir(c.Path)); err != nil {
			return err
		}
		return c.fill(ctx, c.nameField(), filepath.Base(c.Path))
	case c.nameField() == nil:
		if err := c.showLocation(ctx); err != nil {
			return err
		}
	}
	return c.fill(ctx, c.nameField(), c.Path)
}

// showLocation brings up the field that GTK's open dialog hides.
func (c *chooser) showLocation(ctx context.Context) error {
	if err := c.send(ctx, func() (plan, error) {
		planned, err := c.chord(ctx, desktop.Chord{Modifiers: desktop.Control, Key: "l"})
		for _, e := range c.dialog.those(func(e *snapshot.Element) bool {
			return e.NativeRole == "file chooser" || e.Name == "File Chooser Widget"
		}) {
			on := &target{window: c.intent.Window, element: e}
			planned.routes = slices.Insert(planned.routes, 0, c.accessibility(on, desktop.Action{Verb: desktop.VerbNamed, Text: "show_location"}))
		}
		return planned, err
	}); err != nil {
		return err
	}
	if !c.until(ctx, stepWait, func() bool { return c.nameField() != nil }) {
		return stuck(ctx, "the dialog shows no field for a path")
	}
	return nil
}

func (c *chooser) chord(ctx context.Context, chord desktop.Chord) (plan, error) {
	planned, err := c.planChords(ctx, nil, []desktop.Chord{chord}, 0, 0)
	if c.opts.Foreground {
		// A panel that another process draws may not get keys aimed at the app.
		planned.routes = slices.DeleteFunc(planned.routes, func(r route) bool { return r.mechanism == receipts.TargetedEvents })
	}
	return planned, err
}

// goTo uses the "Go to" sheet of macOS, where a name field takes no path.
func (c *chooser) goTo(ctx context.Context, path string) error {
	if err := c.send(ctx, func() (plan, error) {
		return c.chord(ctx, desktop.Chord{Modifiers: desktop.Command | desktop.Shift, Key: "g"})
	}); err != nil {
		return err
	}
	var field *snapshot.Element
	if !c.until(ctx, stepWait, func() bool {
		if sheet := c.prompt(); sheet != nil {
			if fields := sheet.those(takesText); len(fields) > 0 {
				field = fields[0]
			}
		}
		return field != nil
	}) {
		return stuck(ctx, "the panel did not open its Go to sheet, which may take --foreground")
	}
	if err := c.fill(ctx, field, path); err != nil {
		return err
	}
	if err := c.send(ctx, func() (plan, error) { return c.chord(ctx, desktop.Chord{Key: "return"}) }); err != nil {
		return err
	}
	if !c.until(ctx, stepWait, func() bool { return c.before.ByHandle(field.Handle) == nil }) {
		return stuck(ctx, "the panel did not go there")
	}
	return nil
}

// fill puts text in a field and reads it back: a completion would name another file.
func (c *chooser) fill(ctx context.Context, field *snapshot.Element, text string) error {
	if field == nil {
		return stuck(ctx, "the dialog shows no field for the name")
	}
	var on *target
	if err := c.send(ctx, func() (_ plan, err error) {
		if on, err = c.use(ctx, field); err != nil {
			return plan{}, err
		}
		return c.planEntry(ctx, on, true, entry{text: text, replace: true})
	}); err != nil {
		return err
	}
	if !c.until(ctx, stepWait, func() bool {
		now, _ := c.readText(ctx, on)
		return now.Content == text
	}) {
		return stuck(ctx, "the dialog's field holds something other than the path, so it was not accepted")
	}
	return nil
}

// press presses a button once it is enabled.
func (c *chooser) press(ctx context.Context, h desktop.Handle) error {
	var button *snapshot.Element
	if !c.until(ctx, stepWait, func() bool {
		button = c.before.ByHandle(h)
		return button != nil && !button.State.Has(desktop.Disabled)
	}) {
		return stuck(ctx, "the dialog does not accept that path")
	}
	return c.send(ctx, func() (plan, error) {
		on, err := c.use(ctx, button)
		if err != nil {
			return plan{}, err
		}
		return plan{routes: c.clickRoutes(on)}, nil
	})
}

// awaitOutcome waits until the dialog has closed and a saved file is there.
func (c *chooser) awaitOutcome(ctx context.Context) error {
	var answered desktop.Handle
	for {
		var prompt *dialog
		ended := c.until(ctx, cmp.Or(c.WaitFor.Std(), stepWait), func() bool {
			if prompt = c.prompt(); prompt != nil && prompt.Handle == answered {
				prompt = nil
			}
			if c.saves {
				c.saved = c.existing.written(c.Path)
			}
			if c.dialog.isOpen(c.before) {
				return prompt != nil
			}
			return len(c.Answers) == 0 && (!c.saves || c.saved != "") || prompt != nil && c.isAsking(prompt)
		})
		switch open := c.dialog.isOpen(c.before); {
		case ended && !open && prompt != nil && len(c.Answers) > 0:
			if err := c.reply(ctx, prompt); err != nil {
				return err
			}
			answered = prompt.Handle
			continue
		case !open && c.saved != "":
			c.judged = verdict{state: receipts.ConfirmedChange, detail: "saved " + desktop.Quote(c.saved)}
			return nil
		case !open && !c.saves && c.accept == "":
			return c.confirmUnseen(ctx)
		case !open && !c.saves:
			c.judged = confirmed
			return nil
		case !ended && open:
			return stuck(ctx, "the dialog is still open")
		case !ended:
			return stuck(ctx, "the dialog has closed, but no file has been written there yet")
		case answered != "" || !c.asksToReplace(prompt):
			return desktop.Errorf(desktop.TargetBlocked, "%s has opened, and waits for an answer", prompt.Describe()).
				WithHint("read it in the changes, and answer with `deskhand dialog click BUTTON --snapshot latest`")
		case !c.Overwrite:
			return c.decline(ctx, prompt)
		}
		answered = prompt.Handle
		if err := c.press(ctx, prompt.first(isButton, replaceLabels...).Handle); err != nil {
			return err
		}
	}
}

// isAsking tells a question from a progress dialog, which has one button at most.
func (c *chooser) isAsking(prompt *dialog) bool {
	return len(prompt.those(isButton)) > 1 || len(c.Answers) > 0 && prompt.first(isButton, see.FoldLabel(c.Answers[0])) != nil
}

// reply gives the caller's next answer to a question that has followed the dialog.
func (c *chooser) reply(ctx context.Context, prompt *dialog) error {
	button, err := prompt.named(isButton, "button", c.Answers[0])
	if err != nil {
		return err
	}
	c.Answers = c.Answers[1:]
	return c.press(ctx, button.Handle)
}

// asksToReplace recognises the question about a file that is known to be there.
func (c *chooser) asksToReplace(prompt *dialog) bool {
	known := c.existing
	if !c.Overwrite {
		// It may have been made a moment ago.
		known, _ = readNamesakes(c.Path)
	}
	namesFile := func(e *snapshot.Element) bool {
		return slices.ContainsFunc(known.paths(), func(path string) bool { return strings.Contains(e.Name+e.Value, filepath.Base(path)) })
	}
	return c.saves && prompt.first(isButton, replaceLabels...) != nil && prompt.first(isButton, keepLabels...) != nil &&
		(namesFile(prompt.Element) || len(prompt.those(namesFile)) > 0)
}

func (c *chooser) decline(ctx context.Context, prompt *dialog) error {
	if err := c.press(ctx, prompt.first(isButton, keepLabels...).Handle); err != nil {
		return err
	}
	c.until(ctx, stepWait, func() bool { return !prompt.isOpen(c.before) })
	return desktop.Errorf(FileExists, "the dialog asked to replace a file, and was told not to").WithHint("choose another name, or add --overwrite")
}
