// The methods of AppKit, Foundation, ScreenCaptureKit and Vision.
#include "standin.h"
#include <pthread.h>
#include <sys/types.h>

#define SELF id self, SEL cmd
#define OBJECT(class, name) id class##__##name(SELF) { return get(self, #name); }
#define SCALAR(type, class, name) type class##__##name(SELF) { return get_number(self, #name); }
#define RECT(class, name) CGRect class##__##name(SELF) { return get_rect(self, #name); }
#define SETTER(type, class, name) void class##__set##name##_(SELF, type value) { put(self, #name, number(value)); }
#define NEW(class, name) id class##__class_##name(SELF) { return create(#class); }
#define TEXT(text) WANT(text, "CFString")
#define ASK(...) autorelease(ask(__VA_ARGS__))

SCALAR(NSInteger, NSError, code) OBJECT(NSError, localizedDescription)
OBJECT(NSURL, path) OBJECT(NSBundle, bundleIdentifier) OBJECT(NSBundle, executablePath)
id NSURL__class_URLWithString_(SELF, id text) { return ASK("url", "o", TEXT(text)); }
id NSURL__class_fileURLWithPath_(SELF, id path) { return ASK("url", "o", TEXT(path)); }
id NSBundle__class_bundleWithPath_(SELF, id path) { return ASK("bundle", "o", TEXT(path)); }

id NSWorkspace__class_sharedWorkspace(SELF) { return autorelease(create("NSWorkspace")); }
id NSWorkspace__runningApplications(SELF) { return ASK("apps", ""); }
id NSWorkspace__frontmostApplication(SELF) { return ASK("front app", ""); }
id NSWorkspace__URLForApplicationWithBundleIdentifier_(SELF, id name) { return ASK("installed", "so", "id", TEXT(name)); }
id NSWorkspace__URLForApplicationToOpenURL_(SELF, id url) { return ASK("installed", "so", "opens", get(WANT(url, "NSURL"), "text")); }
id NSWorkspace__fullPathForApplication_(SELF, id name) { return get(ASK("installed", "so", "name", TEXT(name)), "path"); }

id NSRunningApplication__class_runningApplicationWithProcessIdentifier_(SELF, pid_t pid) { return ASK("app", "i", (long)pid); }
SCALAR(pid_t, NSRunningApplication, processIdentifier) SCALAR(NSInteger, NSRunningApplication, activationPolicy)
SCALAR(BOOL, NSRunningApplication, isActive) SCALAR(BOOL, NSRunningApplication, isHidden)
OBJECT(NSRunningApplication, localizedName) OBJECT(NSRunningApplication, bundleIdentifier)
static BOOL tell(SELF) { return take_number(ask("tell", "os", get(self, "processIdentifier"), cmd)); }
BOOL NSRunningApplication__hide(SELF) { return tell(self, cmd); }
BOOL NSRunningApplication__unhide(SELF) { return tell(self, cmd); }
BOOL NSRunningApplication__terminate(SELF) { return tell(self, cmd); }
BOOL NSRunningApplication__forceTerminate(SELF) { return tell(self, cmd); }
BOOL NSRunningApplication__activateWithOptions_(SELF, NSUInteger options) { return tell(self, cmd); }
BOOL NSRunningApplication__activateFromApplication_options_(SELF, id front, NSUInteger options) {
  return WANT(front, "NSRunningApplication"), tell(self, cmd);
}

id NSScreen__class_screens(SELF) { return MAIN_THREAD(), ASK("screens", ""); }
RECT(NSScreen, frame) RECT(NSScreen, visibleFrame) OBJECT(NSScreen, localizedName)

id NSPasteboard__class_generalPasteboard(SELF) { return MAIN_THREAD(), ASK("pasteboard", ""); }
SCALAR(NSInteger, NSPasteboard, changeCount) SCALAR(NSInteger, NSPasteboard, accessBehavior) OBJECT(NSPasteboard, pasteboardItems)
NSInteger NSPasteboard__clearContents(SELF) { return put(self, "cleared", number(1)), take_number(ask("clear", "")); }

BOOL NSPasteboard__writeObjects_(SELF, id items) {
  if (!get(self, "cleared")) fault("missing initialisation: the pasteboard must be cleared before a write");
  items = WANT(items, "CFArray");
  for (long i = 0; i < items->count; i++)
    if (get(WANT(items->items[i], "NSPasteboardItem"), "read")) fault("wrong type: an item that was read cannot be written");
  return take_number(ask("write", "o", items));
}

// An item has its types, and their data in the same order.
id NSPasteboardItem__class_new(SELF) {
  id item = create("NSPasteboardItem");
  put(item, "types", create("CFArray")), put(item, "data", create("CFArray"));
  return item;
}
OBJECT(NSPasteboardItem, types)

id NSPasteboardItem__dataForType_(SELF, id type) {
  id types = get(self, "types");
  for (long i = 0; i < types->count; i++)
    if (types->items[i] == TEXT(type)) return get(self, "data")->items[i];
  return NULL;
}

BOOL NSPasteboardItem__setData_forType_(SELF, id data, id type) {
  char *name = ascii(TEXT(type));
  bool valid = !strpbrk(name, "/; ");
  if (valid) append(get(self, "types"), retain(type)), append(get(self, "data"), retain(WANT(data, "CFData")));
  return free(name), valid;
}

struct block {
  void *isa;
  int32_t flags, reserved;
  void (*invoke)(struct block *, id, id);
  struct { unsigned long reserved, size; const char *signature; } *descriptor;
};
struct completion { struct block *block; id answer; const char *signature; };

static bool is_block(struct block *block, const char *signature) {
  enum { GLOBAL = 1 << 28, HAS_SIGNATURE = 1 << 30 };
  bool valid = PRESENT(block) && block->isa == _NSConcreteGlobalBlock && block->flags == (GLOBAL | HAS_SIGNATURE) &&
               block->descriptor->size >= sizeof *block && !strcmp(block->descriptor->signature, signature);
  if (!valid) fault("wrong type: not a block of %s", signature);
  return valid;
}

// A handler runs on a thread of the framework, when and if the model says so. It
// only borrows its arguments, and its block is looked at again afterwards.
static void *run_handler(void *argument) {
  struct completion *c = argument;
  if (take_number(ask("handler", ""))) c->block->invoke(c->block, c->answer->items[0], c->answer->items[1]);
  is_block(c->block, c->signature);
  release(c->answer), free(c);
  pending_handlers--;
  return NULL;
}

static void complete(struct block *block, const char *signature, id answer) {
  if (!is_block(block, signature)) return release(answer);
  struct completion *c = malloc(sizeof *c);
  *c = (struct completion){block, answer, signature};
  pending_handlers++;
  pthread_t thread;
  pthread_create(&thread, NULL, run_handler, c), pthread_detach(thread);
}

void SCShareableContent__class_getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_(
    SELF, BOOL no_desktop, BOOL on_screen_only, struct block *handler) {
  complete(handler, "v24@?0@8@16", ask("content", "i", (long)on_screen_only));
}
OBJECT(SCShareableContent, windows) OBJECT(SCShareableContent, displays)
SCALAR(uint32_t, SCWindow, windowID) SCALAR(uint32_t, SCDisplay, displayID)

NEW(SCContentFilter, alloc)
id SCContentFilter__initWithDesktopIndependentWindow_(SELF, id window) {
  if (!window_server_connected) fault("missing initialisation: CGS_REQUIRE_INIT");
  return put(self, "source", retain(WANT(window, "SCWindow"))), self;
}
id SCContentFilter__initWithDisplay_excludingWindows_(SELF, id display, id excluded) {
  return WANT(excluded, "CFArray"), put(self, "source", retain(WANT(display, "SCDisplay"))), self;
}
CGRect SCContentFilter__contentRect(SELF) { return get_rect(get(self, "source"), "frame"); }
float SCContentFilter__pointPixelScale(SELF) { return get_number(get(self, "source"), "scale"); }

NEW(SCStreamConfiguration, new)
SETTER(size_t, SCStreamConfiguration, Width) SETTER(size_t, SCStreamConfiguration, Height)
SETTER(BOOL, SCStreamConfiguration, ShowsCursor) SETTER(NSInteger, SCStreamConfiguration, CaptureResolution)
SETTER(BOOL, SCStreamConfiguration, IgnoreShadowsSingleWindow) SETTER(BOOL, SCStreamConfiguration, IgnoreGlobalClipSingleWindow)
SETTER(BOOL, SCStreamConfiguration, IncludeChildWindows)
void SCStreamConfiguration__setSourceRect_(SELF, CGRect rect) { put(self, "SourceRect", rect_object(rect)); }
void SCStreamConfiguration__setColorSpaceName_(SELF, id name) { put(self, "SRGB", number(name == kCGColorSpaceSRGB)); }

void SCScreenshotManager__class_captureImageWithFilter_configuration_completionHandler_(SELF, id filter, id config, struct block *handler) {
  id source = get(WANT(filter, "SCContentFilter"), "source");
  if (!source) return fault("missing initialisation: the filter was only allocated");
  complete(handler, "v24@?0^{CGImage=}8@16", ask("modern image", "oo", source, WANT(config, "SCStreamConfiguration")));
}

NEW(VNRecognizeTextRequest, new) OBJECT(VNRecognizeTextRequest, results)
SETTER(NSInteger, VNRecognizeTextRequest, RecognitionLevel) SETTER(BOOL, VNRecognizeTextRequest, UsesLanguageCorrection)
SETTER(BOOL, VNRecognizeTextRequest, AutomaticallyDetectsLanguage)

NEW(VNImageRequestHandler, alloc)
id VNImageRequestHandler__initWithCGImage_options_(SELF, id image, id options) {
  return WANT(options, "CFDictionary"), put(self, "image", retain(WANT(image, "CGImage"))), self;
}

BOOL VNImageRequestHandler__performRequests_error_(SELF, id requests, id *error) {
  if (WANT(requests, "CFArray")->count != 1) return false;
  id request = WANT(requests->items[0], "VNRecognizeTextRequest"), answer = ASK("recognize", "o", WANT(get(self, "image"), "CGImage"));
  put(request, "results", retain(answer->items[0]));
  return !(*error = answer->items[1]);
}

id VNRecognizedTextObservation__topCandidates_(SELF, NSUInteger most) { return most ? get(self, "candidates") : NULL; }
RECT(VNRecognizedTextObservation, boundingBox) OBJECT(VNRecognizedText, string) SCALAR(float, VNRecognizedText, confidence)
