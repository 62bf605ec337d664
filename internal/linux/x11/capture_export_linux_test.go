package x11

import (
	"context"

	"github.com/jezek/xgb/res"
)

// CountResources is how many resources the X server holds for this connection.
func (s *Server) CountResources(ctx context.Context) (uint32, error) {
	return ask(ctx, s, func(c *conn) (count uint32, err error) {
		reply, err := res.QueryClientResources(c.x, uint32(c.own)).Reply()
		if err != nil {
			return 0, err
		}
		for _, kind := range reply.Types {
			count += kind.Count
		}
		return count, nil
	})
}

// Expire acts as if the idle time had passed.
func (s *Server) Expire(ctx context.Context) error {
	return s.do(ctx, func(c *conn) error {
		all := attached[trackers](c)
		all.mu.Lock()
		defer all.mu.Unlock()
		for _, t := range all.byWindow {
			t.idle.Reset(0)
		}
		attached[segments](c).idle.Reset(0)
		attached[listing](c).idle.Reset(0)
		return nil
	})
}
