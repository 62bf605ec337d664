package capture

import (
	"fmt"
	"image"
	"testing"

	"pgregory.net/rapid"
)

func TestTagsNeverCoverEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		canvas := newRaster(image.Pt(300, 200))
		layout := newLayout(canvas)
		var boxes []image.Rectangle
		for range rapid.IntRange(1, 150).Draw(t, "labels") {
			corner := image.Pt(rapid.IntRange(0, 299).Draw(t, "x"), rapid.IntRange(0, 199).Draw(t, "y"))
			element := image.Rect(0, 0, rapid.IntRange(1, 90).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")).Add(corner)
			box := layout.place(tag{text: fmt.Sprint("e", rapid.IntRange(1, 999999).Draw(t, "id")), element: element.Intersect(canvas.rect())})
			for _, other := range boxes {
				if box.Overlaps(other) || !box.In(canvas.rect()) {
					t.Fatalf("%v overlaps %v or the edge", box, other)
				}
			}
			boxes = append(boxes, box)
		}
	})
}

func TestDenseToolbarIsLabelledAndOverflowAnnounced(t *testing.T) {
	s := newStage(t)
	s.open(1, 0, rect(50, 50, 800, 300), black)
	var labels []Label
	for i := range 64 {
		labels = append(labels, Label{fmt.Sprint("e", 10000+i), rect(50+i%32*25, 50+i/32*25, 24, 24)})
	}
	shot := s.take(t, 1, Request{Annotate: true, Labels: labels})
	if len(shot.Unlabelled) != 0 || boxOf(decode(t, shot.Annotated), white).Empty() || !boxOf(decode(t, shot.Bytes), white).Empty() {
		t.Errorf("left out %v, or the text is not in the annotated image alone", shot.Unlabelled)
	}
	if tiny := s.take(t, 1, Request{Options: Options{MaxSize: 100}, Annotate: true, Labels: labels}); len(tiny.Unlabelled) == 0 {
		t.Error("labels that cannot fit were not announced")
	}
}
