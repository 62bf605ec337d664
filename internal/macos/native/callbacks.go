package native

import (
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

// registry routes C callbacks to Go functions by number, because a process may
// make only 2000 callbacks and can never free one.
type registry struct {
	task, observer, block uintptr

	last     atomic.Uintptr
	handlers sync.Map
}

var callbacks = sync.OnceValue(func() *registry {
	r := new(registry)
	r.task = purego.NewCallback(func(id uintptr) { r.fireOnce(id, 0, 0) })
	r.block = purego.NewCallback(func(b *block, result, failure Ref) { r.fireOnce(b.id, result, failure) })
	r.observer = purego.NewCallback(func(_, _, _ Ref, id uintptr) {
		handler, _ := r.handlers.Load(id)
		fire(handler, 0, 0)
	})
	return r
})

func (r *registry) add(handler func(Ref, Ref)) uintptr {
	id := r.last.Add(1)
	r.handlers.Store(id, handler)
	return id
}

func (r *registry) fireOnce(id uintptr, a, b Ref) {
	handler, _ := r.handlers.LoadAndDelete(id)
	fire(handler, a, b)
}

func fire(handler any, a, b Ref) {
	if run, ok := handler.(func(Ref, Ref)); ok {
		run(a, b)
	}
}

// Listener receives an AXObserver's notifications on the main thread.
type Listener struct {
	// Callback and Context go to AXObserverCreate and AXObserverAddNotification.
	Callback, Context uintptr
}

// Listen makes a Listener that calls notify until it is stopped.
func Listen(notify func()) Listener {
	return Listener{callbacks().observer, callbacks().add(func(Ref, Ref) { notify() })}
}

// Stop ends the calls.
func (l Listener) Stop() { callbacks().handlers.Delete(l.Context) }

// block is an Objective-C block, followed by what its pointers point to.
type block struct {
	isa        Ref
	flags, _   int32
	invoke     uintptr
	descriptor uintptr
	id         uintptr

	reserved, size uint64
	signature      uintptr
	text           [32]byte
}

// The type encodings of completion handlers.
const (
	ObjectHandler = "v24@?0@8@16"
	ImageHandler  = "v24@?0^{CGImage=}8@16"
)

// newBlock is never freed: a framework touches a global block after its handler
// has returned, and may call it long after the deadline.
func (c *Core) newBlock(signature string, id uintptr) Ref {
	const isGlobal, hasSignature = 1 << 28, 1 << 30
	b := (*block)(c.Malloc(uint64(unsafe.Sizeof(block{}))))
	*b = block{
		isa: c.GlobalBlock, flags: isGlobal | hasSignature, invoke: callbacks().block, id: id,
		descriptor: uintptr(unsafe.Pointer(&b.reserved)),
		size:       uint64(unsafe.Offsetof(b.reserved)),
		signature:  uintptr(unsafe.Pointer(&b.text)),
	}
	copy(b.text[:], signature)
	return Ref(unsafe.Pointer(b))
}

// Await gives start a completion handler and waits for the result and the
// NSError that it is called with. The scope owns both. A handler that comes
// after ctx has ended keeps nothing.
func (s *Scope) Await(ctx context.Context, signature string, start func(handler Ref)) (result, failure Ref, err error) {
	answer := make(chan [2]Ref, 1)
	id := callbacks().add(func(result, failure Ref) {
		refs := [2]Ref{result, failure}
		for _, ref := range refs {
			if ref != 0 {
				s.CFRetain(ref)
			}
		}
		answer <- refs
	})
	start(s.newBlock(signature, id))
	var refs [2]Ref
	select {
	case refs = <-answer:
	case <-ctx.Done():
		if _, waiting := callbacks().handlers.LoadAndDelete(id); waiting {
			return 0, 0, ctx.Err()
		}
		refs = <-answer // The handler is running at this moment.
	}
	return s.Own(refs[0]), s.Own(refs[1]), nil
}
