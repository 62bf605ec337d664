package macos

import (
	"context"
	"fmt"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/winserver"
)

// managedSpace is a Space with the window server's number for it.
type managedSpace struct {
	desktop.Space
	id int
}

// readSpaces numbers the Spaces across all displays, each of which has an active one.
func readSpaces(s *native.Scope, sky *native.SkyLight) []managedSpace {
	var spaces []managedSpace
	idOf := func(space native.Ref) int { return s.Int(s.Entry(space, s.Name("ManagedSpaceID"))) }
	desktops := 0
	for _, display := range s.List(s.Own(sky.CGSCopyManagedDisplaySpaces(sky.CGSMainConnectionID()))) {
		current := idOf(s.Entry(display, s.Name("Current Space")))
		for _, space := range s.List(s.Entry(display, s.Name("Spaces"))) {
			name := "Full screen"
			if s.Int(s.Entry(space, s.Name("type"))) == 0 {
				desktops++
				name = fmt.Sprintf("Desktop %d", desktops)
			}
			spaces = append(spaces, managedSpace{desktop.Space{Number: len(spaces) + 1, Name: name, Active: idOf(space) == current}, idOf(space)})
		}
	}
	return spaces
}

// spacesOf is empty where macOS does not tell.
func spacesOf(s *native.Scope, windows []winserver.Window) map[desktop.WindowID]desktop.Space {
	sky, err := s.SkyLight()
	if err != nil {
		return nil
	}
	spaces, found := readSpaces(s, sky), map[desktop.WindowID]desktop.Space{}
	for _, w := range windows {
		if w.Layer >= winserver.DockLayer {
			continue
		}
		ids := s.List(s.Own(sky.SLSCopySpacesForWindows(sky.CGSMainConnectionID(), native.AllSpaces, s.NewArray(s.NewInt(int64(w.ID))))))
		for _, space := range spaces {
			if len(ids) == 1 && s.Int(ids[0]) == space.id {
				found[w.ID] = space.Space
			}
		}
	}
	return found
}

// ListSpaces implements [desktop.Spaces].
func (b *backend) ListSpaces(ctx context.Context) ([]desktop.Space, error) {
	return native.Call(ctx, b.frameworks, func(s *native.Scope) ([]desktop.Space, error) {
		sky, err := s.SkyLight()
		if err != nil {
			return nil, err
		}
		var spaces []desktop.Space
		for _, space := range readSpaces(s, sky) {
			spaces = append(spaces, space.Space)
		}
		if len(spaces) == 0 {
			return nil, desktop.Errorf(desktop.Unsupported, "this version of macOS does not list its Spaces").
				WithHint("run `deskhand window list` to see which windows are on screen")
		}
		return spaces, nil
	})
}

// SwitchSpace implements [desktop.Spaces].
func (*backend) SwitchSpace(context.Context, int) error {
	return desktop.Errorf(desktop.Unsupported, "macOS lets only the Dock switch Spaces").
		WithHint("run `deskhand window focus` on a window there, or press ctrl+left or ctrl+right with --foreground")
}

// MoveToSpace implements [desktop.Spaces].
func (*backend) MoveToSpace(context.Context, desktop.Window, int) error {
	return desktop.Errorf(desktop.Unsupported, "macOS does not let one app move another's windows between Spaces").
		WithHint("ask the person to move it in Mission Control")
}
