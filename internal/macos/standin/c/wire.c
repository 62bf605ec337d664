// Questions go to the model, and answers come back, as JSON. An object of any
// kind but the plain ones is a dictionary with its kind under "$".
#include "standin.h"
#include <math.h>
#include <stdarg.h>

static id (*model)(const char *json, long length);
void standin_connect(id (*callback)(const char *, long)) { model = callback; }

static unsigned hex(const char *digits, int count) {
  char copy[8] = {0};
  memcpy(copy, digits, count);
  return strtoul(copy, NULL, 16);
}

// read_string reads UTF-8 with JSON's escapes, up to a quote or the end.
static id read_string(const char **text) {
  const char *at = *text, *end = at;
  while (*end && *end != '"') end += *end == '\\' ? 2 : 1;
  id object = create("CFString");
  UniChar *units = object->bytes = malloc((end - at + 1) * sizeof *units);
  while (at < end) {
    unsigned c = (unsigned char)*at++;
    if (c == '\\') {
      const char *letters = "n\nt\tr\rb\bf\f", *letter = strchr(letters, c = *at++);
      if (c == 'u') c = hex(at, 4), at += 4;
      else if (letter) c = letter[1];
    } else if (c >= 0xC0) {
      int more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : 1;
      for (c &= 0x3F >> more; more--;) c = c << 6 | (*at++ & 0x3F);
    }
    if (c > 0xFFFF) units[object->count++] = 0xD800 | (c - 0x10000) >> 10, c = 0xDC00 | (c & 0x3FF);
    units[object->count++] = c;
  }
  *text = at + 1;
  return object;
}

id string(const char *utf8) { return read_string(&utf8); }

static id read_value(const char **at);

static id read_dictionary(const char **at) {
  id object = create("CFDictionary");
  while (**at != '}') {
    *at += **at == ',' ? 2 : 1;
    id key = read_string(at);
    ++*at;
    id value = read_value(at);
    char *name = ascii(key), *text = is(value, "CFString") && *name == '$' ? ascii(value) : NULL;
    if (!text) put(object, name, retain(value));
    else if (!name[1]) snprintf(object->kind, sizeof object->kind, "%s", text);
    else { // "$hex" is the content of data.
      uint8_t *bytes = object->bytes = malloc(value->count / 2 + 1);
      for (; object->count < value->count / 2; object->count++) bytes[object->count] = hex(text + 2 * object->count, 2);
    }
    free(name), free(text), release(key), release(value);
  }
  ++*at;
  return object;
}

static id read_value(const char **at) {
  switch (*(*at)++) {
  case '"': return read_string(at);
  case '{': return read_dictionary(at);
  case 'n': return *at += 3, NULL;
  case 't': return *at += 3, kCFBooleanTrue;
  case 'f': return *at += 4, kCFBooleanFalse;
  case '[': {
    id array = create("CFArray");
    while (**at != ']') *at += **at == ',', append(array, read_value(at));
    return ++*at, array;
  }
  default: return number(strtod(*at - 1, (char **)at));
  }
}

id standin_parse(const char *json) { return read_value(&json); }

static void write_value(FILE *out, id object) {
  if (!object || (is(object, "CFNumber") && !isfinite(object->number))) fputs("null", out);
  else if (is(object, "CFBoolean")) fputs(object->number ? "true" : "false", out);
  else if (is(object, "CFNumber")) fprintf(out, "%.17g", object->number);
  else if (is(object, "CFString")) {
    fputc('"', out);
    for (long i = 0; i < object->count; i++) fprintf(out, "\\u%04x", ((UniChar *)object->bytes)[i]);
    fputc('"', out);
  } else if (is(object, "CFArray")) {
    fputc('[', out);
    for (long i = 0; i < object->count; i++) fputs(i ? "," : "", out), write_value(out, object->items[i]);
    fputc(']', out);
  } else if (is(object, "CFData")) {
    fputs("{\"$hex\":\"", out);
    for (long i = 0; i < object->count; i++) fprintf(out, "%02x", ((uint8_t *)object->bytes)[i]);
    fputs("\"}", out);
  } else {
    fprintf(out, "{\"$\":\"%s\"", object->kind);
    for (long i = 0; object->keys && i < object->count; i++) fprintf(out, ",\"%s\":", object->keys[i]), write_value(out, object->items[i]);
    fputc('}', out);
  }
}

id ask(const char *question, const char *types, ...) {
  id list = create("CFArray");
  append(list, string(question));
  va_list args;
  va_start(args, types);
  for (; *types; types++)
    append(list, *types == 'o'   ? retain(va_arg(args, id))
                 : *types == 'i' ? number(va_arg(args, long))
                 : *types == 'd' ? number(va_arg(args, double))
                 : *types == 's' ? string(va_arg(args, const char *))
                                 : rect_object(va_arg(args, CGRect)));
  va_end(args);
  char *json;
  size_t length;
  FILE *out = open_memstream(&json, &length);
  write_value(out, list);
  fclose(out), release(list);
  id answer = model(json, length);
  free(json);
  return answer;
}

double take_number(id answer) {
  double value = answer ? answer->number : 0;
  release(answer);
  return value;
}

id take_item(id answer, long index) {
  id item = answer && index < answer->count ? retain(answer->items[index]) : NULL;
  release(answer);
  return item;
}
