package capture

import (
	"bytes"
	"image"
	"slices"
)

// Distances are in points.
const (
	// tintLimit is how far a channel may move under a hover tint.
	tintLimit = 48
	// nearWidth and nearHeight reach from the point to the edges of the box in
	// which any change counts.
	nearWidth, nearHeight = 64, 20
	// lineHeight reaches over the line of text that the point is on.
	lineHeight = 12
	// contextReach reaches over the neighbouring rows.
	contextReach = 96
	// A caret that moves leaves one place and appears in another.
	mostCarets = 2
)

// changedAround reports whether two rasters of one size differ at a point in a
// way that could make a click there mean something else.
func changedAround(then, now raster, at image.Point) bool {
	changes := findChanges(then, now)
	near := image.Rect(at.X-nearWidth, at.Y-nearHeight, at.X+nearWidth, at.Y+nearHeight)
	near = near.Union(reachToContent(then, at))
	line := image.Rect(0, at.Y-lineHeight, then.width, at.Y+lineHeight)

	carets := 0
	for _, c := range changes {
		if c.box.Overlaps(near) && c.isCaret() {
			carets++
		} else if c.box.Overlaps(near) && !c.isOutline() {
			return true
		}
	}
	if carets > mostCarets {
		return true
	}
	// Rows that moved can look alike near the point, each with its own Delete
	// button. They give themselves away further along the line, by changing in
	// the same columns as their neighbours do. A clock changes on one line only.
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.isCaret() || c.isOutline() })
	onLine, offLine := make([]bool, then.width), make([]bool, then.width)
	for _, c := range changes {
		here := c.box.Overlaps(line)
		beyond := c.box.Min.Y < at.Y-2*lineHeight || c.box.Max.Y > at.Y+2*lineHeight || !here
		for x := c.box.Min.X; x < c.box.Max.X; x++ {
			onLine[x], offLine[x] = onLine[x] || here, offLine[x] || beyond
			if onLine[x] && offLine[x] {
				return true
			}
		}
	}
	return false
}

// reachToContent spans the point's line as far as its nearest content, and a
// label's width into it: the blank end of a row is known by its text.
func reachToContent(r raster, at image.Point) image.Rectangle {
	top, bottom := max(1, at.Y-lineHeight), min(r.height, at.Y+lineHeight)
	// Rules and borders run straight through; text has edges both ways.
	hasContent := func(x int) bool {
		for y := top; y < bottom && x > 0 && x < r.width; y++ {
			here := r.row(y)[x*pixelBytes:]
			if differs(here, r.row(y - 1)[x*pixelBytes:]) && differs(here, r.row(y)[(x-1)*pixelBytes:]) {
				return true
			}
		}
		return false
	}
	for reach := range r.width {
		if hasContent(at.X-reach) || hasContent(at.X+reach) {
			return image.Rect(at.X-reach-nearWidth, top, at.X+reach+nearWidth, bottom)
		}
	}
	return image.Rectangle{}
}

func differs(a, b []byte) bool {
	return max(distance(a[0], b[0]), distance(a[1], b[1]), distance(a[2], b[2])) > tintLimit
}

func distance(a, b byte) byte { return max(a, b) - min(a, b) }

// change is a cluster of pixels that differ by more than a tint.
type change struct {
	box    image.Rectangle
	pixels int
	// inner counts the pixels that are not at the rim of the box.
	inner int
}

// isCaret accepts a text cursor: a bar, or a terminal's block.
func (c change) isCaret() bool {
	w, h := c.box.Dx(), c.box.Dy()
	bar := w <= 2 && c.pixels*10 >= w*h*6
	block := w <= 12 && h*2 >= w*3 && c.pixels*10 >= w*h*8
	return h >= 10 && h <= 48 && (bar || block)
}

// isOutline accepts the border or underline that hovering adds.
func (c change) isOutline() bool {
	w, h := c.box.Dx(), c.box.Dy()
	return w >= 16 && c.inner == 0 && (h <= 2 || h >= 16)
}

func findChanges(then, now raster) []change {
	differing := make([]bool, then.width*then.height)
	for y := range then.height {
		a, b := then.row(y), now.row(y)
		if bytes.Equal(a, b) {
			continue
		}
		for x := range then.width {
			differing[y*then.width+x] = differs(a[x*pixelBytes:], b[x*pixelBytes:])
		}
	}
	var changes []change
	var cluster []image.Point
	for i := range differing {
		if differing[i] {
			cluster = takeCluster(differing, then.rect(), append(cluster[:0], image.Pt(i%then.width, i/then.width)))
			// A lone pixel is the corner of something that was only tinted.
			if len(cluster) > 1 {
				changes = append(changes, measure(cluster))
			}
		}
	}
	return changes
}

// takeCluster grows cluster over the set pixels around it, and clears them. It
// steps over gaps of one pixel, which anti-aliasing leaves.
func takeCluster(set []bool, within image.Rectangle, cluster []image.Point) []image.Point {
	set[cluster[0].Y*within.Dx()+cluster[0].X] = false
	for i := 0; i < len(cluster); i++ {
		around := image.Rect(-2, -2, 3, 3).Add(cluster[i]).Intersect(within)
		for y := around.Min.Y; y < around.Max.Y; y++ {
			for x := around.Min.X; x < around.Max.X; x++ {
				if at := y*within.Dx() + x; set[at] {
					set[at] = false
					cluster = append(cluster, image.Pt(x, y))
				}
			}
		}
	}
	return cluster
}

func measure(cluster []image.Point) change {
	const rim = 3
	c := change{pixels: len(cluster)}
	for _, p := range cluster {
		c.box = c.box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
	}
	inside := c.box.Inset(rim)
	for _, p := range cluster {
		if p.In(inside) {
			c.inner++
		}
	}
	return c
}
