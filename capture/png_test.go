package capture

import (
	"bytes"
	"hash/adler32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/desktop"
)

// drawImage mixes the kinds of row that take different filters.
func drawImage(t *rapid.T) *image.RGBA {
	edge := rapid.OneOf(rapid.IntRange(1, 20), rapid.IntRange(250, 600))
	img := image.NewRGBA(image.Rect(0, 0, edge.Draw(t, "width"), edge.Draw(t, "height")))
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for y := range img.Rect.Dy() {
		row, step := img.Pix[y*img.Stride:][:img.Stride], []int{0, 1, 4, 256}[random.IntN(4)]
		if step == 0 && y > 0 {
			copy(row, img.Pix[(y-1)*img.Stride:])
			continue
		}
		for i := range row {
			if row[i] = 255; i >= 4 && i%4 != 3 {
				row[i] = row[i-4] + byte(random.IntN(max(1, step)))
			}
		}
	}
	return img
}

func TestPNGAndArchiveKeepEveryPixel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img := drawImage(t)
		engine := rapid.SampledFrom([]desktop.Engine{desktop.Modern, desktop.Classic}).Draw(t, "engine")
		frame, _ := (&stage{}).frame(engine, img, rect(0, 0, img.Rect.Dx(), img.Rect.Dy()))
		whole, err := compose(frame)
		if err != nil {
			t.Fatal(err)
		}
		defer whole.release()
		crop := image.Rect(rapid.IntRange(0, whole.width-1).Draw(t, "left"), rapid.IntRange(0, whole.height-1).Draw(t, "top"), whole.width, whole.height)
		part := whole.sub(crop)
		kept, err := newArchive(part).read(part.rect())
		if err != nil {
			t.Fatal(err)
		}
		for _, got := range []*image.RGBA{decode(t, encodePNG(part)), kept.rgba()} {
			if got.Rect.Size() != crop.Size() {
				t.Fatalf("size %v, want %v", got.Rect.Size(), crop.Size())
			}
			for y := range crop.Dy() {
				if !bytes.HasPrefix(img.Pix[img.PixOffset(crop.Min.X, crop.Min.Y+y):], got.Pix[y*got.Stride:][:got.Stride]) {
					t.Fatalf("row %d differs", y)
				}
			}
		}
	})
}

func TestRowsThatRepeatedDoNotHideWhatIsDrawnOnThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img := drawImage(t)
		size := img.Rect.Size()
		frame, _ := (&stage{}).frame(desktop.Modern, img, rect(0, 0, size.X, size.Y))
		whole, err := compose(frame)
		if err != nil {
			t.Fatal(err)
		}
		defer whole.release()
		if rapid.Bool().Draw(t, "blanked") {
			box := image.Rect(0, rapid.IntRange(0, size.Y-1).Draw(t, "top"), 1, size.Y)
			whole.fill(box, rgb{1, 2, 3})
			paint(img, box, color.RGBA{1, 2, 3, 255})
		}
		if !bytes.Equal(decode(t, encodePNG(whole.raster)).Pix, img.Pix) || whole.sum() != whole.sub(whole.rect()).sum() {
			t.Fatal("the image or its hash is not of its pixels")
		}
	})
}

func TestAdlerSumsJoin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(rapid.SliceOfN(rapid.Byte(), 0, 600), rapid.Just(bytes.Repeat([]byte{255}, 300_001)))
		first, second := piece.Draw(t, "first"), piece.Draw(t, "second")
		sum := adler{a: 1}.then(adlerOf(first)).then(adlerOf(second))
		if got, want := uint32(sum.b<<16|sum.a), adler32.Checksum(slices.Concat(first, second)); got != want {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}

func TestPageOfTextIsNoLargerThanAQuickEncoders(t *testing.T) {
	s := newStage(t)
	page := s.open(1, 0, rect(0, 0, 640, 480), white)
	for line := range 25 {
		write(t, page, 8, 18+18*line, "Sphinx of black quartz, judge my vow; pack my box with five dozen liquor jugs."[line:])
	}
	var ordinary bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&ordinary, page); err != nil {
		t.Fatal(err)
	}
	shot := s.take(t, 1, Request{})
	if len(shot.Bytes) > ordinary.Len() || shot.Picture.Size() > len(page.Pix)/6 {
		t.Errorf("the file has %d bytes against %d, and the picture holds %d", len(shot.Bytes), ordinary.Len(), shot.Picture.Size())
	}
}

func TestResamplingKeepsFlatColourAndThinLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := newRaster(image.Pt(rapid.IntRange(1, 200).Draw(t, "width"), rapid.IntRange(1, 200).Draw(t, "height")))
		size := image.Pt(rapid.IntRange(max(1, src.width/8), 200).Draw(t, "to width"), rapid.IntRange(1, 200).Draw(t, "to height"))
		colour := rgb{255, rapid.Byte().Draw(t, "green"), rapid.Byte().Draw(t, "blue")}
		flat := bytes.Repeat(colour[:], size.X*size.Y)
		if src.fill(src.rect(), colour); !bytes.Equal(src.resized(size).pix, flat) {
			t.Fatal("a flat colour changed")
		}
		x := rapid.IntRange(0, src.width-1).Draw(t, "line")
		if src.fill(image.Rect(x, 0, x+1, src.height), rgb{}); bytes.Equal(src.resized(size).pix, flat) {
			t.Fatal("a line of one pixel vanished")
		}
	})
}
