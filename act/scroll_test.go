package act

import (
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

func TestANotchSkipsNoPageWhereABarNamesNoStep(t *testing.T) {
	for name, c := range map[string]struct {
		span desktop.Range
		want float64
	}{
		"its own step": {desktop.Range{Max: 180_000, Step: 10}, 3 * stepsPerNotch * 10},
		"a long list":  {desktop.Range{Max: 180_000}, 240},
		"a short one":  {desktop.Range{Max: 900}, 90},
		"a fraction":   {desktop.Range{Max: 1}, 0.1},
	} {
		if got := stepped(&snapshot.Element{Range: &c.span, Bounds: desktop.Rect{Width: 6, Height: 480}}, 3); got != c.want {
			t.Errorf("%s moves by %v, want %v", name, got, c.want)
		}
	}
}
