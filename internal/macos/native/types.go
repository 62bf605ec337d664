package native

import (
	"math"

	"github.com/deskhand/deskhand/desktop"
)

// Ref is a Core Foundation or Objective-C object. It is no Go pointer, because
// tagged pointers are not addresses.
type Ref uintptr

// Point is CGPoint.
type Point struct{ X, Y float64 }

// Size is CGSize.
type Size struct{ Width, Height float64 }

// Rect is CGRect.
type Rect struct {
	Origin Point
	Size   Size
}

// Range is CFRange.
type Range struct{ Location, Length int64 }

// PointOf converts from the seam's type.
func PointOf(p desktop.Point) Point { return Point{float64(p.X), float64(p.Y)} }

// RectOf converts from the seam's type.
func RectOf(r desktop.Rect) Rect {
	return Rect{Point{float64(r.X), float64(r.Y)}, Size{float64(r.Width), float64(r.Height)}}
}

// Round gives the nearest whole point.
func (p Point) Round() desktop.Point { return desktop.Point{X: whole(p.X), Y: whole(p.Y)} }

// Round gives the nearest area in whole points.
func (r Rect) Round() desktop.Rect {
	at := r.Origin.Round()
	return desktop.Rect{X: at.X, Y: at.Y, Width: whole(r.Size.Width), Height: whole(r.Size.Height)}
}

// whole maps the infinite and absurd numbers that apps report for unplaced
// elements to 0.
func whole(v float64) int {
	if math.Abs(v) < math.MaxInt32 {
		return int(math.Round(v))
	}
	return 0
}
