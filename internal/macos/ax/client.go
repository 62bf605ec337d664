// Package ax reads and operates apps through the macOS accessibility API.
//
// Every request is a round trip that the app's main thread must serve, so
// attributes are read in batches and long lists only where they show.
package ax

import (
	"context"
	"sync"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/grants"
	"github.com/deskhand/deskhand/internal/macos/native"
)

// requestSeconds bounds one request, so that a hung app is known as such
// within two seconds.
const requestSeconds = 1.5

// Client implements the seam's Reader, Menus, Actor and Watcher.
type Client struct {
	frameworks *native.Frameworks
	handles    *table
	setTimeout sync.Once

	closing  chan struct{}
	watchers sync.WaitGroup

	mu   sync.Mutex
	apps map[desktop.Process]*memory
}

// New makes a Client, which loads nothing until it is used.
func New(frameworks *native.Frameworks) *Client {
	return &Client{
		frameworks: frameworks, handles: newTable(),
		closing: make(chan struct{}), apps: map[desktop.Process]*memory{},
	}
}

// StopWatching ends every watch. Call it once.
func (c *Client) StopWatching() {
	c.mu.Lock()
	close(c.closing)
	c.mu.Unlock()
	c.watchers.Wait()
}

// Release gives back every element that a handle names.
func (c *Client) Release(s *native.Scope) { c.handles.dropIf(s, func(*entry) bool { return true }) }

// session is one piece of work with one app.
type session struct {
	*native.Scope
	client *Client
	app    desktop.App
	// root is the app's own element.
	root native.Ref
}

func with[T any](ctx context.Context, c *Client, app desktop.App, work func(*session) (T, error)) (T, error) {
	return native.Call(ctx, c.frameworks, func(s *native.Scope) (none T, err error) {
		if err := grants.Require(s, desktop.Accessibility); err != nil {
			return none, err
		}
		// A timeout on the system-wide element holds for the whole process.
		c.setTimeout.Do(func() { s.AXUIElementSetMessagingTimeout(s.Own(s.AXUIElementCreateSystemWide()), requestSeconds) })
		return work(&session{s, c, app, s.Own(s.AXUIElementCreateApplication(int32(app.PID)))})
	})
}

func (c *Client) do(ctx context.Context, app desktop.App, work func(*session) error) error {
	_, err := with(ctx, c, app, func(x *session) (struct{}, error) { return struct{}{}, work(x) })
	return err
}

// fatal turns the results that end the work into errors. All others mean only
// that the element lacks what was asked for.
func (x *session) fatal(code int32) error {
	switch code {
	case native.AXInvalidElement:
		return gone()
	case native.AXCannotComplete:
		return x.notResponding()
	case native.AXDisabled:
		return grants.Denied(x.Scope, desktop.Accessibility)
	default:
		return x.Err()
	}
}

func gone() error {
	return desktop.Errorf(desktop.ElementNotFound, "the element no longer exists").WithHint("run `deskhand see` again")
}

func (x *session) notResponding() *desktop.Error {
	return desktop.Errorf(desktop.AppNotResponding, "%s does not answer: it is busy, hung or still starting", desktop.Quote(x.app.Name)).
		WithHint("wait a moment and run `deskhand see` again")
}

// values holds attributes by name. One that the element lacks is NULL.
type values map[string]native.Ref

// read fetches attributes in one round trip.
func (x *session) read(element native.Ref, names ...string) (values, error) {
	refs := make([]native.Ref, len(names))
	for i, name := range names {
		refs[i] = x.Name(name)
	}
	var out native.Ref
	code := x.AXUIElementCopyMultipleAttributeValues(element, x.NewArray(refs...), 0, &out)
	slots := x.List(x.Own(out))
	// The call can succeed and put the error in every slot.
	if len(slots) > 0 {
		code, _ = native.Unbox[int32](x.Scope, slots[0])
	}
	if err := x.fatal(code); err != nil {
		return nil, err
	}
	found := make(values, len(names))
	for i, name := range names {
		if i < len(slots) {
			found[name] = slots[i]
		}
	}
	return found, nil
}

// related follows an attribute that names another element, or gives NULL.
func (x *session) related(element native.Ref, name string) (native.Ref, error) {
	v, err := x.read(element, name)
	if !x.IsElement(v[name]) {
		return 0, err
	}
	return v[name], nil
}

func (x *session) count(element native.Ref, name string) (int, error) {
	var count int64
	err := x.fatal(x.AXUIElementGetAttributeValueCount(element, x.Name(name), &count))
	return int(count), err
}

// slice fetches part of a list of elements.
func (x *session) slice(element native.Ref, name string, start, most int) ([]native.Ref, error) {
	var out native.Ref
	code := x.AXUIElementCopyAttributeValues(element, x.Name(name), int64(start), int64(most), &out)
	return x.elements(x.Own(out)), x.fatal(code)
}

func (x *session) elements(array native.Ref) []native.Ref {
	var elements []native.Ref
	for _, item := range x.List(array) {
		if x.IsElement(item) {
			elements = append(elements, item)
		}
	}
	return elements
}

func (x *session) settable(element native.Ref, name string) (bool, error) {
	var settable bool
	err := x.fatal(x.AXUIElementIsAttributeSettable(element, x.Name(name), &settable))
	return settable, err
}

func (x *session) frame(v values) desktop.Rect {
	origin, placed := native.Unbox[native.Point](x.Scope, v["AXPosition"])
	size, sized := native.Unbox[native.Size](x.Scope, v["AXSize"])
	if !placed || !sized {
		return desktop.Rect{}
	}
	return native.Rect{Origin: origin, Size: size}.Round()
}

// unlessGone forgives an element that vanished in the middle of a read.
func unlessGone(err error) error {
	if desktop.HasCode(err, desktop.ElementNotFound) {
		return nil
	}
	return err
}
