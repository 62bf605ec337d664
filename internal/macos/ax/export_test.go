package ax

import "time"

// Limit shrinks the table of handles and gives it a clock.
func (c *Client) Limit(most int, now func() time.Time) { c.handles.most, c.handles.now = most, now }
