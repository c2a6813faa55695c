/* Runs one file of cases through the C ABI, from this directory. README.md describes the format. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "noderef/c_api.h"

enum { kMost = 32, kLongestLine = 2048, kLongestFile = 1 << 16 };

/* Popped values stay in `owned` until the case ends, so the stack and the names only borrow. */
static nr_any owned[1024], stack[kMost];
static size_t owned_count, height;
static struct {
  char name[kMost];
  nr_any value;
} names[kMost];
static size_t name_count;

static const char* file_name;
static int line_number;

static void require(bool condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "%s:%d: %s\n", file_name, line_number, what);
  exit(1);
}

static void require_success(const nr_error* error) {
  if (error != NULL) require(false, nr_error_message(error));
}

static nr_any own(nr_any value) {
  require(owned_count < sizeof owned / sizeof *owned, "the case is too long");
  return owned[owned_count++] = value;
}

static nr_error* push(nr_any value) {
  require(height < kMost, "the stack is full");
  stack[height++] = value;
  return NULL;
}

/* The deepest of them comes first. */
static nr_any* pop(size_t count) {
  require(height >= count, "the stack is empty");
  return &stack[height -= count];
}

static void end_case(void) {
  while (owned_count > 0) nr_any_release(owned[--owned_count]);
  height = name_count = 0;
}

static size_t unescape(char* text) {
  char* out = text;
  for (const char* in = text; *in != '\0'; ++in) {
    if (*in == '%') {
      const char digits[] = {in[1], in[2], '\0'};
      *out++ = (char)strtol(digits, NULL, 16);
      in += 2;
    } else {
      *out++ = *in;
    }
  }
  return (size_t)(out - text);
}

static size_t split(char* text, char** words) {
  size_t count = 0;
  for (char* word = strtok(text, " "); word != NULL && count < kMost; word = strtok(NULL, " ")) {
    words[count++] = word;
  }
  return count;
}

static nr_error* push_object(nr_error* error, const void* object) {
  return error != NULL ? error : push(own(nr_any_object(object)));
}

static nr_error* construct(bool is_replace, char* rest) {
  char* words[kMost] = {0};
  const size_t first = is_replace ? 0 : 1;
  const size_t count = split(rest, words) - first;
  const nr_any* values = pop(count);
  nr_keyword fields[kMost];
  for (size_t i = 0; i < count; ++i) fields[i] = (nr_keyword){words[first + i], values[i]};
  nr_object* node = NULL;
  nr_error* error = is_replace ? nr_replace(pop(1)->as.object, fields, count, &node)
                               : nr_make_by_key(words[0], fields, count, &node);
  return push_object(error, node);
}

static nr_error* make_tensor(char* rest) {
  char* words[kMost] = {rest};
  int64_t shape[kMost];
  const nr_bytes* bytes = (const nr_bytes*)pop(1)->as.object;
  nr_tensor_desc desc = {.size = sizeof desc, .shape = shape, .data = nr_bytes_data(bytes)};
  desc.byte_size = bytes->size;
  desc.rank = (uint32_t)split(rest, words) - 1;
  for (size_t i = 0; i < desc.rank; ++i) shape[i] = strtol(words[i + 1], NULL, 10);
  require_success(nr_dtype_parse(words[0], strlen(words[0]), &desc.dtype));
  nr_tensor* tensor = NULL;
  nr_error* error = nr_tensor_make(&desc, &tensor);
  return push_object(error, tensor);
}

static nr_any graph_form(nr_any value) {
  nr_string text;
  require_success(nr_dumps(value, "graph", &text));
  return own(nr_any_string(text));
}

static uint64_t hash_of(nr_any value, uint32_t flags) {
  uint64_t hash = 0;
  require_success(nr_hash(value, flags, &hash));
  return hash;
}

static void compare(bool expected, const char* words) {
  const uint32_t flags = (strstr(words, "map_free_vars") ? NR_MAP_FREE_VARS : 0) |
                         (strstr(words, "same_sharing") ? NR_SAME_SHARING : 0) |
                         (strstr(words, "exact") ? NR_EXACT : 0);
  const nr_any* pair = pop(2);
  bool equal = false;
  require_success(nr_equal(pair[0], pair[1], flags, &equal));
  require(equal == expected, equal ? "the values are equal" : "the values differ");
  require(!equal || hash_of(pair[0], flags) == hash_of(pair[1], flags), "the hashes differ");
}

static void check_json(nr_any value, const char* name) {
  static char expected[kLongestFile];
  char path[kLongestLine + sizeof "json/"];
  snprintf(path, sizeof path, "json/%s", name);
  FILE* file = fopen(path, "rb");
  require(file != NULL, "cannot open the expected JSON");
  const size_t size = fread(expected, 1, sizeof expected, file);
  fclose(file);
  const nr_string text = graph_form(value).as.string;
  require(nr_string_size(&text) == size && memcmp(nr_string_data(&text), expected, size) == 0,
          "the JSON differs");
}

#define IS(name) (strcmp(word, name) == 0)

/* Returns false if the word is not a check. */
static bool check(const char* word, const char* rest) {
  if (IS("equal") || IS("unequal")) {
    compare(IS("equal"), rest);
  } else if (IS("same")) {
    const nr_any* pair = pop(2);
    require(pair[0].kind == NR_OBJECT && pair[0].as.object == pair[1].as.object, "two objects");
  } else if (IS("hash") || IS("json")) {
    const nr_any top = *pop(1);
    if (IS("hash")) require(hash_of(top, 0) == strtoull(rest, NULL, 16), "the hash differs");
    if (IS("json")) check_json(top, rest);
    push(top);
  } else {
    return false;
  }
  return true;
}

static nr_error* run(const char* word, char* rest) {
  nr_any value = nr_none();
  nr_error* error = NULL;
  if (check(word, rest)) return NULL;
  if (IS("none")) return push(nr_none());
  if (IS("true") || IS("false")) return push(nr_bool(IS("true")));
  if (IS("int")) return push(nr_int(strtoll(rest, NULL, 10)));
  if (IS("uint")) return push(nr_uint(strtoull(rest, NULL, 10)));
  if (IS("float")) return push(nr_float(strtod(rest, NULL)));
  if (IS("make") || IS("replace")) return construct(IS("replace"), rest);
  if (IS("tensor")) return make_tensor(rest);
  if (IS("get")) {
    error = nr_get(pop(1)->as.object, rest, &value);
    return error != NULL ? error : push(value);
  }
  if (IS("let")) {
    require(name_count < kMost, "too many names");
    snprintf(names[name_count].name, kMost, "%.31s", rest);
    names[name_count++].value = *pop(1);
    return NULL;
  }
  for (size_t i = name_count; IS("use") && i-- > 0;) {
    if (strcmp(names[i].name, rest) == 0) return push(names[i].value);
  }

  const size_t count = strtoul(rest, NULL, 10);
  value.kind = NR_OBJECT;
  if (IS("str")) {
    value.kind = NR_STRING;
    error = nr_string_make(rest, unescape(rest), &value.as.string);
  } else if (IS("bytes")) {
    error = nr_bytes_make(rest, unescape(rest), (nr_bytes**)&value.as.pointer);
  } else if (IS("dtype")) {
    value.kind = NR_DTYPE;
    error = nr_dtype_parse(rest, strlen(rest), &value.as.dtype);
  } else if (IS("device")) {
    value.kind = NR_DEVICE;
    error = nr_device_parse(rest, strlen(rest), &value.as.device);
  } else if (IS("array")) {
    error =
        nr_array_make(NR_STORE_ANYS, pop(count), count, NR_BORROW, (nr_array**)&value.as.pointer);
  } else if (IS("map")) {
    error =
        nr_map_make((const nr_entry*)pop(2 * count), count, NR_BORROW, (nr_map**)&value.as.pointer);
  } else {
    require(IS("reload"), "unknown word or name");
    const nr_string text = graph_form(*pop(1)).as.string;
    error = nr_loads(nr_string_data(&text), nr_string_size(&text), 0, &value);
  }
  return error != NULL ? error : push(own(value));
}

/* Ends `text` at its first space, and returns what follows. */
static char* cut_word(char* text) {
  char* rest = text + strcspn(text, " ");
  if (*rest != '\0') *rest++ = '\0';
  return rest;
}

int main(int argc, char** argv) {
  file_name = argv[argc - 1];
  FILE* file = fopen(file_name, "r");
  require(argc == 2 && file != NULL, "expected the path of a file of cases");
  require_success(nr_schema_load("schema.json"));
  const int64_t live_at_first = nr_live_objects();
  nr_error* error = NULL;
  int cases = 0;
  for (char word[kLongestLine]; fgets(word, sizeof word, file) != NULL;) {
    ++line_number;
    word[strcspn(word, "\r\n")] = '\0';
    if (word[0] == '\0' || word[0] == '#') continue;
    char* rest = cut_word(word);
    if (IS("error")) {
      const char* text = cut_word(rest);
      require(error != NULL, "the line before did not fail");
      require(strcmp(nr_error_kind_name(nr_error_kind_of(error)), rest) == 0 &&
                  strstr(nr_error_message(error), text) != NULL,
              nr_error_message(error));
      nr_error_free(error);
      error = NULL;
      continue;
    }
    require_success(error);
    if (IS("case")) {
      end_case();
      ++cases;
    } else {
      error = run(word, rest);
    }
  }
  fclose(file);
  require_success(error);
  end_case();
  require(cases > 0, "the file has no case");
  require(nr_live_objects() == live_at_first, "objects leaked");
  printf("%d cases passed\n", cases);
  return 0;
}
