// The Objective-C runtime. -[Class a:b:] is the C function Class__a_b_, and
// +[Class a:b:] is Class__class_a_b_.
#include "standin.h"
#include <dlfcn.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char missing[4096];

// standin_omit takes the selectors that this system lacks, each between spaces.
void standin_omit(const char *names) { snprintf(missing, sizeof missing, "%s", names); }

static id intern(const char *kind, const char *name) {
  static id known[512];
  pthread_mutex_lock(&lock);
  id *slot = known;
  while (*slot && !(is(*slot, kind) && !strcmp((*slot)->bytes, name))) slot++;
  if (!*slot) *slot = create(kind), (*slot)->constant = true, (*slot)->bytes = strdup(name);
  pthread_mutex_unlock(&lock);
  return *slot;
}

SEL sel_registerName(const char *name) { return intern("SEL", name)->bytes; }

// A class exists only once its framework is loaded.
Class objc_getClass(const char *name) { return take_number(ask("class", "s", name)) ? intern("Class", name) : NULL; }

static void *find(const char *class, const char *infix, SEL selector) {
  char name[256];
  snprintf(name, sizeof name, " %s ", selector);
  if (strstr(missing, name)) return NULL;
  snprintf(name, sizeof name, "%s__%s%s", class, infix, selector);
  for (char *colon; (colon = strchr(name, ':'));) *colon = '_';
  return dlsym(RTLD_DEFAULT, name);
}

void *class_getInstanceMethod(Class class, SEL selector) { return find(WANT(class, "Class")->bytes, "", selector); }

__attribute__((visibility("hidden"))) void answer_zero(void);

__attribute__((visibility("hidden"))) void *look_up(id self, SEL selector, bool struct_return) {
  if (!self || is(self = check(self, NULL, selector), "nothing")) return answer_zero;
  if (!has_pool()) fault("missing initialisation: %s was sent without an autorelease pool", selector);
  const char *class = is(self, "Class") ? self->bytes : self->kind;
  void *method = find(class, is(self, "Class") ? "class_" : "", selector);
  if (!method) return fault("unknown selector: %s of %s", selector, class), answer_zero;
#ifdef __x86_64__
  bool returns_rect = !strcmp(selector, "frame") || !strcmp(selector, "visibleFrame") || !strcmp(selector, "contentRect") || !strcmp(selector, "boundingBox");
  if (returns_rect != struct_return) return fault("wrong type: %s went through the wrong objc_msgSend", selector), answer_zero;
#endif
  return method;
}

// objc_msgSend saves the argument registers, finds the method and jumps to it.
#ifdef __x86_64__
#define EACH(move) \
  move("mov", "%rdi", "0") move("mov", "%rsi", "8") move("mov", "%rdx", "16") move("mov", "%rcx", "24") move("mov", "%r8", "32") \
  move("mov", "%r9", "40") move("movq", "%xmm0", "48") move("movq", "%xmm1", "56") move("movq", "%xmm2", "64") move("movq", "%xmm3", "72")
#define SAVE(op, reg, at) op " " reg ", " at "(%rsp)\n"
#define RESTORE(op, reg, at) op " " at "(%rsp), " reg "\n"
#define SEND(name, arguments) \
  ".globl " name "\n.type " name ", @function\n" name ":\nsub $88, %rsp\n" EACH(SAVE) arguments \
  "call look_up\nmov %rax, %r11\n" EACH(RESTORE) "add $88, %rsp\njmp *%r11\n"
__asm__(".pushsection .text\n" SEND("objc_msgSend", "xor %edx, %edx\n")
        SEND("objc_msgSend_stret", "mov %rsi, %rdi\nmov %rdx, %rsi\nmov $1, %edx\n")
        "answer_zero:\nxor %eax, %eax\nxorps %xmm0, %xmm0\nret\n.popsection\n");
#else
#define EACH(op) \
  op " x0, x1, [sp, 0]\n" op " x2, x3, [sp, 16]\n" op " x4, x5, [sp, 32]\n" op " x6, x7, [sp, 48]\n" \
  op " x8, x30, [sp, 64]\n" op " d0, d1, [sp, 80]\n" op " d2, d3, [sp, 96]\n"
__asm__(".pushsection .text\n.balign 4\n.globl objc_msgSend\n.type objc_msgSend, %function\nobjc_msgSend:\nsub sp, sp, 112\n" EACH("stp")
        "mov x2, 0\nbl look_up\nmov x16, x0\n" EACH("ldp") "add sp, sp, 112\nbr x16\n"
        "answer_zero:\nmov x0, 0\nmovi d0, 0\nmovi d1, 0\nmovi d2, 0\nmovi d3, 0\nret\n.popsection\n");
#endif
