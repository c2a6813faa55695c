// A type's table, in the forms that the algorithms read.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "types/field.h"

namespace noderef::impl {

// A type's coercion hook, and its immortal results for small integers.
struct Coercion {
  static constexpr int64_t kLowest = -128;
  static constexpr int64_t kHighest = 2048;

  std::atomic<const nr_object*>* slot(int64_t value) {
    return value >= kLowest && value <= kHighest ? &results[value - kLowest] : nullptr;
  }

  const nr_function* function;
  const Coercion* replaced;  // Never freed, since other threads may still be using it.
  std::array<std::atomic<const nr_object*>, kHighest - kLowest + 1> results{};
};

// The bits of an aligned word that hold scalar fields.
struct ScalarWord {
  uint32_t offset;
  uint64_t mask;
};

// A field that is stored as an object or an any.
struct Slot {
  uint32_t offset;
  uint16_t index;
  uint8_t stored_as;
  uint8_t flags;

  // The slot's object, or null if it holds something else.
  const nr_object* child(const nr_object* node) const {
    if (stored_as == NR_KIND_OBJECT) return stored_at<const nr_object*>(node, offset);
    const nr_any value = stored_at<nr_any>(node, offset);
    return value.kind == NR_OBJECT ? value.as.object : nullptr;
  }

  nr_any value(const nr_object* node) const {
    if (stored_as == NR_KIND_OBJECT) [[likely]] {
      return nr_any_object(stored_at<const void*>(node, offset));
    }
    return stored_at<nr_any>(node, offset);
  }
};

// A set of fields, split by how they compare.
struct FieldGroup {
  std::vector<ScalarWord> scalars;
  std::vector<uint32_t> string_offsets;
  std::vector<Slot> children;  // Objects and anys, in declared order.
};

struct Type : nr_type {
  Type() : nr_type{} {}

  bool is(nr_type_flags flag) const { return (flags & flag) != 0; }
  const Field& field(size_t position) const { return *field_list.all()[position]; }
  std::span<const Field* const> all_fields() const { return field_list.all(); }

  // What sealing and freeing read.
  uint32_t initial_tag = 0;
  bool is_plain_data = false;  // It holds no reference and is not uniqued.
  bool is_constructible = false;
  mutable std::atomic<bool> needs_finishing{false};  // It is uniqued, or has a verifier to run.
  std::vector<const Field*> sealed_fields;  // Those for which not every bit pattern is valid.
  std::vector<uint32_t> reference_offsets;  // Of objects and strings.
  std::vector<uint32_t> any_offsets;

  // What the whole-graph algorithms read.
  uint64_t key_hash = 0;
  FieldGroup compared;
  FieldGroup ignored;
  std::vector<Slot> children;  // Of both groups, in declared order.
  const Field* name_field = nullptr;

  FieldList field_list;
  mutable std::array<std::atomic<const nr_function*>, NR_HOOK_COUNT> hooks{};
  mutable std::atomic<Coercion*> coercion{nullptr};

  // Its line in the type table of a graph file, once one has needed it.
  mutable std::atomic<const std::string*> table_entry{nullptr};

  std::string key_text;
  std::string doc_text;
  std::string was_text;
  std::vector<std::string> retired_names;
  std::vector<const char*> retired_list;
};

inline const Type& internal(const nr_type* type) { return *static_cast<const Type*>(type); }

inline const Type& type_of(const nr_object* object) { return internal(nr_type_of(object)); }

// Checks a descriptor and lays the type out. It has no index or ancestors until it is installed.
std::unique_ptr<Type> build_type(const nr_type_desc& desc, const Type& parent, bool stand_in);

// How `offered` differs in shape from `known`, or "". With `rules`, defaults and limits count too.
std::string schema_difference(const Type& known, const Type& offered, bool rules);

// Fails, naming the field, if there is such a difference.
void require_same_schema(const Type& known, const Type& offered, bool rules);

// Fails, naming the field, if the descriptor states offsets or a size that the type does not have.
void require_layout(const Type& type, const nr_type_desc& desc);

// The name of a variable or other named node, or "". It points into the node.
inline std::string_view name_of(const nr_object* node) {
  const Field* field = type_of(node).name_field;
  return field != nullptr ? view_of(stored_at<nr_string>(node, field->offset)) : "";
}

}  // namespace noderef::impl
