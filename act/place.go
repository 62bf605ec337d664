package act

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// Place is a target as a caller names it: an element ID, a label or a coordinate.
type Place struct {
	id    snapshot.ElementID
	label string

	isPoint bool
	x, y    float64
	// Coordinates qualifies a coordinate.
	Coordinates
}

// Coordinates are the arguments that qualify a coordinate.
type Coordinates struct {
	Global       bool `json:"global,omitempty" help:"coordinates are screen points, not image pixels"`
	AllowChanged bool `json:"allow_changed_pixels,omitempty" help:"act although the pixels there have changed"`
}

func (p Place) given() bool { return p.id != 0 || p.label != "" || p.isPoint }

// Label is the label that p names, if it is neither an ID nor a coordinate.
func (p Place) Label() string { return p.label }

var (
	almostID   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(elem_?\d+|e[-_]?\d+\S?)$`) })
	twoNumbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*-?[\d.]+\s*,\s*-?[\d.]+\s*$`) })
)

// parseElement reads an element ID or a label. No text names nothing.
func parseElement(text string) (Place, error) {
	if id, ok := snapshot.ParseElementID(text); ok {
		return Place{id: id}, nil
	}
	if almostID().MatchString(text) {
		return Place{}, desktop.Errorf(desktop.InvalidArgument, "%s is not an element ID", desktop.Quote(text)).
			WithHint("use an ID such as e12 from `deskhand see`; for a label that looks like one, put its role first, as in button:%s", desktop.Plain(text))
	}
	return Place{label: strings.TrimSpace(text)}, nil
}

// parsePoint reads "x,y".
func parsePoint(text string, how Coordinates) (Place, error) {
	const farthest = 1 << 20
	first, second, _ := strings.Cut(text, ",")
	x, errX := strconv.ParseFloat(strings.TrimSpace(first), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if errX != nil || errY != nil || !(math.Abs(x) < farthest && math.Abs(y) < farthest) {
		return Place{}, desktop.Errorf(desktop.InvalidCoordinates, "%s is not a coordinate", desktop.QuoteShort(text, 40)).
			WithHint("give x,y in pixels of the snapshot's image, such as 120,45")
	}
	return Place{isPoint: true, x: x, y: y, Coordinates: how}, nil
}

// parsePlace reads a coordinate, an element ID or a label.
func parsePlace(text string, how Coordinates) (Place, error) {
	if twoNumbers().MatchString(text) {
		return parsePoint(text, how)
	}
	return parseElement(text)
}

// parseOnOrAt reads the target of a command that takes --on or --at.
func parseOnOrAt(on, at string, how Coordinates) (Place, error) {
	switch {
	case on != "" && at != "":
		return Place{}, invalid("an element and --at exclude each other", "give one target")
	case at != "":
		return parsePoint(at, how)
	}
	return parseElement(on)
}

// required refuses a place that names nothing.
func required(p Place, err error) (Place, error) {
	if err == nil && !p.given() {
		err = invalid("no target is given", "name an element by its ID or label, as `deskhand see` shows them")
	}
	return p, err
}

func errorOf(_ Place, err error) error { return err }

// Element is the ID that p names, or 0.
func (p Place) Element() snapshot.ElementID { return p.id }
