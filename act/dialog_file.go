package act

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
