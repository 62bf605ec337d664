// The main run loop, its queue, and the accessibility observers on it.
#include "standin.h"
#include <pthread.h>
#include <time.h>

CONSTANT(kCFRunLoopDefaultMode)
char _dispatch_main_q[64];

struct task { void (*work)(void *); void *context; struct task *next; };
static struct task *first, **last = &first;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static bool stopped;
static id main_loop, sources[256];

__attribute__((constructor)) static void define_loop(void) { main_loop = create("CFRunLoop"), main_loop->constant = true; }

void on_main_queue(void (*work)(void *), void *context) {
  struct task *task = malloc(sizeof *task);
  *task = (struct task){work, context, NULL};
  pthread_mutex_lock(&lock);
  *last = task, last = &task->next;
  pthread_cond_signal(&wake);
  pthread_mutex_unlock(&lock);
}

void dispatch_async_f(void *queue, void *context, void (*work)(void *)) {
  if (queue != _dispatch_main_q) fault("wrong type: dispatch_async_f needs the address of _dispatch_main_q");
  if (PRESENT(work)) on_main_queue(work, context);
}

id CFRunLoopGetMain(void) { return main_loop; }
void CFRunLoopWakeUp(id loop) { WANT(loop, "CFRunLoop"); }
void CFRunLoopStop(id loop) { WANT(loop, "CFRunLoop"), MAIN_THREAD(), stopped = true; }

int32_t CFRunLoopRunInMode(id mode, double seconds, Boolean return_after_source) {
  enum { STOPPED = 2, TIMED_OUT = 3 };
  MAIN_THREAD();
  if (mode != kCFRunLoopDefaultMode) fault("wrong type: CFRunLoopRunInMode needs kCFRunLoopDefaultMode");
  struct timespec until = {time(NULL) + (time_t)seconds, 0};
  for (stopped = false; !stopped;) {
    pthread_mutex_lock(&lock);
    while (!first && !pthread_cond_timedwait(&wake, &lock, &until)) {}
    struct task *task = first;
    if (task && !(first = task->next)) last = &first;
    pthread_mutex_unlock(&lock);
    if (!task) return TIMED_OUT;
    task->work(task->context);
    free(task);
  }
  return STOPPED;
}

static void replace_source(id old, id new) {
  pthread_mutex_lock(&lock);
  size_t i = 0;
  while (i < sizeof sources / sizeof *sources && sources[i] != old) i++;
  if (i < sizeof sources / sizeof *sources) sources[i] = new;
  else fault("leak: too many run loop sources, or one removed twice");
  pthread_mutex_unlock(&lock);
}

void CFRunLoopAddSource(id loop, id source, id mode) {
  WANT(loop, "CFRunLoop"), WANT(mode, "CFString");
  put(WANT(source, "CFRunLoopSource"), "scheduled", number(1));
  replace_source(NULL, source);
}

void CFRunLoopRemoveSource(id loop, id source, id mode) {
  WANT(loop, "CFRunLoop"), WANT(mode, "CFString");
  replace_source(source, NULL);
  put(WANT(source, "CFRunLoopSource"), "scheduled", number(0));
}

// An observer's source holds its pid, its callback, and under each
// notification's name the context to pass.
static void notify(void *pid) {
  for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
    pthread_mutex_lock(&lock);
    id source = sources[i];
    pthread_mutex_unlock(&lock);
    if (!source || get_number(WANT(source, NULL), "pid") != (intptr_t)pid || !get(source, "AXValueChanged")) continue;
    void (*callback)(id, id, id, void *) = (void *)(uintptr_t)get_number(source, "callback");
    callback(NULL, NULL, NULL, (void *)(uintptr_t)get_number(source, "AXValueChanged"));
  }
}

void standin_notify(int pid) { on_main_queue(notify, (void *)(intptr_t)pid); }
