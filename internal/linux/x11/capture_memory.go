package x11

import (
	"sync"
	"time"

	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"github.com/deskhand/deskhand/desktop"
)

// segment is memory shared with the server.
type segment struct {
	id     shm.Seg
	memory []byte
}

// segments keeps a connection's largest unused segment for the next capture.
type segments struct {
	mu    sync.Mutex
	spare *segment
	// ids are free to name new segments, since xgb never takes an ID back.
	ids  []shm.Seg
	idle *time.Timer
}

// askPixels asks for the part of a drawable that starts at from, and gives the
// step that waits for it. It can be part of a batch.
type askPixels func(source xproto.Drawable, from desktop.Point) func() (*desktop.Frame, error)

// preparePixels makes room for one frame that shows bounds.
func (c *conn) preparePixels(bounds desktop.Rect) askPixels {
	const allPlanes = 1<<32 - 1
	frame := &desktop.Frame{Width: bounds.Width, Height: bounds.Height, Stride: 4 * bounds.Width, BGR: true, Bounds: bounds}
	width, height := uint16(bounds.Width), uint16(bounds.Height)
	pool := attached[segments](c)
	shared := pool.take(c, frame.Stride*frame.Height)
	return func(source xproto.Drawable, from desktop.Point) func() (*desktop.Frame, error) {
		x, y := int16(from.X), int16(from.Y)
		if shared == nil {
			cookie := xproto.GetImage(c.x, xproto.ImageFormatZPixmap, source, x, y, width, height, allPlanes)
			return func() (*desktop.Frame, error) {
				reply, err := cookie.Reply()
				if err != nil {
					return frame, errUnreadable(err)
				}
				frame.Pix = reply.Data
				return frame, checkDepth(reply.Depth)
			}
		}
		frame.Pix, frame.Release = shared.memory[:frame.Stride*frame.Height], sync.OnceFunc(func() { pool.put(c, shared) })
		cookie := shm.GetImage(c.x, source, x, y, width, height, allPlanes, xproto.ImageFormatZPixmap, shared.id, 0)
		return func() (*desktop.Frame, error) {
			reply, err := cookie.Reply()
			if err != nil {
				return frame, errUnreadable(err)
			}
			return frame, checkDepth(reply.Depth)
		}
	}
}

func checkDepth(depth byte) error {
	if depth != 24 && depth != 32 {
		return errPixelFormat(depth)
	}
	return nil
}

func errUnreadable(cause error) error {
	return desktop.Errorf(desktop.CaptureFailed, "the X server did not give the pixels: %w", cause).
		WithHint("try again, or use the other --capture-engine")
}

// take returns a segment of at least size bytes, or nil if the server cannot
// share memory with this process, as when it is remote or outside a container.
func (p *segments) take(c *conn, size int) *segment {
	if !c.has("MIT-SHM") {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if spare := p.spare; spare != nil && len(spare.memory) >= size {
		p.spare = nil
		return spare
	}
	key, err := unix.SysvShmGet(unix.IPC_PRIVATE, size, unix.IPC_CREAT|0o600)
	if err != nil {
		return nil
	}
	made := &segment{}
	made.memory, err = unix.SysvShmAttach(key, 0, 0)
	// Linux keeps a removed segment usable until its last user goes, crash or not.
	_, _ = unix.SysvShmCtl(key, unix.IPC_RMID, nil)
	if err != nil {
		return nil
	}
	if last := len(p.ids) - 1; last >= 0 {
		made.id, p.ids = p.ids[last], p.ids[:last]
	} else {
		made.id, err = shm.NewSegId(c.x)
	}
	var status unix.SysvShmDesc
	if err == nil && shm.AttachChecked(c.x, made.id, uint32(key), false).Check() == nil {
		_, _ = unix.SysvShmCtl(key, unix.IPC_STAT, &status)
	}
	// In another IPC namespace the server may have attached a segment of the same number.
	if status.Nattch < 2 {
		p.free(c, made)
		return nil
	}
	return made
}

func (p *segments) put(c *conn, used *segment) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare == nil || len(p.spare.memory) < len(used.memory) {
		p.spare, used = used, p.spare
	}
	p.free(c, used)
	if p.idle == nil {
		p.idle = time.AfterFunc(captureIdle, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.free(c, p.spare)
			p.spare = nil
		})
	}
	p.idle.Reset(captureIdle)
}

func (p *segments) free(c *conn, s *segment) {
	if s == nil {
		return
	}
	shm.Detach(c.x, s.id)
	_ = unix.SysvShmDetach(s.memory) // It fails only for memory that is not attached.
	p.ids = append(p.ids, s.id)
}
