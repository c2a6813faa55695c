/* Runs the tapes that tape.go writes. */
#include "bridge.h"

/* The kinds of a slot that NRGO_NODE filled: at first it owns the node, and then it borrows it. */
#define NEW_NODE 253
#define GIVEN_NODE 254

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
    default: return run_named(step, operands, text, out);
  }
  *out = nr_any_object(made.node);
  return error;
}

static nr_any resolve(nr_any operand, const nr_any* slots) {
  if (operand.kind != NRGO_SLOT) return operand;
  const nr_any value = slots[operand.as.bits];
  return value.kind >= NEW_NODE ? nr_any_of(NR_OBJECT, value.as.bits) : value;
}

/* A node's first parent takes the slot's own reference, which saves two atomic operations on each
 * node of a tree. The parent then keeps the slot valid, since it stores a node as it is, and is
 * itself kept by a slot. That does not hold for a uniqued parent, which may be dropped for its
 * twin. */
static nr_error* run_node(const nr_type* type, nr_any* operands, size_t count, nr_any* slots,
                          nr_any* out) {
  const bool keeps_children = (type->flags & NR_TYPE_UNIQUED) == 0;
  for (nr_any* operand = operands; operand != operands + count; ++operand) {
    if (operand->kind != NRGO_SLOT) continue; /* Only slots hold references. */
    nr_any* slot = &slots[operand->as.bits];
    if (slot->kind == NEW_NODE && keeps_children) {
      slot->kind = GIVEN_NODE;
      operand->kind = NR_OBJECT;
      operand->as.bits = slot->as.bits;
    } else {
      *operand = resolve(*operand, slots);
      if (nr_any_counted(*operand)) nr_add_reference(operand->as.object);
    }
  }
  out->kind = NEW_NODE;
  return nr_make_positional(type, operands, count, NR_MOVE, (nr_object**)&out->as.object);
}

static nr_error* run(nr_any* cells, size_t size, const char* text, nrgo_slots* slots) {
  nr_any* const items = slots->items;
  for (size_t at = 0; at < size; ++slots->filled) {
    const nr_any step = cells[at];
    const size_t count = step.kind >> 8U;
    nr_any* operands = cells + at + 1;
    nr_any* out = &items[slots->filled];
    nr_error* error = NULL;
    if ((uint8_t)step.kind == NRGO_NODE) {
      error = run_node(step.as.pointer, operands, count, items, out);
    } else {
      for (size_t i = 0; i < count; ++i) operands[i] = resolve(operands[i], items);
      *out = nr_none();
      error = run_step(step, operands, text, out);
    }
    if (error) return error;
    at += 1 + count;
  }
  return NULL;
}

static void release_all(const nrgo_slots* slots) {
  for (size_t i = 0; i < slots->filled; ++i) {
    if (slots->items[i].kind == GIVEN_NODE) continue;
    const nr_object* object = nr_any_counted(slots->items[i]);
    if (object && nr_drop_reference(object)) nr_destroy(object);
  }
}

nrgo_result nrgo_evaluate(nr_any* cells, size_t size, const char* text, nr_any* room) {
  nrgo_slots slots = {room, 0, 0};
  nrgo_result result = {run(cells, size, text, &slots), nr_none()};
  if (!result.error) result.value = room[--slots.filled];
  release_all(&slots);
  return result;
}

nr_error* nrgo_continue(nr_any* cells, size_t size, const char* text, nrgo_slots* slots,
                        size_t total) {
  if (total > slots->capacity) {
    nr_any* grown = realloc(slots->items, 2 * total * sizeof(nr_any));
    if (!grown) return nr_error_new(NR_ERROR_MEMORY, "out of memory");
    slots->items = grown;
    slots->capacity = 2 * total;
  }
  return run(cells, size, text, slots);
}

nr_any nrgo_finish(nrgo_slots* slots, nr_any operand) {
  const nr_any result = resolve(operand, slots->items);
  nr_any_retain(result);
  release_all(slots);
  free(slots->items);
  return result;
}
