package ocr

import (
	"bytes"
	"fmt"
	"image"
)

// margin is the white border around the enlarged page. Text that touches an
// edge is read badly.
const margin = 16

// zoomFor doubles screen text, which is smaller than the print that Tesseract
// knows. More costs time and reads no better, and very large screens have large text.
func zoomFor(size image.Point) int {
	const largest = 9 << 20
	if size.X*size.Y > largest {
		return 1
	}
	return 2
}

// inkOf redraws img as dark text on white. A screen mixes light and dark
// panels, whereas Tesseract separates ink from paper with one threshold.
func inkOf(img *image.RGBA) *image.Gray {
	page := image.NewGray(image.Rectangle{Max: img.Rect.Size()})
	for y := range page.Rect.Dy() {
		row := img.Pix[y*img.Stride:]
		for x := range page.Rect.Dx() {
			page.Pix[y*page.Stride+x] = byte((77*int(row[4*x]) + 150*int(row[4*x+1]) + 29*int(row[4*x+2])) >> 8)
		}
	}
	paper := findPaper(page)
	for y := range page.Rect.Dy() {
		row, isPaper := page.Pix[y*page.Stride:][:page.Stride], paper[y*page.Stride:][:page.Stride]
		behind := row[0]
		for x, grey := range row {
			if isPaper[x] {
				behind = grey
			}
			row[x] = 255 - byte(min(255, distance(grey, behind)*3/2))
		}
	}
	return page
}

func distance(a, b byte) int { return int(max(a, b) - min(a, b)) }

// findPaper marks the pixels of even areas that are too large to be a letter:
// backgrounds, rules and borders.
func findPaper(page *image.Gray) []bool {
	const evenStep, largestLetter = 6, 48
	width := page.Stride
	paper, seen := make([]bool, len(page.Pix)), make([]bool, len(page.Pix))
	var area []int32
	for start := range page.Pix {
		if seen[start] {
			continue
		}
		area, seen[start] = append(area[:0], int32(start)), true
		var box image.Rectangle
		for i := 0; i < len(area); i++ {
			at := int(area[i])
			here := image.Pt(at%width, at/width)
			box = box.Union(image.Rect(0, 0, 1, 1).Add(here))
			for _, step := range [...]image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
				next := at + step.Y*width + step.X
				if here.Add(step).In(page.Rect) && !seen[next] && distance(page.Pix[at], page.Pix[next]) <= evenStep {
					area, seen[next] = append(area, int32(next)), true
				}
			}
		}
		underlinedText := box.Dy() > 3 && box.Dy() < 20 && len(area)*3 < box.Dx()*box.Dy()
		if max(box.Dx(), box.Dy()) > largestLetter && !underlinedText {
			for _, at := range area {
				paper[at] = true
			}
		}
	}
	return paper
}

// enlargedPGM scales page up with linear interpolation, which rounds off the
// steps of a bitmap font, and encodes it with a margin.
func enlargedPGM(page *image.Gray, zoom int) []byte {
	width, height := page.Rect.Dx(), page.Rect.Dy()
	stride, rows := width*zoom+2*margin, height*zoom+2*margin
	header := fmt.Sprintf("P5 %d %d 255\n", stride, rows)
	file := bytes.Repeat([]byte{255}, len(header)+stride*rows)
	pix := file[copy(file, header):]

	// between gives the two source pixels around output pixel i, and the second's
	// weight out of 2*zoom.
	between := func(i, limit int) (first, second, weight int) {
		at := max(0, 2*i+1-zoom)
		return at / (2 * zoom), min(limit-1, at/(2*zoom)+1), at % (2 * zoom)
	}
	blend := make([]int, width)
	for y := range height * zoom {
		above, below, down := between(y, height)
		for x := range blend {
			blend[x] = int(page.Pix[above*page.Stride+x])*(2*zoom-down) + int(page.Pix[below*page.Stride+x])*down
		}
		row := pix[(y+margin)*stride+margin:][:width*zoom]
		for x := range row {
			left, right, across := between(x, width)
			row[x] = byte((blend[left]*(2*zoom-across) + blend[right]*across) / (4 * zoom * zoom))
		}
	}
	return file
}
