package desktop

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
)

// Duration is a time span as callers write it: a number of milliseconds, or a
// number followed by "ms" or "s".
type Duration time.Duration

// Std is d as the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

// MarshalText spells d in milliseconds.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(strconv.FormatFloat(float64(d)/float64(time.Millisecond), 'f', -1, 64) + "ms"), nil
}

// UnmarshalText reads a duration of at most a day.
func (d *Duration) UnmarshalText(text []byte) error {
	number, unit := strings.TrimSpace(string(text)), time.Millisecond
	if rest, ok := strings.CutSuffix(number, "ms"); ok {
		number = rest
	} else if rest, ok := strings.CutSuffix(number, "s"); ok {
		number, unit = rest, time.Second
	}
	count, err := strconv.ParseFloat(number, 64)
	span := count * float64(unit)
	if err != nil || math.IsNaN(span) || span < 0 || span > float64(24*time.Hour) {
		return Errorf(InvalidArgument, "%q is not a duration", text).WithHint("write 250, 250ms or 1.5s")
	}
	*d = Duration(math.Round(span))
	return nil
}

// UnmarshalJSON takes a number as well as a string.
func (d *Duration) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return d.UnmarshalText(bytes.Trim(data, `"`))
}
