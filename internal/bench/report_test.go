package main

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestTheReportGivesMediansAndNoFigureForAFailedSide(t *testing.T) {
	of := func(ms ...int) series {
		var s series
		for _, n := range ms {
			s.samples = append(s.samples, sample{time.Duration(n) * time.Millisecond, 100 * n})
		}
		return s
	}
	broken := of(1)
	broken.err = errors.New("blank")
	tree := rows()[0]
	var out strings.Builder
	report(&out, []line{
		{tree, "A", of(900, 2, 1), of(30, 10), series{}},
		{tree, "B", of(4), of(6), of(2)},
		{tree, "C", broken, of(6), series{}},
	}, 3)
	for _, want := range []string{
		"| Full tree read | A | 2.00 | 20.00 | 10.00x | 10x, met |",
		"| Full tree read | B | 4.00 | 6.00 | 1.50x | 10x, **missed** |",
		"| Full tree read | C | failed | 6.00 | - | - |",
		"| Full tree read | B | 4.00 | 2.00 | 2.00 |",
		"| Text | B | 400 | 600 | 1.50x | 2x, **missed** |",
		"Deskhand failed at tree on C: blank",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
