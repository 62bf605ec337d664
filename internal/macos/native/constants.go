package native

// The comment after a constant names the SDK declaration that it must equal.

// Results of accessibility calls.
const (
	AXSuccess              = 0      // AXError.Success
	AXIllegalArgument      = -25201 // AXError.IllegalArgument
	AXInvalidElement       = -25202 // AXError.InvalidUIElement
	AXCannotComplete       = -25204 // AXError.CannotComplete
	AXAttributeUnsupported = -25205 // AXError.AttributeUnsupported
	AXActionUnsupported    = -25206 // AXError.ActionUnsupported
	AXNotImplemented       = -25208 // AXError.NotImplemented
	AXDisabled             = -25211 // AXError.APIDisabled
)

// Kinds of AXValue.
const (
	AXPoint = 1 // AXValueType.CGPoint
	AXSize  = 2 // AXValueType.CGSize
	AXRange = 4 // AXValueType.CFRange
	AXError = 5 // AXValueType.AXError
)

// Modifiers of a menu item's shortcut.
const (
	MenuShift     = 1 // AXMenuItemModifiers.Shift
	MenuOption    = 2 // AXMenuItemModifiers.Option
	MenuControl   = 4 // AXMenuItemModifiers.Control
	MenuNoCommand = 8 // AXMenuItemModifiers.NoCommand
)

// Core Foundation and the kernel.
const (
	numberInt64     = 4 // CFNumberType.SInt64
	numberFloat64   = 6 // CFNumberType.Float64
	runLoopFinished = 1 // CFRunLoopRunResult.Finished
	ClockUptime     = 8 // clockid_t.UPTIME_RAW
	procBSDInfo     = 3
)

// Window lists and images.
const (
	ListAll            = 0     // CGWindowListOption.OptionAll
	ListOnScreen       = 1     // CGWindowListOption.OptionOnScreenOnly
	ListIncluding      = 8     // CGWindowListOption.OptionIncludingWindow
	ListNoDesktop      = 16    // CGWindowListOption.ExcludeDesktopElements
	SharingNone        = 0     // CGWindowSharingType.None
	ImageIgnoreFraming = 1     // CGWindowImageOption.BoundsIgnoreFraming
	ImageBest          = 8     // CGWindowImageOption.BestResolution
	AlphaLast          = 1     // CGImageAlphaInfo.PremultipliedLast
	AlphaSkipLast      = 5     // CGImageAlphaInfo.NoneSkipLast
	BigEndian          = 16384 // CGImageByteOrderInfo.Order32Big
	CaptureBest        = 1     // SCCaptureResolutionType.Best
	CaptureDeclined    = -3801 // SCStreamErrorCode.UserDeclined
	RecognizeAccurate  = 0     // VNRequestTextRecognitionLevel.Accurate
	AllSpaces          = 7
)

// Events.
const (
	SourcePrivate = -1 // CGEventSourceStateID.Private
	TapHID        = 0  // CGEventTapLocation.HID
	ScrollLines   = 1  // CGScrollEventUnit.Line

	ButtonLeft   = 0 // CGMouseButton.Left
	ButtonRight  = 1 // CGMouseButton.Right
	ButtonMiddle = 2 // CGMouseButton.Center

	LeftDown     = 1  // CGEventType.LeftMouseDown
	LeftUp       = 2  // CGEventType.LeftMouseUp
	RightDown    = 3  // CGEventType.RightMouseDown
	RightUp      = 4  // CGEventType.RightMouseUp
	Moved        = 5  // CGEventType.MouseMoved
	LeftDragged  = 6  // CGEventType.LeftMouseDragged
	RightDragged = 7  // CGEventType.RightMouseDragged
	OtherDown    = 25 // CGEventType.OtherMouseDown
	OtherUp      = 26 // CGEventType.OtherMouseUp
	OtherDragged = 27 // CGEventType.OtherMouseDragged

	FlagShift   = 0x20000  // CGEventFlags.Shift
	FlagControl = 0x40000  // CGEventFlags.Control
	FlagOption  = 0x80000  // CGEventFlags.Alternate
	FlagCommand = 0x100000 // CGEventFlags.Command
	FlagKeypad  = 0x200000 // CGEventFlags.NumericPad
	FlagFn      = 0x800000 // CGEventFlags.SecondaryFn

	FieldEventNumber    = 0  // CGEventField.MouseEventNumber
	FieldClickState     = 1  // CGEventField.MouseEventClickState
	FieldDeltaX         = 4  // CGEventField.MouseEventDeltaX
	FieldDeltaY         = 5  // CGEventField.MouseEventDeltaY
	FieldTargetPID      = 40 // CGEventField.EventTargetUnixProcessID
	FieldWindowUnder    = 91 // CGEventField.MouseEventWindowUnderMousePointer
	FieldWindowHandling = 92 // CGEventField.MouseEventWindowUnderMousePointerThatCanHandleThisEvent
	FieldWindowNumber   = 51
)

// Arguments of UCKeyTranslate.
const (
	KeyActionDown = 0
	LayoutCommand = 1
	LayoutShift   = 2
)

// AppKit.
const (
	PolicyRegular     = 0 // NSApplicationActivationPolicy.Regular
	PasteboardDenied  = 3 // NSPasteboardAccessBehavior.AlwaysDeny
	IgnoringOtherApps = 2 // NSApplicationActivationOptions.IgnoringOtherApps
)
