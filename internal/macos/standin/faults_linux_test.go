package standin_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

func TestMain(m *testing.M) { standin.Main(m) }

func loaded[T any](table *T, err error) *T {
	if err != nil {
		panic(err)
	}
	return table
}

// elsewhere runs work on another thread, which has no pool.
func elsewhere(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		work()
	}()
	<-done
}

func TestEachKindOfFaultIsCaught(t *testing.T) {
	type scope = native.Scope
	for _, test := range []struct {
		want    string
		mistake func(*scope)
	}{
		{"", func(s *scope) { s.Text(s.NewString("no mistake")) }},
		{"leak: CFString", func(s *scope) { s.CFRetain(s.NewString("kept")) }},
		{"leak: SCStreamConfiguration", func(s *scope) { loaded(s.ScreenCaptureKit()).NewConfig() }},
		{"use after release: CFRelease", func(s *scope) { s.CFRelease(s.NewString("twice")) }},
		{"use after release: CFStringGetLength", func(s *scope) {
			array := s.CGWindowListCopyWindowInfo(native.ListAll, 0)
			borrowed := s.Entry(s.List(array)[0], s.WindowOwnerName)
			s.CFRelease(array)
			s.CFStringGetLength(borrowed)
		}},
		{"use after release: objc_autoreleasePoolPop", func(s *scope) { s.Own(loaded(s.AppKit()).Workspace()) }},
		{"use after release: an AXObserver", func(s *scope) {
			var observer native.Ref
			listener := native.Listen(func() {})
			defer listener.Stop()
			s.AXObserverCreate(1, listener.Callback, &observer)
			source := s.Own(s.CFRetain(s.AXObserverGetRunLoopSource(observer)))
			s.CFRunLoopAddSource(s.CFRunLoopGetMain(), source, s.DefaultMode)
			s.CFRelease(observer)
			s.CFRunLoopRemoveSource(s.CFRunLoopGetMain(), source, s.DefaultMode)
		}},
		{"NULL argument: CFRelease", func(s *scope) { s.CFRelease(0) }},
		{"NULL argument: CFArrayCreate", func(s *scope) { s.NewArray(0) }},
		{"wrong type: CFArrayGetCount got CFString", func(s *scope) { s.CFArrayGetCount(s.NewString("text")) }},
		{"wrong type: CFRetain got no object", func(s *scope) { s.CFRetain(s.ArrayCallbacks) }},
		{"wrong type: not a block", func(s *scope) {
			ctx, cancel := context.WithCancel(context.Background())
			cancel()
			_, _, _ = s.Await(ctx, native.ImageHandler, func(handler native.Ref) { loaded(s.ScreenCaptureKit()).GetContent(false, false, handler) })
		}},
		{"out of range", func(s *scope) { s.CFStringGetCharacters(s.NewString("ab"), native.Range{Length: 3}, new(uint16)) }},
		{"unknown selector: hide of NSWorkspace", func(s *scope) { loaded(s.AppKit()).Hide(loaded(s.AppKit()).Workspace()) }},
		{"wrong thread: TISCopyCurrentKeyboardLayoutInputSource", func(s *scope) { s.Own(loaded(s.Carbon()).TISCopyCurrentKeyboardLayoutInputSource()) }},
		{"wrong thread: a pool", func(s *scope) {
			pool := s.PoolPush()
			elsewhere(func() { s.PoolPop(pool) })
		}},
		{"missing initialisation: new was sent without an autorelease pool", func(s *scope) {
			kit := loaded(s.AppKit())
			elsewhere(func() { s.Own(kit.NewItem()) })
		}},
		{"missing initialisation: the first key event", func(s *scope) { s.Own(s.CGEventCreateKeyboardEvent(0, 0, true)) }},
		{"missing initialisation: an event needs flags", func(s *scope) { s.CGEventPost(native.TapHID, s.Own(s.CGEventCreate(0))) }},
		{"left down: left button", func(s *scope) {
			source := s.Own(s.CGEventSourceCreate(native.SourcePrivate))
			s.CGEventSourceSetLocalEventsSuppressionInterval(source, 0)
			event := s.Own(s.CGEventCreateMouseEvent(source, native.LeftDown, native.Point{}, native.ButtonLeft))
			s.CGEventSetFlags(event, 0)
			s.CGEventSetTimestamp(event, 1)
			s.CGEventPost(native.TapHID, event)
		}},
	} {
		t.Run(test.want, func(t *testing.T) {
			mac := standin.New(t)
			faults := faultsOf(t, mac, mac.System.Load, test.mistake)
			if test.want == "" && len(faults) == 0 {
				return
			}
			if test.want == "" || len(faults) != 1 || !strings.HasPrefix(faults[0], test.want) {
				t.Errorf("the faults are %q", faults)
			}
		})
	}
}

func faultsOf(t *testing.T, mac *standin.Mac, load native.Loader, work func(*native.Scope)) []string {
	t.Helper()
	frameworks := native.Open(load)
	err := native.Do(t.Context(), frameworks, func(s *native.Scope) error {
		work(s)
		return nil
	})
	if err := errors.Join(err, frameworks.Close(func(*native.Scope) {})); err != nil {
		t.Fatal(err)
	}
	return mac.Finish()
}

func TestCaptureWithoutAWindowServerConnectionIsCaught(t *testing.T) {
	mac := standin.New(t)
	// This loader makes the call that should connect do something harmless.
	unconnected := func(path string) (native.Symbols, error) {
		symbols, err := mac.System.Load(path)
		return func(name string) uintptr { return symbols(strings.Replace(name, "CGMainDisplayID", "LMGetKbdType", 1)) }, err
	}
	faults := faultsOf(t, mac, unconnected, func(s *native.Scope) {
		kit := loaded(s.ScreenCaptureKit())
		content, _, _ := s.Await(t.Context(), native.ObjectHandler, func(handler native.Ref) { kit.GetContent(false, false, handler) })
		s.Own(kit.WindowFilter(kit.AllocFilter(), s.List(kit.Windows(content))[0]))
	})
	if !slices.Equal(faults, []string{"missing initialisation: CGS_REQUIRE_INIT"}) {
		t.Errorf("the faults are %q", faults)
	}
}

func TestAClassNeedsItsFramework(t *testing.T) {
	mac := standin.New(t)
	faults := faultsOf(t, mac, mac.System.Load, func(s *native.Scope) {
		before := s.GetClass("VNRecognizeTextRequest")
		loaded(s.Vision())
		if after := s.GetClass("VNRecognizeTextRequest"); before != 0 || after == 0 {
			t.Errorf("the class is %x before loading and %x after", before, after)
		}
	})
	if len(faults) > 0 {
		t.Errorf("the faults are %q", faults)
	}
}
