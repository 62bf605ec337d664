package see

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
)

// takesLabel reports whether a control of this role is named by a text beside it.
func takesLabel(role desktop.Role) bool {
	switch role {
	case desktop.RoleTextField, desktop.RoleTextArea, desktop.RoleComboBox, desktop.RoleSlider, desktop.RoleSpinButton, desktop.RoleProgress:
		return true
	default:
		return false
	}
}

func bareLabel(text string) string { return strings.TrimRight(text, ": ") }

// attachLabels names nameless fields after the text in front of them, and drops
// the texts that only repeat a control's name.
func attachLabels(parts []*part) []*part {
	for i, p := range parts {
		if i > 0 && p.Name == "" && (takesLabel(p.Role) || p.Role == desktop.RoleCheckbox || p.Role == desktop.RoleToggleButton) && labels(parts[i-1], p) {
			p.Name = parts[i-1].Name
		}
		if takesLabel(p.Role) {
			p.Name = bareLabel(cmp.Or(p.Name, p.hint))
			withholdSecret(p)
		}
	}
	kept := make([]*part, 0, len(parts))
	for i, p := range parts {
		repeats := func(at int) bool {
			return at >= 0 && at < len(parts) && parts[at].Role.IsControl() && parts[at].Role != desktop.RoleButton &&
				bareLabel(parts[at].Name) == bareLabel(p.Name)
		}
		if p.Role != desktop.RoleStaticText || !repeats(i-1) && !repeats(i+1) {
			kept = append(kept, p)
		}
	}
	return slices.Clip(kept)
}

// lendName gives a small box's name to the one nameless control that it is about.
func lendName(box *part) {
	const small = 2
	if (box.Role == desktop.RoleGroup || box.Role == desktop.RoleToolbar) && len(box.children) > 0 && len(box.children) <= small {
		if first := box.children[0]; first.Name == "" && first.Role.IsControl() && first.Role != desktop.RoleTextArea {
			first.Name, box.Name = box.Name, ""
			withholdSecret(first)
		}
	}
}

// labels reports whether text stands where a label of the field would.
func labels(text, field *part) bool {
	const longest, widestGap = 40, 16
	t, f := text.Bounds, field.Bounds
	if text.Role != desktop.RoleStaticText || utf8.RuneCountInString(text.Name) > longest || t.Empty() || f.Empty() {
		return false
	}
	gap := f.Y - (t.Y + t.Height)
	above := gap >= 0 && gap <= widestGap && t.X < f.X+f.Width && f.X < t.X+t.Width
	return above || leftOf(t, f)
}

func leftOf(a, b desktop.Rect) bool {
	sameLine := a.Center().Y >= b.Y && a.Center().Y < b.Y+b.Height || b.Center().Y >= a.Y && b.Center().Y < a.Y+a.Height
	return sameLine && a.Center().X < b.X
}

var secretLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass(word|phrase|code|wort)|\bPIN\b|mot de passe|contraseña`)
})

// withholdSecret covers for toolkits that do not mark a field whose text is
// hidden, as GTK 4 does not: its label has to give it away.
func withholdSecret(p *part) {
	if p.Role == desktop.RoleTextField && secretLabel().MatchString(p.Name+"\n"+p.hint) {
		p.State |= desktop.Secure
	}
	if p.State.Has(desktop.Secure) {
		p.Value, p.ValueLength = "", 0
	}
}
