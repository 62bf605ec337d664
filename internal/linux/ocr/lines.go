package ocr

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/deskhand/deskhand/desktop"
)

// word is one row of Tesseract's table.
type word struct {
	desktop.TextLine
	// line is its block, paragraph and line number.
	line [3]int
}

func parseWords(table string) []word {
	const columns, wordLevel = 12, "5"
	var words []word
	for row := range strings.Lines(table) {
		fields := strings.SplitN(row, "\t", columns)
		if len(fields) < columns || fields[0] != wordLevel || strings.TrimSpace(fields[11]) == "" {
			continue
		}
		var n [columns - 1]int
		for i := range n {
			value, _ := strconv.ParseFloat(fields[i], 64)
			n[i] = int(value)
		}
		words = append(words, word{
			TextLine: desktop.TextLine{Text: strings.TrimSpace(fields[11]), Box: image.Rect(n[6], n[7], n[6]+n[8], n[7]+n[9]), Confidence: float64(n[10]) / 100},
			line:     [3]int(n[2:5]),
		})
	}
	return words
}

// joinWords makes lines of words, and starts a new one at each wide gap.
func joinWords(words []word) []desktop.TextLine {
	var lines []desktop.TextLine
	for len(words) > 0 {
		end := slices.IndexFunc(words, func(w word) bool { return w.line != words[0].line })
		if end < 0 {
			end = len(words)
		}
		lines = append(lines, splitAtGaps(words[:end])...)
		words = words[end:]
	}
	return inReadingOrder(slices.DeleteFunc(lines, isNoise))
}

// inReadingOrder sorts lines into rows, and each row from left to right.
func inReadingOrder(lines []desktop.TextLine) []desktop.TextLine {
	middle := func(line desktop.TextLine) int { return (line.Box.Min.Y + line.Box.Max.Y) / 2 }
	slices.SortStableFunc(lines, func(a, b desktop.TextLine) int { return middle(a) - middle(b) })
	for rest := lines; len(rest) > 0; {
		end := 1
		for end < len(rest) && middle(rest[end]) < rest[0].Box.Max.Y {
			end++
		}
		slices.SortStableFunc(rest[:end], func(a, b desktop.TextLine) int { return a.Box.Min.X - b.Box.Min.X })
		rest = rest[end:]
	}
	return lines
}

func splitAtGaps(words []word) []desktop.TextLine {
	heights := make([]int, len(words))
	for i, w := range words {
		heights[i] = w.Box.Dy()
	}
	slices.Sort(heights)
	// One space, even of a fixed-width font, is narrower than this.
	widest := heights[len(heights)*3/4] * 5 / 4

	var lines []desktop.TextLine
	count := 0.0
	for i, w := range words {
		if i == 0 || w.Box.Min.X-words[i-1].Box.Max.X > widest {
			lines, count = append(lines, w.TextLine), 1
			continue
		}
		line := &lines[len(lines)-1]
		count++
		line.Text += " " + w.Text
		line.Box = line.Box.Union(w.Box)
		line.Confidence += (w.Confidence - line.Confidence) / count
	}
	return lines
}

// isNoise picks out what icons and borders are read as.
func isNoise(line desktop.TextLine) bool {
	const shortest, doubtful = 4, 0.5
	letters := 0
	for _, char := range line.Text {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			letters++
		}
	}
	return letters < shortest && line.Confidence < doubtful
}
