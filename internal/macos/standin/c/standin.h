// A strict stand-in for Apple's frameworks. Each entry point has its true
// prototype, checks its arguments, thread and ownership, and asks the modelled
// desktop, which is in Go, for the answer.
#define _GNU_SOURCE
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every object has this shape. Its memory is never reused, so that a use after
// release is always seen.
typedef struct object {
  char kind[32];
  atomic_int references;
  bool constant;
  long count;            // of items, UTF-16 units or bytes
  void *bytes;           // of a string, data or bitmap
  struct object **items; // of an array, or the values of keys
  char **keys;           // of a dictionary, or the fields of any other object
  double number;
} *id;

typedef id CFTypeRef, Class;
typedef const char *SEL;
typedef unsigned char Boolean;
typedef bool BOOL;
typedef long CFIndex, NSInteger;
typedef unsigned long CFTypeID, CFHashCode, NSUInteger, UniCharCount;
typedef uint16_t UniChar;
typedef int32_t AXError, OSStatus, CGError;
typedef struct { double x, y; } CGPoint;
typedef struct { double width, height; } CGSize;
typedef struct { CGPoint origin; CGSize size; } CGRect;
typedef struct { CFIndex location, length; } CFRange;

void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

// check gives the object if it is alive and of the kind (any, for NULL).
// Otherwise it records a fault and gives an empty object, so the test lives on.
id check(id object, const char *kind, const char *function);
#define WANT(object, kind) check(object, kind, __func__)
void check_main_thread(const char *function);
#define MAIN_THREAD() check_main_thread(__func__)
bool check_pointer(const void *pointer, const char *function);
#define PRESENT(pointer) check_pointer(pointer, __func__)

bool is(id object, const char *kind);
id create(const char *kind);
id retain(id object); // These three pass NULL through.
void release(id object);
id autorelease(id object);
bool has_pool(void);
id number(double value);
id string(const char *utf8);
char *ascii(id text); // The caller frees it.
void append(id array, id owned);
void put(id object, const char *key, id owned);
id get(id object, const char *key);
double get_number(id object, const char *key);
CGRect get_rect(id object, const char *key);
id rect_object(CGRect rect);

// ask puts a question to the model and gives its answer, which the caller owns.
// Each letter of types is an argument: o an object, i a long, d a double, s a C
// string and r a CGRect.
id ask(const char *question, const char *types, ...);
// take_number and take_item consume an answer.
double take_number(id answer);
id take_item(id answer, long index);

void on_main_queue(void (*work)(void *), void *context);
extern atomic_bool window_server_connected, key_event_made;
extern atomic_int pending_handlers;
extern id kCFBooleanTrue, kCFBooleanFalse, kCFRunLoopDefaultMode, kCGColorSpaceSRGB;
extern void *_NSConcreteGlobalBlock[32];

#define CONSTANT(name) \
  id name; \
  __attribute__((constructor)) static void define_##name(void) { name = string(#name), name->constant = true; }
