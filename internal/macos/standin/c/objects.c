// Objects, ownership, autorelease pools and the record of faults.
#include "standin.h"
#include <pthread.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_OBJECTS = 1 << 25, MOST_POOLED = 1 << 16 };
static struct object *arena, nothing = {.kind = "nothing", .constant = true, .references = 1};
static atomic_long made;
static long first_of_test;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char faults[1 << 14];
atomic_bool window_server_connected, key_event_made;
atomic_int pending_handlers;

__attribute__((constructor(101))) static void reserve(void) {
  arena = mmap(NULL, MOST_OBJECTS * sizeof *arena, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

void fault(const char *format, ...) {
  char line[256];
  va_list args;
  va_start(args, format);
  vsnprintf(line, sizeof line, format, args);
  va_end(args);
  pthread_mutex_lock(&lock);
  if (!strstr(faults, line) && strlen(faults) + strlen(line) + 2 < sizeof faults) strcat(strcat(faults, line), "\n");
  pthread_mutex_unlock(&lock);
}

// standin_faults gives the faults so far, one to a line, and forgets them.
const char *standin_faults(void) {
  static char copy[sizeof faults];
  pthread_mutex_lock(&lock);
  strcpy(copy, faults);
  faults[0] = 0;
  pthread_mutex_unlock(&lock);
  return copy;
}

// standin_begin starts a test, as if in a new process.
void standin_begin(void) {
  first_of_test = made;
  window_server_connected = key_event_made = false;
}

int standin_pending(void) { return pending_handlers; }

// standin_live counts the test's objects of a kind that are alive.
long standin_live(const char *kind) {
  long live = 0;
  for (long i = first_of_test; i < made; i++) live += arena[i].references > 0 && is(&arena[i], kind);
  return live;
}

// standin_end counts every object of the test that is still alive as a leak.
void standin_end(void) {
  for (long i = first_of_test; i < made; i++)
    if (arena[i].references > 0 && !arena[i].constant) fault("leak: %s", arena[i].kind);
  first_of_test = made;
}

bool is(id object, const char *kind) { return object && !strcmp(object->kind, kind); }

id check(id object, const char *kind, const char *function) {
  uintptr_t offset = (uintptr_t)object - (uintptr_t)arena;
  if (!object) fault("NULL argument: %s", function);
  else if (offset % sizeof *arena || offset / sizeof *arena >= (uintptr_t)made) fault("wrong type: %s got no object", function);
  else if (object->references <= 0) fault("use after release: %s got a dead %s", function, object->kind);
  else if (kind && !is(object, kind)) fault("wrong type: %s got %s for %s", function, object->kind, kind);
  else return object;
  return &nothing;
}

bool check_pointer(const void *pointer, const char *function) {
  if (!pointer) fault("NULL argument: %s", function);
  return pointer;
}

void check_main_thread(const char *function) {
  if (gettid() != getpid()) fault("wrong thread: %s belongs on the main thread", function);
}

id create(const char *kind) {
  long index = made++;
  if (index >= MOST_OBJECTS) abort();
  id object = &arena[index];
  snprintf(object->kind, sizeof object->kind, "%s", kind);
  object->references = 1;
  return object;
}

id retain(id object) {
  if (object && !object->constant) object->references++;
  return object;
}

void release(id object) {
  if (!object || object->constant || --object->references > 0) return;
  if (is(object, "AXObserver") && get_number(get(object, "source"), "scheduled"))
    fault("use after release: an AXObserver died with its source on the run loop");
  for (long i = 0; object->items && i < object->count; i++) {
    release(object->items[i]);
    if (object->keys) free(object->keys[i]);
  }
  free(object->items), free(object->keys), free(object->bytes);
}

id number(double value) {
  id object = create("CFNumber");
  object->number = value;
  return object;
}

char *ascii(id text) {
  char *out = calloc(text->count + 1, 1);
  for (long i = 0; text->bytes && i < text->count; i++) out[i] = ((UniChar *)text->bytes)[i];
  return out;
}

void append(id array, id owned) {
  array->items = realloc(array->items, (array->count + 1) * sizeof(id));
  array->items[array->count++] = owned;
}

void put(id object, const char *key, id owned) {
  if (object == &nothing) return release(owned);
  for (long i = 0; i < object->count; i++)
    if (!strcmp(object->keys[i], key)) {
      release(object->items[i]);
      object->items[i] = owned;
      return;
    }
  object->keys = realloc(object->keys, (object->count + 1) * sizeof(char *));
  object->keys[object->count] = strdup(key);
  append(object, owned);
}

id get(id object, const char *key) {
  for (long i = 0; object && object->keys && i < object->count; i++)
    if (!strcmp(object->keys[i], key)) return object->items[i];
  return NULL;
}

double get_number(id object, const char *key) { return get(object, key) ? get(object, key)->number : 0; }

CGRect get_rect(id object, const char *key) {
  id r = key ? get(object, key) : object;
  return (CGRect){{get_number(r, "X"), get_number(r, "Y")}, {get_number(r, "Width"), get_number(r, "Height")}};
}

id rect_object(CGRect rect) {
  id r = create("CFDictionary");
  put(r, "X", number(rect.origin.x)), put(r, "Y", number(rect.origin.y));
  put(r, "Width", number(rect.size.width)), put(r, "Height", number(rect.size.height));
  return r;
}

// A thread's pool is a stack of objects in which NULL marks each push.
static __thread id *pool;
static __thread long pooled;

bool has_pool(void) { return pooled > 0; }

void *objc_autoreleasePoolPush(void) {
  if (!pool) pool = malloc(MOST_POOLED * sizeof(id));
  pool[pooled] = NULL;
  return &pool[pooled++];
}

void objc_autoreleasePoolPop(void *token) {
  if (!pool || (id *)token < pool || (id *)token >= pool + pooled) return fault("wrong thread: a pool was popped on another thread");
  while (pool + pooled > (id *)token) {
    id object = pool[--pooled];
    if (object) release(WANT(object, NULL));
  }
  if (!pooled) free(pool), pool = NULL;
}

id autorelease(id object) {
  if (object && has_pool() && pooled < MOST_POOLED) pool[pooled++] = object;
  return object;
}
