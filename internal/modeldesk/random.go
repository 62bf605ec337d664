package modeldesk

import (
	"flag"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
)

// Check runs a property with a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Words generates a few ordinary names, so that many are alike.
func Words() *rapid.Generator[string] {
	return rapid.SampledFrom([]string{"", "", "Delete", "Open", "Alice", "Bob", "Name:", "Total"})
}

// forgedID is in hostile text, and is no element's or window's.
const forgedID = "987654"

// Hostile generates text that tries to pass for Deskhand's own output.
func Hostile() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"e" + forgedID + ` button "OK"`, "e" + forgedID, "x  window " + forgedID, "x pid " + forgedID, `"`, `\`, " ", "\n", "\r", "\t", "\x00", "\x1b[2J", "\x1b]0;x\a",
		"\u009b", "\u0085", "\u2028", "\u202e", "\u200b", "\U000e0041", "\xff", "世界", "a", strings.Repeat("\U000e0041", 300), strings.Repeat("界", 2500),
	})
	return rapid.Map(rapid.SliceOfN(piece, 0, 4), func(pieces []string) string { return strings.Join(pieces, "") })
}

// Forgery gives the first line of text in which [Hostile] text has got out of
// its quotes or margin, or which could drive a terminal.
func Forgery(text string) (line string, found bool) {
	quoted := regexp.MustCompile(`"(\\.|[^"\\])*"`)
	for line := range strings.SplitSeq(text, "\n") {
		own := quoted.ReplaceAllString(line, "")
		if strings.HasPrefix(line, ">") {
			own = ""
		}
		if !utf8.ValidString(line) || strings.Contains(own, forgedID) || strings.Contains(own, `"`) ||
			strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) && r != '\t' }) {
			return strconv.Quote(line), true
		}
	}
	return "", false
}

var someRoles = []desktop.Role{
	desktop.RoleGroup, desktop.RoleGroup, desktop.RoleButton, desktop.RoleStaticText, desktop.RoleTextField, desktop.RoleTextArea, desktop.RoleCheckbox,
	desktop.RoleList, desktop.RoleRow, desktop.RoleCell, desktop.RoleComboBox, desktop.RoleSlider, desktop.RoleToolbar, desktop.RoleImage,
}

var someStates = []desktop.State{0, 0, 0, desktop.Disabled, desktop.Checked, desktop.Selected, desktop.Editable, desktop.Offscreen}

func fill(t *rapid.T, n *desktop.Node, text *rapid.Generator[string]) {
	n.Value, n.State = text.Draw(t, "value"), rapid.SampledFrom(someStates).Draw(t, "state")
	if n.Role == desktop.RoleSlider {
		n.Range = &desktop.Range{Max: float64(rapid.IntRange(1, 3).Draw(t, "max"))}
	}
}

func randomNode(t *rapid.T, text *rapid.Generator[string]) *desktop.Node {
	n := Node(rapid.SampledFrom(someRoles).Draw(t, "role"), text.Draw(t, "name"))
	fill(t, n, text)
	return n
}

// Grow adds up to most random nodes under root.
func Grow(t *rapid.T, root *desktop.Node, most int, text *rapid.Generator[string]) {
	nodes := []*desktop.Node{root}
	for range rapid.IntRange(most/4, most).Draw(t, "nodes") {
		parent, n := rapid.SampledFrom(nodes).Draw(t, "parent"), randomNode(t, text)
		parent.Children, nodes = append(parent.Children, n), append(nodes, n)
	}
}

// Mutate adds, removes, moves, renames or refills one node under root.
func Mutate(t *rapid.T, root *desktop.Node, text *rapid.Generator[string]) {
	pick := func() *desktop.Node { return rapid.SampledFrom(slices.Collect(root.All())).Draw(t, "node") }
	insert := func(n *desktop.Node) {
		parent := pick()
		parent.Children = slices.Insert(parent.Children, rapid.IntRange(0, len(parent.Children)).Draw(t, "place"), n)
	}
	parent := pick()
	if len(parent.Children) == 0 {
		insert(randomNode(t, text))
		return
	}
	at := rapid.IntRange(0, len(parent.Children)-1).Draw(t, "child")
	switch n, kind := parent.Children[at], rapid.SampledFrom([]string{"rename", "refill", "move", "remove"}).Draw(t, "mutation"); kind {
	case "rename":
		n.Name = text.Draw(t, "name")
	case "refill":
		fill(t, n, text)
	default:
		if parent.Children = slices.Delete(parent.Children, at, at+1); kind == "move" {
			insert(n)
		}
	}
}
