package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// line is one row measured on one window.
type line struct {
	row
	window              string
	ours, theirs, least series
}

// median is 0 for a series that is empty or did not work throughout.
func (s series) median(of func(sample) float64) float64 {
	if s.err != nil || len(s.samples) == 0 {
		return 0
	}
	values := make([]float64, len(s.samples))
	for i, one := range s.samples {
		values[i] = of(one)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func milliseconds(s sample) float64 { return float64(s.took) / float64(time.Millisecond) }

func byteCount(s sample) float64 { return float64(s.bytes) }

func (l line) print(w io.Writer, name string, of func(sample) float64, format string, goal float64) {
	cell := func(s series) string {
		switch {
		case s.err != nil:
			return "failed"
		case len(s.samples) == 0:
			return "-"
		}
		return fmt.Sprintf(format, s.median(of))
	}
	ratio, verdict := "-", "-"
	if ours, theirs := l.ours.median(of), l.theirs.median(of); ours > 0 && theirs > 0 {
		ratio = fmt.Sprintf("%.2fx", theirs/ours)
		if theirs/ours < goal {
			verdict = fmt.Sprintf("%gx, **missed**", goal)
		} else if goal > 0 {
			verdict = fmt.Sprintf("%gx, met", goal)
		}
	}
	fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n", name, l.window, cell(l.ours), cell(l.theirs), ratio, verdict)
}

func report(w io.Writer, lines []line, samples int) {
	const columns = " | Window | Deskhand | Peer | Ratio | Goal |\n|---|---|--:|--:|--:|---|\n"
	var ordered []line
	for _, r := range rows() {
		ordered = append(ordered, slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.key != r.key })...)
	}
	fmt.Fprintf(w, "Medians of %d samples on %d %s cores. The ratio is the peer's figure over Deskhand's. "+
		"On Calc, only Deskhand reads the cells, empty ones too.\n\n| Time in ms"+columns, samples, runtime.NumCPU(), runtime.GOARCH)
	for _, l := range ordered {
		l.print(w, l.name, milliseconds, "%.2f", l.goal)
	}
	heading := "\n| Time in ms | Window | Deskhand | Floor | Times the floor |\n|---|---|--:|--:|--:|\n"
	for _, l := range ordered {
		if ours, least := l.ours.median(milliseconds), l.least.median(milliseconds); ours > 0 && least > 0 {
			fmt.Fprintf(w, "%s| %s | %s | %.2f | %.2f | %.2f |\n", heading, l.name, l.window, ours, least, ours/least)
			heading = ""
		}
	}
	heading = "\n| Size in bytes" + columns
	for _, l := range ordered {
		if l.size != "" {
			fmt.Fprint(w, heading)
			heading = ""
			l.print(w, l.size, byteCount, "%.0f", l.sizeGoal)
		}
	}
	failure := func(l line, side string, err error) {
		if err != nil {
			fmt.Fprintf(w, "\n%s failed at %s on %s: %.600s\n", side, l.key, l.window, desktop.Plain(err.Error()))
		}
	}
	for _, l := range ordered {
		failure(l, "Deskhand", l.ours.err)
		failure(l, "The peer", l.theirs.err)
		failure(l, "The floor", l.least.err)
	}
}
