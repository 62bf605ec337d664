#include "standin.h"
#include <sys/types.h>

CONSTANT(kAXTrustedCheckOptionPrompt)
enum { kAXValueCGPointType = 1, kAXValueCGSizeType = 2, kAXValueCFRangeType = 4, kAXValueAXErrorType = 5 };

#define ELEMENT(element) WANT(element, "AXUIElement")
#define NAME(name) WANT(name, "CFString")

// The model answers a request with its result code and its value.
static AXError copy(id answer, id *out) {
  AXError code = answer->items[0]->number;
  id value = take_item(answer, 1);
  if (PRESENT(out) && !code) *out = value;
  else release(value);
  return code;
}

static AXError copy_number(id answer, double *out) {
  id value = NULL;
  AXError code = copy(answer, &value);
  *out = take_number(value);
  return code;
}

static AXError code_of(id answer) { return copy_number(answer, &(double){0}); }

Boolean AXIsProcessTrusted(void) { return take_number(ask("granted", "s", "accessibility")); }
Boolean AXIsProcessTrustedWithOptions(id options) {
  bool prompts = get(WANT(options, "CFDictionary"), "kAXTrustedCheckOptionPrompt") == kCFBooleanTrue;
  return take_number(ask(prompts ? "prompt" : "granted", "s", "accessibility"));
}

id AXUIElementCreateApplication(pid_t pid) { return ask("ax application", "i", (long)pid); }
id AXUIElementCreateSystemWide(void) { return ask("ax application", "i", -1L); }

AXError AXUIElementCopyMultipleAttributeValues(id element, id names, uint32_t options, id *out) {
  names = WANT(names, "CFArray");
  for (long i = 0; i < names->count; i++) NAME(names->items[i]);
  return copy(ask("ax read", "oo", ELEMENT(element), names), out);
}

AXError AXUIElementGetAttributeValueCount(id element, id name, CFIndex *out) {
  double count;
  AXError code = copy_number(ask("ax count", "oo", ELEMENT(element), NAME(name)), &count);
  return *out = count, code;
}

AXError AXUIElementCopyAttributeValues(id element, id name, CFIndex start, CFIndex most, id *out) {
  return copy(ask("ax slice", "ooii", ELEMENT(element), NAME(name), start, most), out);
}

AXError AXUIElementCopyActionNames(id element, id *out) { return copy(ask("ax actions", "o", ELEMENT(element)), out); }
AXError AXUIElementPerformAction(id element, id action) { return code_of(ask("ax perform", "oo", ELEMENT(element), NAME(action))); }

AXError AXUIElementIsAttributeSettable(id element, id name, Boolean *out) {
  double settable;
  AXError code = copy_number(ask("ax settable", "oo", ELEMENT(element), NAME(name)), &settable);
  return *out = settable, code;
}

AXError AXUIElementSetAttributeValue(id element, id name, CFTypeRef value) {
  return code_of(ask("ax set", "ooo", ELEMENT(element), NAME(name), WANT(value, NULL)));
}

AXError AXUIElementGetPid(id element, pid_t *out) { return *out = get_number(ELEMENT(element), "pid"), 0; }

AXError AXUIElementCopyElementAtPosition(id app, float x, float y, id *out) {
  return copy(ask("ax hit", "odd", ELEMENT(app), (double)x, (double)y), out);
}

// A timeout holds for this one reference, or on the system-wide element for all.
AXError AXUIElementSetMessagingTimeout(id element, float seconds) {
  if (get_number(ELEMENT(element), "pid") < 0) release(ask("timeout", "d", (double)seconds));
  else if (get(ELEMENT(element), "timeout")) get(element, "timeout")->number = seconds;
  return 0;
}

AXError _AXUIElementGetWindow(id element, uint32_t *out) {
  double window;
  AXError code = copy_number(ask("ax window", "o", ELEMENT(element)), &window);
  return *out = window, code;
}

id AXValueCreate(uint32_t type, const void *value) {
  id boxed = create("AXValue");
  const CFRange *range = value;
  const CGPoint *pair = value;
  put(boxed, "type", number(type));
  put(boxed, "a", number(type == kAXValueCFRangeType ? range->location : pair->x));
  put(boxed, "b", number(type == kAXValueCFRangeType ? range->length : pair->y));
  return boxed;
}

Boolean AXValueGetValue(id value, uint32_t type, void *out) {
  if (get_number(WANT(value, "AXValue"), "type") != type || !PRESENT(out)) return false;
  double a = get_number(value, "a"), b = get_number(value, "b");
  if (type == kAXValueAXErrorType) *(AXError *)out = a;
  else if (type == kAXValueCFRangeType) *(CFRange *)out = (CFRange){a, b};
  else *(CGPoint *)out = (CGPoint){a, b};
  return true;
}

AXError AXObserverCreate(pid_t pid, void (*callback)(id, id, id, void *), id *out) {
  PRESENT(callback);
  id source = create("CFRunLoopSource");
  put(source, "pid", number(pid)), put(source, "callback", number((uintptr_t)callback));
  put(*out = create("AXObserver"), "source", source);
  return 0;
}

id AXObserverGetRunLoopSource(id observer) { return get(WANT(observer, "AXObserver"), "source"); }

AXError AXObserverAddNotification(id observer, id element, id name, void *context) {
  AXError code = code_of(ask("ax observe", "oo", ELEMENT(element), NAME(name)));
  char *key = ascii(NAME(name));
  if (!code) put(WANT(AXObserverGetRunLoopSource(observer), NULL), key, number((uintptr_t)context));
  free(key);
  return code;
}
