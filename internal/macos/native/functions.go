package native

import "unsafe"

// In these tables a field binds the C symbol of its own name, or the one in
// its c tag. Among the tag's options, "optional" leaves the field nil where the
// symbol is missing, and "address" takes a variable's address for its value.
// No variadic function may be bound: on Apple silicon the variable part goes on
// the stack, where purego does not put it.

// CoreFoundation is the framework of that name.
type CoreFoundation struct {
	CFRetain                     func(Ref) Ref
	CFRelease                    func(Ref)
	CFEqual                      func(Ref, Ref) bool
	CFHash                       func(Ref) uint64
	CFGetTypeID                  func(Ref) uint64
	CFStringGetTypeID            func() uint64
	CFArrayGetTypeID             func() uint64
	CFDictionaryGetTypeID        func() uint64
	CFNumberGetTypeID            func() uint64
	CFBooleanGetTypeID           func() uint64
	CFDataGetTypeID              func() uint64
	CFAttributedStringGetTypeID  func() uint64
	CFStringCreateWithCharacters func(allocator Ref, chars *uint16, count int64) Ref
	CFStringGetLength            func(Ref) int64
	CFStringGetCharacters        func(Ref, Range, *uint16)
	CFAttributedStringGetString  func(Ref) Ref
	CFArrayCreate                func(allocator Ref, values *Ref, count int64, callbacks Ref) Ref
	CFArrayGetCount              func(Ref) int64
	CFArrayGetValues             func(Ref, Range, *Ref)
	CFDictionaryCreate           func(allocator Ref, keys, values *Ref, count int64, keyCallbacks, valueCallbacks Ref) Ref
	CFDictionaryGetValue         func(dictionary, key Ref) Ref
	CFNumberCreate               func(allocator Ref, kind int64, value unsafe.Pointer) Ref
	CFNumberGetValue             func(number Ref, kind int64, out unsafe.Pointer) bool
	CFBooleanGetValue            func(Ref) bool
	CFDataCreate                 func(allocator Ref, bytes *byte, count int64) Ref
	CFDataGetLength              func(Ref) int64
	CFDataGetBytePtr             func(Ref) *byte
	CFRunLoopGetMain             func() Ref
	CFRunLoopRunInMode           func(mode Ref, seconds float64, returnAfterSource bool) int32
	CFRunLoopStop                func(Ref)
	CFRunLoopWakeUp              func(Ref)
	CFRunLoopAddSource           func(loop, source, mode Ref)
	CFRunLoopRemoveSource        func(loop, source, mode Ref)

	True           Ref `c:"kCFBooleanTrue"`
	False          Ref `c:"kCFBooleanFalse"`
	DefaultMode    Ref `c:"kCFRunLoopDefaultMode"`
	ArrayCallbacks Ref `c:"kCFTypeArrayCallBacks,address"`
	KeyCallbacks   Ref `c:"kCFTypeDictionaryKeyCallBacks,address"`
	ValueCallbacks Ref `c:"kCFTypeDictionaryValueCallBacks,address"`
}

// ApplicationServices holds the accessibility API.
type ApplicationServices struct {
	AXIsProcessTrusted                     func() bool
	AXIsProcessTrustedWithOptions          func(Ref) bool
	AXUIElementGetTypeID                   func() uint64
	AXValueGetTypeID                       func() uint64
	AXUIElementCreateApplication           func(pid int32) Ref
	AXUIElementCreateSystemWide            func() Ref
	AXUIElementCopyMultipleAttributeValues func(element, names Ref, options uint32, out *Ref) int32
	AXUIElementGetAttributeValueCount      func(element, name Ref, out *int64) int32
	AXUIElementCopyAttributeValues         func(element, name Ref, start, most int64, out *Ref) int32
	AXUIElementCopyActionNames             func(element Ref, out *Ref) int32
	AXUIElementPerformAction               func(element, action Ref) int32
	AXUIElementIsAttributeSettable         func(element, name Ref, out *bool) int32
	AXUIElementSetAttributeValue           func(element, name, value Ref) int32
	AXUIElementGetPid                      func(element Ref, out *int32) int32
	AXUIElementCopyElementAtPosition       func(app Ref, x, y float32, out *Ref) int32
	AXUIElementSetMessagingTimeout         func(element Ref, seconds float32) int32
	AXValueCreate                          func(kind uint32, value unsafe.Pointer) Ref
	AXValueGetValue                        func(value Ref, kind uint32, out unsafe.Pointer) bool
	AXObserverCreate                       func(pid int32, callback uintptr, out *Ref) int32
	AXObserverAddNotification              func(observer, element, name Ref, context uintptr) int32
	AXObserverGetRunLoopSource             func(Ref) Ref
	AXUIElementGetWindow                   func(element Ref, out *uint32) int32 `c:"_AXUIElementGetWindow,optional"`

	PromptOption Ref `c:"kAXTrustedCheckOptionPrompt"`
}

// CoreGraphics holds windows, displays, images and events.
type CoreGraphics struct {
	CGMainDisplayID                        func() uint32
	CGSessionCopyCurrentDictionary         func() Ref
	CGWindowListCopyWindowInfo             func(options, window uint32) Ref
	CGRectMakeWithDictionaryRepresentation func(Ref, *Rect) bool
	CGGetActiveDisplayList                 func(most uint32, ids, count *uint32) int32
	CGDisplayBounds                        func(uint32) Rect
	CGDisplayCopyDisplayMode               func(uint32) Ref
	CGDisplayModeGetWidth                  func(Ref) uint64
	CGDisplayModeGetPixelWidth             func(Ref) uint64
	CGPreflightScreenCaptureAccess         func() bool
	CGRequestScreenCaptureAccess           func() bool
	CGPreflightPostEventAccess             func() bool
	CGRequestPostEventAccess               func() bool

	CGWindowListCreateImage    func(area Rect, list, window, options uint32) Ref `c:",optional"`
	CGImageGetWidth            func(Ref) uint64
	CGImageGetHeight           func(Ref) uint64
	CGColorSpaceCreateWithName func(Ref) Ref
	CGBitmapContextCreate      func(data unsafe.Pointer, width, height, bits, rowBytes uint64, space Ref, info uint32) Ref
	CGBitmapContextGetData     func(Ref) *byte
	CGBitmapContextCreateImage func(Ref) Ref
	CGContextDrawImage         func(context Ref, area Rect, image Ref)

	CGEventSourceCreate                            func(state int32) Ref
	CGEventSourceSetLocalEventsSuppressionInterval func(source Ref, seconds float64)
	CGEventCreate                                  func(source Ref) Ref
	CGEventCreateMouseEvent                        func(source Ref, kind uint32, at Point, button uint32) Ref
	CGEventCreateKeyboardEvent                     func(source Ref, key uint16, down bool) Ref
	CGEventCreateScrollWheelEvent2                 func(source Ref, units, wheels uint32, up, left, depth int32) Ref
	CGEventKeyboardSetUnicodeString                func(event Ref, count uint64, chars *uint16)
	CGEventSetFlags                                func(Ref, uint64)
	CGEventSetIntegerValueField                    func(event Ref, field uint32, value int64)
	CGEventSetLocation                             func(Ref, Point)
	CGEventGetLocation                             func(Ref) Point
	CGEventGetTimestamp                            func(Ref) uint64
	CGEventSetTimestamp                            func(Ref, uint64)
	CGEventPost                                    func(tap uint32, event Ref)
	CGEventPostToPid                               func(pid int32, event Ref)
	CGEventSetWindowLocation                       func(Ref, Point) `c:",optional"`

	SRGB            Ref `c:"kCGColorSpaceSRGB"`
	WindowNumber    Ref `c:"kCGWindowNumber"`
	WindowOwnerPID  Ref `c:"kCGWindowOwnerPID"`
	WindowOwnerName Ref `c:"kCGWindowOwnerName"`
	WindowName      Ref `c:"kCGWindowName"`
	WindowLayer     Ref `c:"kCGWindowLayer"`
	WindowBounds    Ref `c:"kCGWindowBounds"`
	WindowAlpha     Ref `c:"kCGWindowAlpha"`
	WindowSharing   Ref `c:"kCGWindowSharingState"`
	WindowOnScreen  Ref `c:"kCGWindowIsOnscreen"`
}

// LibSystem is the C library.
type LibSystem struct {
	Malloc        func(size uint64) unsafe.Pointer                                               `c:"malloc"`
	DispatchAsync func(queue Ref, context, work uintptr)                                         `c:"dispatch_async_f"`
	ClockNanos    func(clock uint32) uint64                                                      `c:"clock_gettime_nsec_np"`
	ProcInfo      func(pid, flavor int32, arg uint64, out unsafe.Pointer, size int32) int32      `c:"proc_pidinfo"`
	ProcPath      func(pid int32, out *byte, size uint32) int32                                  `c:"proc_pidpath"`
	Sysctl        func(name string, out *byte, size *uint64, set unsafe.Pointer, n uint64) int32 `c:"sysctlbyname"`
	Responsible   func(pid int32) int32                                                          `c:"responsibility_get_pid_responsible_for_pid,optional"`

	MainQueue   Ref `c:"_dispatch_main_q,address"`
	GlobalBlock Ref `c:"_NSConcreteGlobalBlock,address"`
}

// LibObjC is the Objective-C runtime.
type LibObjC struct {
	GetClass       func(name string) Ref         `c:"objc_getClass"`
	Selector       func(name string) Ref         `c:"sel_registerName"`
	InstanceMethod func(class, selector Ref) Ref `c:"class_getInstanceMethod"`
	PoolPush       func() uintptr                `c:"objc_autoreleasePoolPush"`
	PoolPop        func(uintptr)                 `c:"objc_autoreleasePoolPop"`

	MsgSend Ref `c:"objc_msgSend,address"`
	// MsgSendStret returns large structs on amd64, and is absent on arm64.
	MsgSendStret Ref `c:"objc_msgSend_stret,address,optional"`
}

// Carbon holds the keyboard layouts. Its TIS calls belong on the main thread.
type Carbon struct {
	TISCopyCurrentKeyboardLayoutInputSource             func() Ref
	TISCopyCurrentASCIICapableKeyboardLayoutInputSource func() Ref
	TISGetInputSourceProperty                           func(source, key Ref) Ref
	LMGetKbdType                                        func() uint8
	UCKeyTranslate                                      func(layout *byte, key, action uint16, modifiers, keyboard, options uint32,
		deadState *uint32, most uint64, count *uint64, out *uint16) int32

	LayoutData Ref `c:"kTISPropertyUnicodeKeyLayoutData"`
}

// SkyLight is the private framework that knows about Spaces.
type SkyLight struct {
	CGSMainConnectionID         func() int32
	CGSCopyManagedDisplaySpaces func(connection int32) Ref
	SLSCopySpacesForWindows     func(connection, mask int32, windows Ref) Ref
}
