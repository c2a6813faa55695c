#include "types/node.h"

#include "functions/function.h"
#include "structure/equal.h"
#include "types/registry.h"
#include "types/unique.h"

namespace noderef::impl {
namespace {

[[noreturn, gnu::cold]] void fail_to_construct(const Type& type, size_t count) {
  if (type.index <= NR_INDEX_NODE) fail(NR_ERROR_TYPE, "{} is not a declared node type", type.key);
  if (!type.is_constructible) {
    fail(NR_ERROR_TYPE, "{} is abstract: construct one of its subtypes", type.key);
  }
  fail(NR_ERROR_TYPE, "{} has {} fields, but got {} values", type.key, type.field_count, count);
}

[[noreturn, gnu::cold]] void fail_in_field(const Error& error, const Type& type,
                                           const Field& field) {
  throw inside(error, fmt::format("{}, field '{}'", type.key, field.name), "." + field.name_text);
}

void verify(const Type& type, const nr_object* node) {
  for (const nr_type* ancestor : std::span(type.ancestors, type.depth + 1).subspan(2)) {
    const nr_function* verifier =
        internal(ancestor).hooks[NR_HOOK_VERIFY].load(std::memory_order_acquire);
    if (verifier == nullptr) continue;
    try {
      call(verifier, {nr_any_object(node)});
    } catch (const Error& error) {
      throw error.at(type.key);
    }
  }
}

// Takes a node that has its header and all its fields.
[[gnu::noinline]] Object finish(const Type& type, nr_object* node, uint32_t child_tags) {
  Object owned(adopt, node);
  inherit_flags(node, child_tags);
  if (!type.is(NR_TYPE_UNIQUED)) {
    verify(type, node);
    return owned;
  }
  if (Object existing = find_unique(node)) return existing;
  verify(type, node);
  return add_unique(std::move(owned));
}

[[gnu::always_inline]] inline Object seal(const Type& type, void* memory, uint32_t child_tags) {
  auto* node = new (memory) nr_object{1, type.initial_tag | (child_tags & kInheritedFlags), 0};
  if (type.needs_finishing.load(std::memory_order_relaxed) || (child_tags & NR_IS_VIEW) != 0) {
    return finish(type, node, child_tags);
  }
  return {adopt, node};
}

// Frees a node that was never sealed, of which the first `count` fields are written.
[[gnu::cold]] void discard(const Type& type, void* memory, size_t count) {
  for (const Field* field : type.all_fields().first(count)) {
    const nr_any value = read_field(static_cast<nr_object*>(memory), *field);
    if (is_well_formed(value)) release(value);
  }
  deallocate(memory, type.instance_size);
}

// An owned value for the field. With NR_MOVE it takes `value`, but only if it succeeds.
[[gnu::noinline]] nr_any admit_slowly(const Type& type, const Field& field, nr_any value,
                                      nr_ownership ownership) {
  if (ownership == NR_MOVE && !field.has_limits && convert_in_place(field.rules(), value))
    return value;
  try {
    if (value.kind == NR_ABSENT) fail(NR_ERROR_TYPE, "it is required, but was not given");
    const nr_any admitted = field.admit(value).release();
    if (ownership == NR_MOVE) release(value);
    return admitted;
  } catch (const Error& error) {
    fail_in_field(error, type, field);
  }
}

[[gnu::always_inline]] inline bool is_admitted_at_once(const Field& field, nr_any value) {
  if (!fits_at_once(field.rules(), value)) return false;
  return !field.has_limits || (value.kind == NR_INT && value.as.integer >= field.lowest &&
                               value.as.integer <= field.highest);
}

// Checks a field that a compiled client wrote.
[[gnu::noinline]] void check_written(const Type& type, const Field& field, nr_object* node) {
  const nr_any value = read_field(node, field);
  try {
    if (!fits(field.rules(), value)) fail_to_fit(field.rules(), value);
    field.check_limits(value);
  } catch (const Error& error) {
    fail_in_field(error, type, field);
  }
  if (value.kind == NR_FLOAT) write_field(node, field, value);  // Makes NaN canonical.
}

[[gnu::noinline]] nr_error* seal_written(const Type* type, void* memory, nr_object** out) {
  return guard([&] {
    auto* node = static_cast<nr_object*>(need(memory, "node's memory"));
    uint32_t tags = 0;
    need(type, "type");
    try {
      need(out, "result pointer");
      if (!type->is_constructible) fail_to_construct(*type, 0);
      for (const Field* field : type->sealed_fields) {
        const nr_any value = read_field(node, *field);
        if (value.kind == NR_FLOAT || !is_admitted_at_once(*field, value)) {
          check_written(*type, *field, node);
        }
        tags |= flags_of(value);
      }
    } catch (...) {
      discard(*type, memory, type->field_count);
      throw;
    }
    *out = release_as<nr_object>(seal(*type, memory, tags));
  });
}

const Type& need_node(const nr_object* node) {
  if (!is_node(need(node, "node"))) {
    fail(NR_ERROR_TYPE, "expected a node, got {}", describe(nr_any_object(node)));
  }
  return type_of(node);
}

}  // namespace

Object make_node(const Type& type, std::span<const nr_any> values, nr_ownership ownership) {
  void* memory = nullptr;
  size_t done = 0;
  uint32_t tags = 0;
  try {
    if (!type.is_constructible || values.size() > type.field_count) [[unlikely]] {
      fail_to_construct(type, values.size());
    }
    memory = allocate(type.instance_size);
    for (const Field* field : type.all_fields()) {
      nr_any value = done < values.size() ? values[done] : nr_absent();
      if (value.kind == NR_ABSENT && !field->is_required()) {
        value = field->default_value;  // Immortal.
      } else if (!is_admitted_at_once(*field, value)) {
        value = admit_slowly(type, *field, value, ownership);
      } else if (ownership == NR_BORROW) {
        retain(value);
      }
      tags |= flags_of(value);
      write_field(memory, *field, value);
      ++done;
    }
  } catch (...) {
    if (memory != nullptr) discard(type, memory, done);
    for (size_t i = done; ownership == NR_MOVE && i < values.size(); ++i) {
      if (is_well_formed(values[i])) release(values[i]);
    }
    throw;
  }
  return seal(type, memory, tags);
}

}  // namespace noderef::impl

using namespace noderef::impl;
using noderef::guard;
using noderef::Object;

nr_error* nr_make(const nr_type* type, const nr_keyword* fields, size_t count, nr_object** out) {
  return guard([&] {
    const Type& made = internal(need(type, "type"));
    need(out, "result pointer");
    ValueList values(made.field_count);
    values.place(made.field_list, {need(fields, count, "list of fields"), count}, made.key,
                 "field");
    *out = release_as<nr_object>(make_node(made, values.all(), NR_BORROW));
  });
}

nr_error* nr_make_by_key(const char* key, const nr_keyword* fields, size_t count, nr_object** out) {
  const nr_type* type = nullptr;
  nr_error* error = nr_type_find(key, &type);
  return error != nullptr ? error : nr_make(type, fields, count, out);
}

nr_error* nr_make_positional(const nr_type* type, const nr_any* values, size_t count,
                             nr_ownership ownership, nr_object** out) {
  return guard([&] {
    const std::span given(need(values, count, "list of values"), count);
    for (size_t i = 0; type == nullptr && ownership == NR_MOVE && i < count; ++i) {
      if (is_well_formed(given[i])) release(given[i]);
    }
    Object node = make_node(internal(need(type, "type")), given, ownership);
    need(out, "result pointer");
    *out = release_as<nr_object>(std::move(node));
  });
}

nr_error* nr_replace(const nr_object* node, const nr_keyword* fields, size_t count,
                     nr_object** out) {
  return guard([&] {
    const Type& type = need_node(node);
    need(out, "result pointer");
    ValueList values(type.field_count);
    values.place(type.field_list, {need(fields, count, "list of fields"), count}, type.key,
                 "field");
    for (const Field* field : type.all_fields()) {
      if (values[field->index].kind == NR_ABSENT) values[field->index] = read_field(node, *field);
    }
    Object changed = make_node(type, values.all(), NR_BORROW);
    if (has_same_parts(node, changed.raw())) changed = Object(noderef::share, node);
    *out = release_as<nr_object>(std::move(changed));
  });
}

nr_error* nr_get(const nr_object* node, const char* name, nr_any* out) {
  return guard([&] {
    const Type& type = need_node(node);
    const Field* field = type.field_list.find(need(name, "field name"));
    if (field == nullptr) type.field_list.fail_unknown(name, type.key, "field");
    *need(out, "result pointer") = read_field(node, *field);
  });
}

nr_error* nr_get_at(const nr_object* node, size_t index, nr_any* out) {
  return guard([&] {
    const Type& type = need_node(node);
    if (index >= type.field_count) {
      fail(NR_ERROR_INDEX, "{} has {} fields, so no field {}", type.key, type.field_count, index);
    }
    *need(out, "result pointer") = read_field(node, type.field(index));
  });
}

void* nr_node_allocate(const nr_type* type) {
  return type != nullptr ? try_allocate(type->instance_size) : nullptr;
}

nr_error* nr_node_seal(const nr_type* given, void* memory, nr_object** out) {
  const auto* type = static_cast<const Type*>(given);
  // Most nodes hold only children of the right types, and need no frame for exceptions.
  if (type != nullptr && memory != nullptr && out != nullptr && type->is_constructible &&
      !type->needs_finishing.load(std::memory_order_relaxed)) {
    uint32_t tags = 0;
    for (const Field* field : type->sealed_fields) {
      if (field->stored_as != NR_KIND_OBJECT) return seal_written(type, memory, out);
      const nr_any child = nr_any_object(stored_at<const void*>(memory, field->offset));
      tags |= flags_of(child);
      if (!is_admitted_at_once(*field, child) || (tags & NR_IS_VIEW) != 0)
        return seal_written(type, memory, out);
    }
    *out = new (memory) nr_object{1, type->initial_tag | (tags & kInheritedFlags), 0};
    return nullptr;
  }
  return seal_written(type, memory, out);
}
