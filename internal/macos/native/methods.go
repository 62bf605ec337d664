package native

// In these tables a field sends the message in its objc tag. An instance method
// takes its receiver first. With the option "optional" the field stays nil on a
// system that lacks the method, since an unknown selector ends the process.

// AppKit holds applications, screens and the pasteboard, with the Foundation
// classes that they use.
type AppKit struct {
	Workspace      func() Ref                   `objc:"+[NSWorkspace sharedWorkspace]"`
	RunningApps    func(Ref) Ref                `objc:"-[NSWorkspace runningApplications]"`
	AppForBundleID func(workspace, id Ref) Ref  `objc:"-[NSWorkspace URLForApplicationWithBundleIdentifier:]"`
	AppForURL      func(workspace, url Ref) Ref `objc:"-[NSWorkspace URLForApplicationToOpenURL:]"`
	AppForName     func(workspace, n Ref) Ref   `objc:"-[NSWorkspace fullPathForApplication:],optional"`

	AppWithPID     func(int32) Ref                    `objc:"+[NSRunningApplication runningApplicationWithProcessIdentifier:]"`
	AppPID         func(Ref) int32                    `objc:"-[NSRunningApplication processIdentifier]"`
	AppName        func(Ref) Ref                      `objc:"-[NSRunningApplication localizedName]"`
	AppBundleID    func(Ref) Ref                      `objc:"-[NSRunningApplication bundleIdentifier]"`
	AppPolicy      func(Ref) int64                    `objc:"-[NSRunningApplication activationPolicy]"`
	AppActive      func(Ref) bool                     `objc:"-[NSRunningApplication isActive]"`
	AppHidden      func(Ref) bool                     `objc:"-[NSRunningApplication isHidden]"`
	Hide           func(Ref) bool                     `objc:"-[NSRunningApplication hide]"`
	Unhide         func(Ref) bool                     `objc:"-[NSRunningApplication unhide]"`
	Terminate      func(Ref) bool                     `objc:"-[NSRunningApplication terminate]"`
	ForceTerminate func(Ref) bool                     `objc:"-[NSRunningApplication forceTerminate]"`
	Activate       func(app Ref, options uint64) bool `objc:"-[NSRunningApplication activateWithOptions:]"`
	FrontApp       func(workspace Ref) Ref            `objc:"-[NSWorkspace frontmostApplication]"`

	ActivateFrom func(app, front Ref, options uint64) bool `objc:"-[NSRunningApplication activateFromApplication:options:],optional"`

	BundleAt         func(path Ref) Ref `objc:"+[NSBundle bundleWithPath:]"`
	BundleID         func(Ref) Ref      `objc:"-[NSBundle bundleIdentifier]"`
	BundleExecutable func(Ref) Ref      `objc:"-[NSBundle executablePath]"`
	URL              func(text Ref) Ref `objc:"+[NSURL URLWithString:]"`
	FileURL          func(path Ref) Ref `objc:"+[NSURL fileURLWithPath:]"`
	URLPath          func(Ref) Ref      `objc:"-[NSURL path]"`

	Screens      func() Ref     `objc:"+[NSScreen screens]"`
	ScreenFrame  func(Ref) Rect `objc:"-[NSScreen frame]"`
	ScreenUsable func(Ref) Rect `objc:"-[NSScreen visibleFrame]"`
	ScreenName   func(Ref) Ref  `objc:"-[NSScreen localizedName]"`

	Pasteboard      func() Ref                      `objc:"+[NSPasteboard generalPasteboard]"`
	ChangeCount     func(Ref) int64                 `objc:"-[NSPasteboard changeCount]"`
	ClearContents   func(Ref) int64                 `objc:"-[NSPasteboard clearContents]"`
	PasteboardItems func(Ref) Ref                   `objc:"-[NSPasteboard pasteboardItems]"`
	WriteObjects    func(board, items Ref) bool     `objc:"-[NSPasteboard writeObjects:]"`
	AccessBehavior  func(Ref) int64                 `objc:"-[NSPasteboard accessBehavior],optional"`
	NewItem         func() Ref                      `objc:"+[NSPasteboardItem new]"`
	ItemTypes       func(Ref) Ref                   `objc:"-[NSPasteboardItem types]"`
	ItemData        func(item, kind Ref) Ref        `objc:"-[NSPasteboardItem dataForType:]"`
	SetItemData     func(item, data, kind Ref) bool `objc:"-[NSPasteboardItem setData:forType:]"`
}

// Foundation is what the other frameworks need of it to report errors.
type Foundation struct {
	ErrorCode func(Ref) int64 `objc:"-[NSError code]"`
	ErrorText func(Ref) Ref   `objc:"-[NSError localizedDescription]"`
}

// ScreenCaptureKit binds from macOS 14, which brought SCScreenshotManager.
type ScreenCaptureKit struct {
	CaptureImage func(filter, config, handler Ref)               `objc:"+[SCScreenshotManager captureImageWithFilter:configuration:completionHandler:]"`
	GetContent   func(noDesktop, onScreenOnly bool, handler Ref) `objc:"+[SCShareableContent getShareableContentExcludingDesktopWindows:onScreenWindowsOnly:completionHandler:]"`
	Windows      func(Ref) Ref                                   `objc:"-[SCShareableContent windows]"`
	Displays     func(Ref) Ref                                   `objc:"-[SCShareableContent displays]"`
	WindowID     func(Ref) uint32                                `objc:"-[SCWindow windowID]"`
	DisplayID    func(Ref) uint32                                `objc:"-[SCDisplay displayID]"`

	AllocFilter   func() Ref                              `objc:"+[SCContentFilter alloc]"`
	WindowFilter  func(filter, window Ref) Ref            `objc:"-[SCContentFilter initWithDesktopIndependentWindow:]"`
	DisplayFilter func(filter, display, excluded Ref) Ref `objc:"-[SCContentFilter initWithDisplay:excludingWindows:]"`
	ContentRect   func(Ref) Rect                          `objc:"-[SCContentFilter contentRect]"`
	PixelScale    func(Ref) float32                       `objc:"-[SCContentFilter pointPixelScale]"`

	NewConfig        func() Ref        `objc:"+[SCStreamConfiguration new]"`
	SetWidth         func(Ref, uint64) `objc:"-[SCStreamConfiguration setWidth:]"`
	SetHeight        func(Ref, uint64) `objc:"-[SCStreamConfiguration setHeight:]"`
	SetSourceRect    func(Ref, Rect)   `objc:"-[SCStreamConfiguration setSourceRect:]"`
	SetShowsCursor   func(Ref, bool)   `objc:"-[SCStreamConfiguration setShowsCursor:]"`
	SetColorSpace    func(Ref, Ref)    `objc:"-[SCStreamConfiguration setColorSpaceName:]"`
	SetResolution    func(Ref, int64)  `objc:"-[SCStreamConfiguration setCaptureResolution:]"`
	SetIgnoreShadows func(Ref, bool)   `objc:"-[SCStreamConfiguration setIgnoreShadowsSingleWindow:]"`
	SetIgnoreClip    func(Ref, bool)   `objc:"-[SCStreamConfiguration setIgnoreGlobalClipSingleWindow:]"`
	SetChildWindows  func(Ref, bool)   `objc:"-[SCStreamConfiguration setIncludeChildWindows:],optional"`
}

// Vision holds text recognition.
type Vision struct {
	NewRequest    func() Ref                                 `objc:"+[VNRecognizeTextRequest new]"`
	SetLevel      func(Ref, int64)                           `objc:"-[VNRecognizeTextRequest setRecognitionLevel:]"`
	SetCorrection func(Ref, bool)                            `objc:"-[VNRecognizeTextRequest setUsesLanguageCorrection:]"`
	SetAnyScript  func(Ref, bool)                            `objc:"-[VNRecognizeTextRequest setAutomaticallyDetectsLanguage:],optional"`
	Results       func(Ref) Ref                              `objc:"-[VNRecognizeTextRequest results]"`
	AllocHandler  func() Ref                                 `objc:"+[VNImageRequestHandler alloc]"`
	InitHandler   func(handler, image, options Ref) Ref      `objc:"-[VNImageRequestHandler initWithCGImage:options:]"`
	Perform       func(handler, requests Ref, err *Ref) bool `objc:"-[VNImageRequestHandler performRequests:error:]"`
	Candidates    func(Ref, uint64) Ref                      `objc:"-[VNRecognizedTextObservation topCandidates:]"`
	Box           func(Ref) Rect                             `objc:"-[VNRecognizedTextObservation boundingBox]"`
	String        func(Ref) Ref                              `objc:"-[VNRecognizedText string]"`
	Confidence    func(Ref) float32                          `objc:"-[VNRecognizedText confidence]"`
}
