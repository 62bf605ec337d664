package see

import (
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

func TestAChangedLineSaysWhatChangedAndLittleElse(t *testing.T) {
	long := strings.Repeat("word ", 20)
	save := with(button("Save"), desktop.Disabled, "")
	body := with(node(desktop.RoleTextArea, "Body"), desktop.Editable|desktop.Focused, long)
	title := with(node(desktop.RoleTextField, "Title"), desktop.Editable, "")
	r := newRig(t, save, body, title)
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() { save.State = 0 }, r.id(save).String() + ` button "Save" (no longer disabled)`},
		{func() { body.State, title.State = title.State, body.State }, r.id(title).String() + ` textField "Title" focused`},
		{func() { body.State, title.State = title.State, body.State }, r.id(body).String() + ` textArea "Body" = (as before) focused`},
		{func() { body.State = desktop.Editable }, r.id(body).String() + ` textArea "Body" = (as before) (no longer focused)`},
	} {
		before := r.view()
		step.change()
		if got := strings.Join(ChangeList{Changes: Changes(before, r.view(), nil)}.Lines(), "\n"); got != "~ "+step.want {
			t.Errorf("got %s, want ~ %s", got, step.want)
		}
	}
}

func TestALabelFoldsWithoutItsShortcut(t *testing.T) {
	for label, want := range map[string]string{
		"Replace all (F10)": "replace all", "Clear text (Ctrl+K)": "clear text", "Open… (Ctrl+Shift+O)": "open",
		"Inbox (12)": "inbox (12)", "Copy Path(s)": "copy path(s)", "(F1)": "(f1)",
	} {
		if got := FoldLabel(label); got != want {
			t.Errorf("%q folds to %q, want %q", label, got, want)
		}
	}
}
