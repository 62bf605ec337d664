package x11

import (
	"context"
	"slices"

	"github.com/jezek/xgb/randr"

	"github.com/deskhand/deskhand/desktop"
)

// Displays lists the monitors, the primary one first.
func (s *Server) Displays(ctx context.Context) ([]desktop.Display, error) {
	return ask(ctx, s, (*conn).displays)
}

func (c *conn) displays() ([]desktop.Display, error) {
	areas, current := c.property(c.root, "_NET_WORKAREA"), c.property(c.root, "_NET_CURRENT_DESKTOP")
	screen, err := c.askBounds(c.root)()
	if err != nil {
		return nil, err
	}
	usable := screen
	space, _ := current.word()
	if all := areas.words(); len(all)/4 > int(space) {
		a := all[4*space:]
		usable = desktop.Rect{X: int(a[0]), Y: int(a[1]), Width: int(a[2]), Height: int(a[3])}
	}
	displays := c.monitors()
	if len(displays) == 0 {
		displays = []desktop.Display{{ID: uint32(c.root), Name: "screen", Bounds: screen}}
	}
	displays[0].Primary = true
	for i := range displays {
		displays[i].Scale, displays[i].Usable = 1, displays[i].Bounds.Intersect(usable)
	}
	return displays, nil
}

// monitors lists the outputs that RandR shows to be lit, the primary one first.
func (c *conn) monitors() []desktop.Display {
	if !c.has("RANDR") {
		return nil
	}
	randr.QueryVersion(c.x, 1, 3)
	primary := randr.GetOutputPrimary(c.x, c.root)
	resources, err := randr.GetScreenResourcesCurrent(c.x, c.root).Reply()
	if err != nil {
		return nil
	}
	first, err := primary.Reply()
	if err != nil {
		return nil
	}
	var displays []desktop.Display
	for _, id := range resources.Outputs {
		output, err := randr.GetOutputInfo(c.x, id, resources.ConfigTimestamp).Reply()
		if err != nil || output.Crtc == 0 {
			continue
		}
		area, err := randr.GetCrtcInfo(c.x, output.Crtc, resources.ConfigTimestamp).Reply()
		if err != nil || area.Width == 0 {
			continue
		}
		at := len(displays)
		if id == first.Output {
			at = 0
		}
		displays = slices.Insert(displays, at, desktop.Display{
			ID: uint32(id), Name: string(output.Name),
			Bounds: desktop.Rect{X: int(area.X), Y: int(area.Y), Width: int(area.Width), Height: int(area.Height)},
		})
	}
	return displays
}
