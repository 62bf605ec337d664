package x11

import (
	"context"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// ListSpaces lists the workspaces.
func (s *Server) ListSpaces(ctx context.Context) ([]desktop.Space, error) {
	return ask(ctx, s, (*conn).spaces)
}

func (c *conn) spaces() ([]desktop.Space, error) {
	if err := c.needManager("_NET_NUMBER_OF_DESKTOPS", "keep workspaces"); err != nil {
		return nil, err
	}
	const most = 1024
	count, _ := c.property(c.root, "_NET_NUMBER_OF_DESKTOPS").word()
	current, _ := c.property(c.root, "_NET_CURRENT_DESKTOP").word()
	names := strings.Split(c.property(c.root, "_NET_DESKTOP_NAMES").text(), "\x00")
	spaces := make([]desktop.Space, min(count, most))
	for i := range spaces {
		spaces[i] = desktop.Space{Number: i + 1, Active: i == int(current)}
		if i < len(names) {
			spaces[i].Name = names[i]
		}
	}
	return spaces, nil
}

func (c *conn) checkSpace(number int) error {
	spaces, err := c.spaces()
	if err == nil && (number < 1 || number > len(spaces)) {
		return desktop.Errorf(desktop.InvalidArgument, "there is no workspace %d", number).WithHint("choose one from 1 to %d", len(spaces))
	}
	return err
}

// SwitchSpace shows a workspace.
func (s *Server) SwitchSpace(ctx context.Context, number int) error {
	return s.do(ctx, func(c *conn) error {
		if err := c.checkSpace(number); err != nil {
			return err
		}
		now, err := c.now(ctx)
		if err != nil {
			return err
		}
		c.tellManager(c.root, "_NET_CURRENT_DESKTOP", uint32(number-1), uint32(now))
		return c.awaitManager(ctx)
	})
}

// MoveToSpace puts w on a workspace without going there.
func (s *Server) MoveToSpace(ctx context.Context, w desktop.Window, number int) error {
	return s.manage(ctx, w, func(c *conn, t *toplevel) error {
		if err := c.checkSpace(number); err != nil {
			return err
		}
		c.tellManager(t.id, "_NET_WM_DESKTOP", uint32(number-1), fromPager)
		return nil
	})
}
