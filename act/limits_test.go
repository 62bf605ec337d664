package act

import (
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

// Validate runs before anything is read or sent, which makes a refusal quick.
func TestInputPastALimitIsRefusedAtOnce(t *testing.T) {
	type request interface{ Validate() error }
	for name, c := range map[string]struct {
		limit int
		of    func(size int) request
	}{
		"type":      {MaxTextBytes, func(size int) request { return Type{Text: strings.Repeat("a", size)} }},
		"set-value": {MaxTextBytes, func(size int) request { return SetValue{On: "e1", Value: new(strings.Repeat("a", size))} }},
		"paste":     {MaxPayloadBytes, func(size int) request { return Payload{Text: strings.Repeat("a", size)} }},
		"press":     {mostPresses, func(size int) request { return Press{Keys: []string{"tab"}, Count: size} }},
	} {
		if err := c.of(c.limit).Validate(); err != nil {
			t.Errorf("%s at its limit: %v", name, err)
		}
		if err := c.of(c.limit + 1).Validate(); !desktop.HasCode(err, desktop.LimitExceeded) || desktop.AsError(err).Hint == "" {
			t.Errorf("%s past its limit: %v", name, err)
		}
	}
}
