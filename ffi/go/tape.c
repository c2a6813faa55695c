/* Runs the tapes that tape.go writes. */
#include "bridge.h"

/* Runs a step that ends in (name, value) pairs. */
static nr_error* run_named(nr_any step, const nr_any* operands, const char* text, nr_any* out) {
  const uint8_t operation = (uint8_t)step.kind;
  const size_t leading = operation == NRGO_CALL ? 1 + step.as.bits : operation == NRGO_REPLACE;
  const size_t count = ((step.kind >> 8U) - leading) / 2;
  nr_keyword* keywords = count ? malloc(count * sizeof(nr_keyword)) : NULL;
  if (count && !keywords) return nr_error_new(NR_ERROR_MEMORY, "out of memory");
  for (size_t i = 0; i < count; ++i) {
    keywords[i].name = text + operands[leading + 2 * i].as.bits;
    keywords[i].value = operands[leading + 2 * i + 1];
  }
  nr_error* error = NULL;
  if (operation == NRGO_CALL) {
    const nr_function* function = (const nr_function*)operands[0].as.object;
    error = count ? nr_call_with(function, operands + 1, leading - 1, keywords, count, out)
                  : nr_call(function, operands + 1, leading - 1, out);
  } else {
    nr_object* node = NULL;
    error = operation == NRGO_MAKE ? nr_make_by_key(text + step.as.bits, keywords, count, &node)
                                   : nr_replace(operands[0].as.object, keywords, count, &node);
    *out = nr_any_object(node);
  }
  free(keywords);
  return error;
}

static nr_error* run_step(nr_any step, const nr_any* operands, const char* text, nr_any* out) {
  const size_t count = step.kind >> 8U;
  union {
    nr_object* node;
    nr_bytes* bytes;
    nr_array* array;
    nr_map* map;
    nr_string string;
  } made = {NULL};
  nr_error* error = NULL;
  switch ((uint8_t)step.kind) {
    case NRGO_COPY:
      nr_any_retain(operands[0]);
      *out = operands[0];
      return NULL;
    case NRGO_STRING:
      error = nr_string_make(text + step.as.bits, operands[0].as.bits, &made.string);
      *out = nr_any_string(made.string);
      return error;
    case NRGO_BYTES:
      error = nr_bytes_make(text + step.as.bits, operands[0].as.bits, &made.bytes);
      break;
    case NRGO_ARRAY:
      error = nr_array_make(NR_STORE_ANYS, operands, count, NR_BORROW, &made.array);
      break;
    case NRGO_MAP:
      error = nr_map_make((const nr_entry*)operands, count / 2, NR_BORROW, &made.map);
      break;
    case NRGO_NODE:
      error = nr_make_positional(step.as.pointer, operands, count, NR_BORROW, &made.node);
      break;
    default: return run_named(step, operands, text, out);
  }
  *out = nr_any_object(made.node);
  return error;
}

nrgo_progress nrgo_run(nr_any* cells, size_t size, const char* text, nr_any* slots, size_t filled) {
  nrgo_progress progress = {NULL, filled};
  for (size_t at = 0; at < size;) {
    const nr_any step = cells[at];
    nr_any* operands = cells + at + 1;
    const size_t count = step.kind >> 8U;
    for (size_t i = 0; i < count; ++i) {
      if (operands[i].kind == NRGO_SLOT) operands[i] = slots[operands[i].as.bits];
    }
    slots[progress.filled] = nr_none();
    progress.error = run_step(step, operands, text, &slots[progress.filled]);
    if (progress.error) break;
    ++progress.filled;
    at += 1 + count;
  }
  return progress;
}

nrgo_result nrgo_evaluate(nr_any* cells, size_t size, const char* text, nr_any* slots) {
  nrgo_progress progress = nrgo_run(cells, size, text, slots, 0);
  nrgo_result result = {progress.error, nr_none()};
  if (!progress.error) result.value = slots[--progress.filled];
  nrgo_release_all(slots, progress.filled);
  return result;
}

void nrgo_release_all(const nr_any* slots, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const nr_object* object = nr_any_counted(slots[i]);
    if (object && nr_drop_reference(object)) nr_destroy(object);
  }
}
