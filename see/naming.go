package see

import (
	"regexp"
	"strings"
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// shortcutNote is the end of a label such as "Replace all (F10)" or "Clear (Ctrl+K)".
var shortcutNote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \((f\d\d?|(ctrl|alt|shift)\+\S+)\)$`) })

// FoldLabel is the form in which labels are compared: without case, runs of
// white space, or the shortcut, ellipsis or colon that ends many of them.
func FoldLabel(label string) string {
	folded := FoldText(label)
	if strings.HasSuffix(folded, ")") {
		folded = shortcutNote().ReplaceAllString(folded, "")
	}
	for _, ending := range []string{"...", "…", ":"} {
		if bare := strings.TrimSpace(strings.TrimSuffix(folded, ending)); bare != "" {
			folded = bare
		}
	}
	return folded
}

// SplitRole takes the role off "button:Save". Any other label has none.
func SplitRole(label string) (desktop.Role, string) {
	prefix, name, found := strings.Cut(label, ":")
	if role, known := desktop.ParseRole(prefix); found && known && !strings.HasPrefix(name, " ") && prefix == string(role) {
		return role, name
	}
	return "", label
}

// CountText counts the elements and window titles of a look's app that hold
// text, in any case.
func CountText(look *Look, text string) int {
	text = FoldText(text)
	count := 0
	for e := range look.All() {
		if e.Parent >= 0 {
			count += strings.Count(FoldText(e.Name), text) + strings.Count(FoldText(e.Value), text)
		}
	}
	for _, w := range look.Desktop {
		if _, member := look.WindowByID(w.ID); Listable(w) && (member || w.App.Process == look.Window().App.Process) {
			count += strings.Count(FoldText(w.Title), text)
		}
	}
	return count
}

// FoldText is the form in which text is searched: without case or runs of white space.
func FoldText(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// PickEntry finds the one entry that a name means: an exact name, or a unique part of one.
func PickEntry(entries []*desktop.Node, name string, missing desktop.Code) (*desktop.Node, error) {
	wanted := FoldLabel(name)
	matching := func(matches func(label string) bool) []*desktop.Node {
		return filter(entries, func(n *desktop.Node) bool { return n.Name != "" && matches(n.Name) })
	}
	found := matching(func(label string) bool { return label == name })
	if len(found) == 0 {
		found = matching(func(label string) bool { return FoldLabel(label) == wanted })
	}
	if len(found) == 0 {
		found = matching(func(label string) bool { return strings.Contains(FoldLabel(label), wanted) })
	}
	if len(found) == 1 {
		return found[0], nil
	}
	err := desktop.Errorf(desktop.AmbiguousTarget, "%d entries match %s", len(found), desktop.QuoteShort(name, 80)).WithHint("give the whole name")
	if len(found) == 0 {
		found = matching(func(string) bool { return true })
		err = desktop.Errorf(missing, "no entry is called %s", desktop.QuoteShort(name, 80)).WithHint("choose one of the entries")
	}
	return nil, err.WithCandidates(mapped(found, func(n *desktop.Node) string { return desktop.QuoteShort(n.Name, 80) }))
}
