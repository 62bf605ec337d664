#include "standin.h"

id kCFBooleanTrue, kCFBooleanFalse;
const char kCFTypeArrayCallBacks[40], kCFTypeDictionaryKeyCallBacks[48], kCFTypeDictionaryValueCallBacks[40];

__attribute__((constructor)) static void define_booleans(void) {
  kCFBooleanTrue = create("CFBoolean"), kCFBooleanFalse = create("CFBoolean");
  kCFBooleanTrue->constant = kCFBooleanFalse->constant = true;
  kCFBooleanTrue->number = 1;
}

static CFTypeID type_id(const char *kind) {
  CFTypeID hash = 5381;
  while (*kind) hash = hash * 33 + *kind++;
  return hash;
}

#define TYPE(kind) CFTypeID kind##GetTypeID(void) { return type_id(#kind); }
TYPE(CFString) TYPE(CFArray) TYPE(CFDictionary) TYPE(CFNumber) TYPE(CFBoolean) TYPE(CFData) TYPE(CFAttributedString)
TYPE(AXUIElement) TYPE(AXValue)

CFTypeID CFGetTypeID(CFTypeRef object) { return type_id(WANT(object, NULL)->kind); }
CFTypeRef CFRetain(CFTypeRef object) { return retain(WANT(object, NULL)); }
void CFRelease(CFTypeRef object) { release(WANT(object, NULL)); }

// Elements are compared by what they stand for, and their hashes collide.
CFHashCode CFHash(CFTypeRef object) { return get_number(WANT(object, "AXUIElement"), "id") / 4; }
Boolean CFEqual(CFTypeRef a, CFTypeRef b) { return get_number(WANT(a, "AXUIElement"), "id") == get_number(WANT(b, "AXUIElement"), "id"); }

static id with_bytes(const char *kind, const void *bytes, CFIndex count, size_t size) {
  id object = create(kind);
  object->bytes = malloc(count * size + 1);
  if (count > 0 && PRESENT(bytes)) memcpy(object->bytes, bytes, (object->count = count) * size);
  return object;
}

static bool within(id object, CFRange range) {
  bool inside = range.location >= 0 && range.length >= 0 && range.location + range.length <= object->count;
  if (!inside) fault("out of range: %ld+%ld of a %s of %ld", range.location, range.length, object->kind, object->count);
  return inside;
}

id CFStringCreateWithCharacters(id allocator, const UniChar *chars, CFIndex count) { return with_bytes("CFString", chars, count, 2); }
CFIndex CFStringGetLength(id text) { return WANT(text, "CFString")->count; }
void CFStringGetCharacters(id text, CFRange range, UniChar *out) {
  if (within(WANT(text, "CFString"), range) && PRESENT(out)) memcpy(out, (UniChar *)text->bytes + range.location, range.length * 2);
}
id CFAttributedStringGetString(id text) { return get(WANT(text, "CFAttributedString"), "string"); }

id CFDataCreate(id allocator, const uint8_t *bytes, CFIndex count) { return with_bytes("CFData", bytes, count, 1); }
CFIndex CFDataGetLength(id data) { return WANT(data, "CFData")->count; }
const uint8_t *CFDataGetBytePtr(id data) { return WANT(data, "CFData")->bytes; }

id CFArrayCreate(id allocator, const id *values, CFIndex count, const void *callbacks) {
  if (callbacks != kCFTypeArrayCallBacks) fault("wrong type: CFArrayCreate needs the address of kCFTypeArrayCallBacks");
  id array = create("CFArray");
  for (CFIndex i = 0; i < count; i++) append(array, retain(WANT(values[i], NULL)));
  return array;
}
CFIndex CFArrayGetCount(id array) { return WANT(array, "CFArray")->count; }
void CFArrayGetValues(id array, CFRange range, id *out) {
  if (within(WANT(array, "CFArray"), range) && PRESENT(out)) memcpy(out, array->items + range.location, range.length * sizeof(id));
}

id CFDictionaryCreate(id allocator, const id *keys, const id *values, CFIndex count, const void *key_callbacks, const void *value_callbacks) {
  if (key_callbacks != kCFTypeDictionaryKeyCallBacks || value_callbacks != kCFTypeDictionaryValueCallBacks)
    fault("wrong type: CFDictionaryCreate needs the addresses of its callbacks");
  id dictionary = create("CFDictionary");
  for (CFIndex i = 0; i < count; i++) {
    char *key = ascii(WANT(keys[i], "CFString"));
    put(dictionary, key, retain(WANT(values[i], NULL)));
    free(key);
  }
  return dictionary;
}
id CFDictionaryGetValue(id dictionary, id key) {
  char *name = ascii(WANT(key, "CFString"));
  id value = get(WANT(dictionary, "CFDictionary"), name);
  free(name);
  return value;
}

enum { kCFNumberSInt64Type = 4, kCFNumberFloat64Type = 6 };

id CFNumberCreate(id allocator, CFIndex type, const void *value) {
  if (type != kCFNumberSInt64Type && type != kCFNumberFloat64Type) fault("wrong type: number type %ld", type);
  return number(type == kCFNumberSInt64Type ? *(int64_t *)value : *(double *)value);
}
Boolean CFNumberGetValue(id value, CFIndex type, void *out) {
  if (type != kCFNumberFloat64Type) return fault("wrong type: number type %ld", type), false;
  *(double *)out = WANT(value, "CFNumber")->number;
  return true;
}
Boolean CFBooleanGetValue(id value) { return WANT(value, "CFBoolean")->number; }
