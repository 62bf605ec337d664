package act

import (
	"cmp"
	"context"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/see"
)

// Move is the arguments of `move`.
type Move struct {
	On string `json:"on,omitempty" arg:"TARGET" help:"element ID or label"`
	At string `json:"at,omitempty" help:"x,y in the snapshot's image"`
	Coordinates
	Options
}

// Place is where the pointer is to go.
func (m Move) Place() (Place, error) { return required(parseOnOrAt(m.On, m.At, m.Coordinates)) }

// Validate refuses a malformed move.
func (m Move) Validate() error { return cmp.Or(errorOf(m.Place()), m.Options.Validate()) }

// Move puts the real pointer on a target, and reports what hovering there shows.
func (a *Actor) Move(ctx context.Context, session string, m Move) (*Result, error) {
	place, err := m.Place()
	if err != nil {
		return nil, err
	}
	return a.perform(ctx, session, "move", m.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		on, err := t.find(ctx, place, nil)
		if err != nil {
			return plan{}, err
		}
		var wanted desktop.Point
		routes := t.pointing(on, 0, func(at desktop.Point) []desktop.Event {
			wanted = at
			return []desktop.Event{{Kind: desktop.EventMove, At: at}}
		})
		return plan{routes[1:], func(ctx context.Context, _ *see.Look) verdict {
			if at, err := t.platform.Input.Pointer(ctx); err == nil && at == wanted {
				return confirmed
			}
			return unverified
		}}, nil
	})
}
