package input

import (
	"context"
	"slices"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// buttonCodes is a button's number and its kinds of event.
type buttonCodes struct{ number, down, up, dragged uint32 }

func codesOf(button desktop.Button) buttonCodes {
	switch button {
	case desktop.RightButton:
		return buttonCodes{native.ButtonRight, native.RightDown, native.RightUp, native.RightDragged}
	case desktop.MiddleButton:
		return buttonCodes{native.ButtonMiddle, native.OtherDown, native.OtherUp, native.OtherDragged}
	default:
		return buttonCodes{native.ButtonLeft, native.LeftDown, native.LeftUp, native.LeftDragged}
	}
}

func (g *gesture) move(ctx context.Context, to desktop.Point) error {
	if len(g.buttons) == 0 {
		return g.postMouse(ctx, native.Moved, native.ButtonLeft, to, 0)
	}
	codes := codesOf(g.buttons[0])
	return g.postMouse(ctx, codes.dragged, codes.number, to, 1)
}

// reach moves to a point first, since apps act on where they last saw the pointer.
func (g *gesture) reach(ctx context.Context, at desktop.Point) error {
	if g.hovered && g.at == at {
		return nil
	}
	return g.move(ctx, at)
}

func (g *gesture) button(ctx context.Context, e desktop.Event) error {
	if err := g.reach(ctx, e.At); err != nil {
		return err
	}
	codes, down := codesOf(e.Button), e.Kind == desktop.EventButtonDown
	kind := codes.up
	if down {
		kind = codes.down
		g.gestures++
	}
	if err := g.postMouse(ctx, kind, codes.number, e.At, max(e.Clicks, 1)); err != nil {
		return err
	}
	g.buttons = slices.DeleteFunc(g.buttons, func(b desktop.Button) bool { return b == e.Button })
	if down {
		g.buttons = append(g.buttons, e.Button)
	}
	return nil
}

func (g *gesture) postMouse(ctx context.Context, kind, button uint32, at desktop.Point, clicks int) error {
	// One event number ties a press to its drags and its release.
	fields := map[uint32]int64{native.FieldClickState: int64(clicks), native.FieldEventNumber: g.gestures}
	if g.hovered || !g.targeted {
		fields[native.FieldDeltaX], fields[native.FieldDeltaY] = int64(at.X-g.at.X), int64(at.Y-g.at.Y)
	}
	err := g.post(ctx, 0, func(s *native.Scope, source native.Ref) native.Ref {
		return g.aim(s, s.Own(s.CGEventCreateMouseEvent(source, kind, native.PointOf(at), button)), at, fields)
	})
	if err == nil {
		g.at, g.hovered = at, true
	}
	return err
}

func (g *gesture) scroll(ctx context.Context, e desktop.Event) error {
	if err := g.reach(ctx, e.At); err != nil {
		return err
	}
	// macOS counts towards the top left, and a notch is three lines elsewhere.
	const wheels, lines = 2, -3
	return g.post(ctx, 0, func(s *native.Scope, source native.Ref) native.Ref {
		event := s.CGEventCreateScrollWheelEvent2(source, native.ScrollLines, wheels, int32(lines*e.Wheel.Y), int32(lines*e.Wheel.X), 0)
		return g.aim(s, s.Own(event), e.At, map[uint32]int64{})
	})
}

// aim places a pointer event, and addresses it to the window if it is targeted.
func (g *gesture) aim(s *native.Scope, event native.Ref, at desktop.Point, fields map[uint32]int64) native.Ref {
	if event == 0 {
		return 0
	}
	s.CGEventSetLocation(event, native.PointOf(at))
	if g.targeted {
		id := int64(g.window.ID)
		fields[native.FieldTargetPID] = int64(g.window.App.PID)
		fields[native.FieldWindowNumber], fields[native.FieldWindowUnder], fields[native.FieldWindowHandling] = id, id, id
		s.CGEventSetWindowLocation(event, native.PointOf(desktop.Point{X: at.X - g.origin.X, Y: at.Y - g.origin.Y}))
	}
	for field, value := range fields {
		s.CGEventSetIntegerValueField(event, field, value)
	}
	return event
}
