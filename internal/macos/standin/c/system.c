// libSystem, the keyboard layouts of Carbon, and SkyLight.
#include "standin.h"
#include <sys/types.h>
#include <time.h>

void *_NSConcreteGlobalBlock[32];

uint64_t clock_gettime_nsec_np(unsigned clock) {
  enum { CLOCK_UPTIME_RAW = 8 };
  if (clock != CLOCK_UPTIME_RAW) fault("wrong type: events are stamped with the uptime");
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

struct proc_bsdinfo {
  uint32_t flags, status, xstatus, pid, ppid, uid, gid, ruid, rgid, svuid, svgid, reserved;
  char comm[16], name[32];
  uint32_t nfiles, pgid, pjobc, tdev, tpgid;
  int32_t nice;
  uint64_t start_seconds, start_microseconds;
};

int proc_pidinfo(int pid, int flavor, uint64_t arg, void *out, int size) {
  enum { PROC_PIDTBSDINFO = 3 };
  if (flavor != PROC_PIDTBSDINFO || size != sizeof(struct proc_bsdinfo)) return fault("wrong type: proc_pidinfo"), 0;
  uint64_t start = take_number(take_item(ask("process", "i", (long)pid), 0));
  if (!start) return 0;
  *(struct proc_bsdinfo *)out = (struct proc_bsdinfo){.pid = pid, .start_seconds = start / 1000000, .start_microseconds = start % 1000000};
  return size;
}

static int copy_text(id owned, void *out, size_t size) {
  if (!owned) return 0;
  char *text = ascii(owned);
  int length = snprintf(out, size, "%s", text);
  return free(text), release(owned), length;
}

int proc_pidpath(int pid, void *out, uint32_t size) { return copy_text(take_item(ask("process", "i", (long)pid), 1), out, size); }
pid_t responsibility_get_pid_responsible_for_pid(pid_t pid) { return take_number(ask("responsible", "")); }

int sysctlbyname(const char *name, void *out, size_t *size, void *set, size_t set_size) {
  if (strcmp(name, "kern.osproductversion") || set) return -1;
  return *size = copy_text(string("15.4"), out, *size) + 1, 0;
}

CONSTANT(kTISPropertyUnicodeKeyLayoutData)

id TISCopyCurrentKeyboardLayoutInputSource(void) { return MAIN_THREAD(), ask("layout", "i", 0L); }
id TISCopyCurrentASCIICapableKeyboardLayoutInputSource(void) { return MAIN_THREAD(), ask("layout", "i", 1L); }
uint8_t LMGetKbdType(void) { return 40; }

void *TISGetInputSourceProperty(id source, id key) {
  MAIN_THREAD();
  return key == kTISPropertyUnicodeKeyLayoutData ? get(WANT(source, "TISInputSource"), "data") : NULL;
}

// A layout's data is the characters of 128 keys alone, with Command, and with
// Shift. A dead key has none.
OSStatus UCKeyTranslate(const void *layout, uint16_t key, uint16_t action, uint32_t modifiers, uint32_t keyboard, uint32_t options,
                        uint32_t *dead_state, UniCharCount most, UniCharCount *count, UniChar *out) {
  enum { PARAM_ERROR = -50 };
  if (!PRESENT(layout) || !PRESENT(dead_state) || !PRESENT(count) || !PRESENT(out)) return PARAM_ERROR;
  if (key >= 128 || modifiers > 2 || keyboard != LMGetKbdType() || !most) return fault("wrong type: UCKeyTranslate"), PARAM_ERROR;
  *out = ((const UniChar *)layout)[128 * modifiers + key];
  return *count = *out != 0, 0;
}

enum { CONNECTION = 77 };
int32_t CGSMainConnectionID(void) { return CONNECTION; }
id CGSCopyManagedDisplaySpaces(int32_t connection) { return connection == CONNECTION ? ask("spaces", "") : NULL; }
id SLSCopySpacesForWindows(int32_t connection, int32_t mask, id windows) {
  return connection == CONNECTION && mask == 7 ? ask("spaces of", "o", WANT(windows, "CFArray")) : NULL;
}
