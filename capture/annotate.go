package capture

import (
	"cmp"
	"image"
	"slices"

	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const (
	glyphWidth = 7
	tagHeight  = 13
	// tagBaseline is measured from the tag's top.
	tagBaseline = 11
	// farthestRing is how many tag heights a tag may stand from its element.
	farthestRing = 10
	// Anything taller is a container, on which other elements' tags may stand.
	tallestControl = 48
)

// tagColours are dark enough for white text, and tell neighbours apart.
var tagColours = [...]rgb{{200, 0, 30}, {0, 80, 200}, {0, 115, 50}, {140, 0, 170}, {170, 75, 0}, {0, 105, 120}}

// tag is a label's text and where it stands.
type tag struct {
	text         string
	element, box image.Rectangle
	colour       rgb
}

// annotate outlines each label's element and writes its ID beside it. It
// returns the IDs that found no free place.
func annotate(canvas view, labels []Label) (unlabelled []string) {
	var tags []tag
	for _, label := range labels {
		if shown := label.Bounds.Intersect(canvas.bounds); !shown.Empty() {
			tags = append(tags, tag{text: label.ID, element: canvas.toPixels(shown), colour: tagColours[len(tags)%len(tagColours)]})
		}
	}
	// Small elements have the fewest good places, so they choose first.
	slices.SortStableFunc(tags, func(a, b tag) int { return cmp.Compare(a.element.Dx()/32, b.element.Dx()/32) })
	layout := newLayout(canvas.raster)
	for _, t := range tags {
		if t.element.Dy() <= tallestControl {
			layout.mark(layout.controls, t.element)
		}
	}
	placed := tags[:0]
	for _, t := range tags {
		if t.box = layout.place(t); t.box.Empty() {
			unlabelled = append(unlabelled, t.text)
		} else {
			placed = append(placed, t)
		}
	}
	for _, t := range placed {
		canvas.outline(t.element, t.colour)
		if !centre(t.box).In(t.element) {
			canvas.line(centre(t.box), nearest(t.element, centre(t.box)), t.colour)
		}
	}
	for _, t := range placed {
		canvas.fill(t.box, t.colour)
		canvas.write(t.text, t.box.Min.Add(image.Pt(1, tagBaseline)))
	}
	return unlabelled
}

// layout finds places for tags that are free and hide little of the picture.
type layout struct {
	within image.Rectangle
	// taken and controls tell for each pixel whether a tag, or a control, is there.
	taken, controls []bool
	// ink is a summed-area table of the picture's edges.
	ink []int32
}

func newLayout(r raster) *layout {
	l := &layout{within: r.rect(), ink: make([]int32, (r.width+1)*(r.height+1))}
	l.taken, l.controls = make([]bool, r.width*r.height), make([]bool, r.width*r.height)
	for y := range r.height {
		row, above, here := r.row(y), l.ink[y*(r.width+1):], l.ink[(y+1)*(r.width+1):]
		var sum int32
		for x := 1; x < r.width; x++ {
			if differs(row[x*pixelBytes:], row[(x-1)*pixelBytes:]) {
				sum++
			}
			here[x+1] = above[x+1] + sum
		}
	}
	return l
}

// place takes the best free box for t, or returns an empty one.
func (l *layout) place(t tag) image.Rectangle {
	size := image.Pt(len(t.text)*glyphWidth+2, tagHeight)
	var best image.Rectangle
	var least int
	// Penalties are in hidden edge pixels; a letter has about twenty.
	const outside, sideways, perRing, misleading = 40, 20, 30, 400
	consider := func(x, y, penalty int) {
		box := image.Rectangle{Max: size}.Add(image.Pt(max(0, min(x, l.within.Max.X-size.X)), max(0, min(y, l.within.Max.Y-size.Y))))
		if !box.In(l.within) {
			return
		}
		// A tag on another control would be read as that one's.
		if middle := centre(box); !middle.In(t.element) && l.controls[middle.Y*l.within.Dx()+middle.X] {
			penalty += misleading
		}
		if cost := penalty + l.inkIn(box); (best.Empty() || cost < least) && l.free(box) {
			best, least = box, cost
		}
	}
	e := t.element
	left, right := e.Min.X, e.Max.X-size.X
	if right < left {
		left = centre(e).X - size.X/2
		right = left
	}
	// Reaching over the edge spares the icon or text in the middle.
	for _, over := range []int{0, 4} {
		for i, x := range []int{left, right} {
			consider(x, e.Min.Y-over, over+i)
			consider(x, e.Max.Y-size.Y+over, over+i+2)
		}
	}
	for ring := 0; ring <= farthestRing && (best.Empty() || least > ring*perRing); ring++ {
		gap, penalty := ring*(tagHeight+1), outside+ring*perRing
		for i, x := range []int{left, right, e.Max.X + gap, e.Min.X - size.X - gap} {
			consider(x, e.Min.Y-size.Y-gap, penalty+i*sideways)
			consider(x, e.Max.Y+gap, penalty+i*sideways+1)
		}
		consider(e.Min.X-size.X-gap, centre(e).Y-size.Y/2, penalty+sideways)
		consider(e.Max.X+gap, centre(e).Y-size.Y/2, penalty+sideways)
	}
	if !best.Empty() {
		l.mark(l.taken, best.Inset(-1).Intersect(l.within))
	}
	return best
}

func (l *layout) inkIn(box image.Rectangle) int {
	at := func(x, y int) int32 { return l.ink[y*(l.within.Dx()+1)+x] }
	return int(at(box.Max.X, box.Max.Y) - at(box.Min.X, box.Max.Y) - at(box.Max.X, box.Min.Y) + at(box.Min.X, box.Min.Y))
}

// free need only look at the top and bottom rows, since tags have one height.
func (l *layout) free(box image.Rectangle) bool {
	return !slices.Contains(l.rowOf(l.taken, box, box.Min.Y), true) && !slices.Contains(l.rowOf(l.taken, box, box.Max.Y-1), true)
}

func (l *layout) mark(pixels []bool, box image.Rectangle) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := l.rowOf(pixels, box, y)
		for x := range row {
			row[x] = true
		}
	}
}

func (l *layout) rowOf(pixels []bool, box image.Rectangle, y int) []bool {
	return pixels[y*l.within.Dx():][box.Min.X:box.Max.X]
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

// nearest is the point of box that is closest to p.
func nearest(box image.Rectangle, p image.Point) image.Point {
	return image.Pt(max(box.Min.X, min(p.X, box.Max.X-1)), max(box.Min.Y, min(p.Y, box.Max.Y-1)))
}

func (r raster) outline(box image.Rectangle, colour rgb) {
	r.fill(image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), colour)
	r.fill(image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y), colour)
	r.fill(image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), colour)
	r.fill(image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y), colour)
}

// line ends in a dot, which shows the element that is meant.
func (r raster) line(from, to image.Point, colour rgb) {
	way := to.Sub(from)
	steps := max(way.X, -way.X, way.Y, -way.Y)
	for i := range steps {
		r.fill(image.Rect(0, 0, 1, 1).Add(from.Add(way.Mul(i).Div(steps))), colour)
	}
	r.fill(image.Rect(-2, -2, 3, 3).Add(to), colour)
}

// write draws white text whose baseline starts at dot.
func (r raster) write(text string, dot image.Point) {
	for _, char := range text {
		box, mask, origin, _, _ := basicfont.Face7x13.Glyph(fixed.P(dot.X, dot.Y), char)
		for y := range box.Dy() {
			for x := range box.Dx() {
				if _, _, _, alpha := mask.At(origin.X+x, origin.Y+y).RGBA(); alpha > 0 {
					r.fill(image.Rect(x, y, x+1, y+1).Add(box.Min), rgb{0xff, 0xff, 0xff})
				}
			}
		}
		dot.X += glyphWidth
	}
}
