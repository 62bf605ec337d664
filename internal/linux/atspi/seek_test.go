package atspi

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
)

func TestCoversAgreesWithTryingEveryPoint(t *testing.T) {
	rect := rapid.Custom(func(t *rapid.T) desktop.Rect {
		start, length := rapid.IntRange(-3, 3), rapid.IntRange(1, 8)
		return desktop.Rect{X: start.Draw(t, "x"), Y: start.Draw(t, "y"), Width: length.Draw(t, "width"), Height: length.Draw(t, "height")}
	})
	modeldesk.Check(t, func(t *rapid.T) {
		places, area, want := rapid.SliceOfN(rect, 1, 12).Draw(t, "places"), rect.Draw(t, "area"), true
		for i := range area.Width * area.Height {
			point := desktop.Point{X: area.X + i%area.Width, Y: area.Y + i/area.Width}
			want = want && slices.ContainsFunc(places, func(place desktop.Rect) bool { return place.Contains(point) })
		}
		if covers(places, area) != want {
			t.Fatalf("want %v", want)
		}
	})
}
