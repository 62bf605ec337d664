package see

import (
	"strings"
	"sync"

	"github.com/deskhand/deskhand/desktop"
)

// A control's context is what tells it from its like: the Delete button in the
// row of Alice must not come to stand for the one in the row of Bob.

// LeadingText is the text that a row or card starts with: its first text that
// is not a control's.
func LeadingText(container *desktop.Node) string {
	for n := range container.All() {
		isText := n.Role == desktop.RoleStaticText || n.Role == desktop.RoleHeading ||
			(n.Role == desktop.RoleCell || n.Role == desktop.RoleHeader || n.Role == desktop.RoleRow) && len(n.Children) == 0
		if text := strings.Trim(n.Name, " \t\n•"); isText && text != "" {
			return text
		}
	}
	return ""
}

// giveContext gives the controls in a container its text, unless a nearer
// container gave them one.
func giveContext(parts []*part, container *desktop.Node) {
	leading := sync.OnceValue(func() string { return LeadingText(container) })
	var give func(parts []*part)
	give = func(parts []*part) {
		for _, p := range parts {
			if p.Container == "" && p.Role.IsControl() && p.Role != desktop.RoleRow {
				if text := leading(); text != "" {
					p.Context, p.Container = text, container.Handle
				}
			}
			give(p.children)
		}
	}
	give(parts)
}

// markCards finds the children of n that are cards: boxes that hold a control
// which a sibling box holds too. boxes[i] is what child i was pruned to.
func markCards(n *desktop.Node, boxes [][]*part) {
	holders := map[string][]int{}
	for i, box := range boxes {
		if n.Children[i].Role != desktop.RoleGroup {
			continue
		}
		if len(box) == 1 {
			box = box[0].children
		}
		for _, p := range box {
			if key := likeness(p); key != "" && p.Container == "" {
				if have := holders[key]; len(have) == 0 || have[len(have)-1] != i {
					holders[key] = append(have, i)
				}
			}
		}
	}
	cards := map[int]bool{}
	for _, have := range holders {
		for _, i := range have {
			if len(have) > 1 && !cards[i] {
				cards[i] = true
				giveContext(boxes[i], n.Children[i])
			}
		}
	}
}

// likeness is equal for controls that only their context can tell apart.
func likeness(p *part) string {
	if !p.Role.IsControl() || p.Name == "" && takesLabel(p.Role) {
		return ""
	}
	return string(p.Role) + " " + p.Name
}

// markLines covers for grids that have no container for a row: a control that
// has a twin takes the first text on its line as its context.
func markLines(parts []*part) {
	twins := map[string]int{}
	for _, p := range parts {
		twins[likeness(p)]++
	}
	var text *part
	for _, p := range parts {
		onLine := text != nil && leftOf(text.Bounds, p.Bounds)
		switch key := likeness(p); {
		case p.Role == desktop.RoleStaticText && !onLine:
			text = p
		case key != "" && twins[key] > 1 && p.Context == "" && onLine:
			p.Context = text.Name
		}
	}
}
