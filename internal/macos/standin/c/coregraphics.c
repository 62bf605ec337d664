#include "standin.h"
#include <sys/types.h>
#include <unistd.h>

CONSTANT(kCGColorSpaceSRGB) CONSTANT(kCGWindowNumber) CONSTANT(kCGWindowOwnerPID) CONSTANT(kCGWindowOwnerName)
CONSTANT(kCGWindowName) CONSTANT(kCGWindowLayer) CONSTANT(kCGWindowBounds) CONSTANT(kCGWindowAlpha)
CONSTANT(kCGWindowSharingState) CONSTANT(kCGWindowIsOnscreen)

typedef uint32_t CGDirectDisplayID, CGWindowID;

CGDirectDisplayID CGMainDisplayID(void) {
  window_server_connected = true;
  return 1;
}
id CGSessionCopyCurrentDictionary(void) { return ask("session", ""); }
id CGWindowListCopyWindowInfo(uint32_t options, CGWindowID window) { return ask("windows", "ii", (long)options, (long)window); }
bool CGRectMakeWithDictionaryRepresentation(id bounds, CGRect *out) { return *out = get_rect(WANT(bounds, "CFDictionary"), NULL), true; }

CGError CGGetActiveDisplayList(uint32_t most, CGDirectDisplayID *ids, uint32_t *count) {
  id displays = ask("displays", "");
  for (*count = 0; *count < most && *count < displays->count; ++*count) ids[*count] = *count + 1;
  return release(displays), 0;
}

id CGDisplayCopyDisplayMode(CGDirectDisplayID display) { return take_item(ask("displays", ""), display - 1); }
size_t CGDisplayModeGetWidth(id mode) { return get_rect(WANT(mode, "CGDisplayMode"), "bounds").size.width; }
size_t CGDisplayModeGetPixelWidth(id mode) { return CGDisplayModeGetWidth(mode) * get_number(mode, "scale"); }

CGRect CGDisplayBounds(CGDirectDisplayID display) {
  id mode = CGDisplayCopyDisplayMode(display);
  CGRect bounds = get_rect(mode, "bounds");
  return release(mode), bounds;
}

bool CGPreflightScreenCaptureAccess(void) { return take_number(ask("granted", "s", "screen-recording")); }
bool CGRequestScreenCaptureAccess(void) { return take_number(ask("prompt", "s", "screen-recording")); }
bool CGPreflightPostEventAccess(void) { return take_number(ask("granted", "s", "event-synthesizing")); }
bool CGRequestPostEventAccess(void) { return take_number(ask("prompt", "s", "event-synthesizing")); }

// An image is a size and a list of coloured rectangles, in pixels from its top left.
id CGWindowListCreateImage(CGRect area, uint32_t list, CGWindowID window, uint32_t options) {
  return ask("classic image", "riii", area, (long)list, (long)window, (long)options);
}
size_t CGImageGetWidth(id image) { return get_number(WANT(image, "CGImage"), "width"); }
size_t CGImageGetHeight(id image) { return get_number(WANT(image, "CGImage"), "height"); }

id CGColorSpaceCreateWithName(id name) {
  if (name != kCGColorSpaceSRGB) fault("wrong type: only sRGB is modelled");
  return create("CGColorSpace");
}

id CGBitmapContextCreate(void *data, size_t width, size_t height, size_t bits, size_t row_bytes, id space, uint32_t info) {
  enum { RGBA = 0x4001, RGBX = 0x4005 };
  WANT(space, "CGColorSpace");
  if (data || bits != 8 || row_bytes != 4 * width || (info != RGBA && info != RGBX)) fault("wrong type: bitmap layout %#x", info);
  if (!width || !height) return NULL;
  id context = create("CGContext");
  put(context, "width", number(width)), put(context, "height", number(height));
  context->bytes = calloc(width * height, 4);
  return context;
}

void *CGBitmapContextGetData(id context) { return WANT(context, "CGContext")->bytes; }

// The image keeps the bitmap's last pixel, by which a test knows what was copied.
id CGBitmapContextCreateImage(id context) {
  long width = get_number(WANT(context, "CGContext"), "width"), height = get_number(context, "height");
  uint8_t *last = (uint8_t *)context->bytes + 4 * (width * height - 1);
  id image = create("CGImage");
  put(image, "width", number(width)), put(image, "height", number(height));
  put(image, "last", number(last[0] << 16 | last[1] << 8 | last[2]));
  return image;
}

void CGContextDrawImage(id context, CGRect to, id image) {
  long width = get_number(WANT(context, "CGContext"), "width"), height = get_number(context, "height");
  double across = to.size.width / CGImageGetWidth(image), down = to.size.height / CGImageGetHeight(image);
  double top = height - to.origin.y - to.size.height; // A context counts from its bottom left.
  id shapes = get(WANT(image, "CGImage"), "shapes");
  for (long i = 0; shapes && i < shapes->count; i++) {
    CGRect r = get_rect(shapes->items[i], "rect");
    uint32_t pixel = __builtin_bswap32((uint32_t)get_number(shapes->items[i], "colour") << 8 | 0xFF);
    long left = to.origin.x + r.origin.x * across, right = left + r.size.width * across;
    long first = top + r.origin.y * down, end = first + r.size.height * down;
    for (long y = first < 0 ? 0 : first; y < end && y < height; y++)
      for (long x = left < 0 ? 0 : left; x < right && x < width; x++) ((uint32_t *)context->bytes)[y * width + x] = pixel;
  }
}

#define EVENT(event) WANT(event, "CGEvent")
static void put_point(id event, const char *key, CGPoint at) { put(event, key, rect_object((CGRect){at, {0, 0}})); }

id CGEventSourceCreate(int32_t state) {
  id source = create("CGEventSource");
  put(source, "state", number(state)), put(source, "suppression", number(0.25));
  return source;
}
void CGEventSourceSetLocalEventsSuppressionInterval(id source, double seconds) { put(WANT(source, "CGEventSource"), "suppression", number(seconds)); }

id CGEventCreate(id source) {
  id event = create("CGEvent");
  put(event, "source", source ? retain(WANT(source, "CGEventSource")) : NULL);
  put(event, "at", ask("pointer", ""));
  return event;
}

id CGEventCreateMouseEvent(id source, uint32_t type, CGPoint at, uint32_t button) {
  id event = CGEventCreate(source);
  put(event, "type", number(type)), put(event, "button", number(button)), put_point(event, "at", at);
  return event;
}

id CGEventCreateKeyboardEvent(id source, uint16_t key, bool down) {
  enum { KEY_DOWN = 10, KEY_UP = 11 };
  if (!atomic_exchange(&key_event_made, true) && gettid() != getpid())
    fault("missing initialisation: the first key event must be made on the main thread");
  id event = CGEventCreate(source);
  put(event, "type", number(down ? KEY_DOWN : KEY_UP)), put(event, "key", number(key));
  return event;
}

id CGEventCreateScrollWheelEvent2(id source, uint32_t units, uint32_t wheels, int32_t up, int32_t left, int32_t depth) {
  enum { SCROLL = 22 };
  id event = CGEventCreate(source);
  put(event, "type", number(SCROLL)), put(event, "units", number(units));
  put(event, "up", number(up)), put(event, "left", number(wheels > 1 ? left : 0));
  return event;
}

id CFStringCreateWithCharacters(id, const UniChar *, CFIndex);
void CGEventKeyboardSetUnicodeString(id event, UniCharCount count, const UniChar *chars) {
  put(EVENT(event), "text", CFStringCreateWithCharacters(NULL, chars, count < 20 ? count : 20));
}

void CGEventSetIntegerValueField(id event, uint32_t field, int64_t value) {
  char key[16];
  snprintf(key, sizeof key, "%u", field);
  put(EVENT(event), key, number(value));
}

void CGEventSetFlags(id event, uint64_t flags) { put(EVENT(event), "flags", number(flags)); }
void CGEventSetLocation(id event, CGPoint at) { put_point(EVENT(event), "at", at); }
void CGEventSetWindowLocation(id event, CGPoint at) { put_point(EVENT(event), "local", at); }
CGPoint CGEventGetLocation(id event) { return get_rect(EVENT(event), "at").origin; }
uint64_t CGEventGetTimestamp(id event) { return get_number(EVENT(event), "time"); }
void CGEventSetTimestamp(id event, uint64_t nanoseconds) { put(EVENT(event), "time", number(nanoseconds)); }
void CGEventPost(uint32_t tap, id event) { release(ask("post", "io", 0L, EVENT(event))); }
void CGEventPostToPid(pid_t pid, id event) { release(ask("post", "io", (long)pid, EVENT(event))); }
