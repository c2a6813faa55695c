// Fields of types and parameters of functions: their rules, and how a node stores them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "types/convert.h"
#include "values/text.h"

namespace noderef::impl {

inline constexpr uint32_t kBindingFlags = NR_FIELD_BINDS | NR_FIELD_DEFINES;

struct Field : nr_field {
  Field(const nr_field_desc& desc, bool by_key);
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;
  ~Field() = default;

  const Spec& rules() const { return internal(spec); }
  // That of the values which bounds and choices apply to.
  const Spec& bounded_spec() const {
    return spec->item != nullptr && spec->map_key == nullptr ? *rules().items() : rules();
  }
  bool is_required() const { return default_value.kind == NR_ABSENT; }
  bool is_ignored() const { return (flags & NR_FIELD_IGNORED) != 0; }

  // Throws unless a value that fits the spec also meets the bounds, choices and sizes.
  void check_limits(nr_any value) const {
    if (!has_limits) return;
    if (value.kind == NR_INT && value.as.integer >= lowest && value.as.integer <= highest) return;
    check_limits_slowly(value);
  }

  // The value as this field would hold it.
  Any admit(nr_any value) const {
    Any admitted = fits_at_once(rules(), value) ? Any(share, value) : convert(rules(), value);
    check_limits(admitted.raw());
    return admitted;
  }

  uint8_t stored_as;
  bool has_limits;
  // Integers in this range need no closer look.
  int64_t lowest = 0;
  int64_t highest = -1;

  std::string name_text;
  std::string doc_text;
  std::string was_text;
  Any owned_default;
  Any owned_choices;

 private:
  void read_limits(const nr_field_desc& desc);
  void check_limits_slowly(nr_any value) const;
  void check_item(nr_any item) const;
};

// An ordered list of fields that can be searched by name.
class FieldList {
 public:
  // Fails if the name is taken. `owner` and `noun` word the errors: "demo.Let" and "field".
  Field& add(const nr_field_desc& desc, bool by_key, std::string_view owner, const char* noun);
  void inherit(const FieldList& parent);

  std::span<const Field* const> all() const { return fields_; }
  const nr_field* const* raw() const {
    return reinterpret_cast<const nr_field* const*>(fields_.data());
  }
  std::span<const std::unique_ptr<Field>> own() const { return own_; }

  const Field* find(std::string_view name) const {
    if (fields_.empty()) return nullptr;
    for (size_t at = spread(name);; ++at) {
      const Field* field = by_name_[at & (by_name_.size() - 1)];
      if (field == nullptr || field->name_text == name) return field;
    }
  }

  [[noreturn]] void fail_unknown(std::string_view name, std::string_view owner,
                                 const char* noun) const;

 private:
  // Names are few and short, so three of their bytes tell most of them apart.
  static size_t spread(std::string_view name) {
    if (name.empty()) return 0;
    const auto byte = [&](size_t index) -> size_t { return static_cast<uint8_t>(name[index]); };
    const size_t last = name.size() - 1;
    return (last | byte(0) << 8U | byte(last / 2) << 16U | byte(last) << 24U) *
               0x9E3779B97F4A7C15U >>
           40U;
  }

  void append(const Field* field);

  std::vector<const Field*> fields_;
  std::vector<const Field*> by_name_;
  std::vector<std::unique_ptr<Field>> own_;
};

// The descriptors of an array whose stride is the size that its first item states.
std::vector<nr_field_desc> read_field_descs(const nr_field_desc* first, size_t count);

template <class Stored>
Stored& stored_at(const void* node, uint32_t offset) {
  return *reinterpret_cast<Stored*>(static_cast<char*>(const_cast<void*>(node)) + offset);
}

// Borrows the field's value.
[[gnu::always_inline]] inline nr_any read_field(const nr_object* node, const Field& field) {
  const uint32_t at = field.offset;
  if (field.stored_as == NR_KIND_OBJECT) return nr_any_object(stored_at<const void*>(node, at));
  switch (field.stored_as) {
    case NR_KIND_BOOL: return nr_any_of(NR_BOOL, stored_at<uint8_t>(node, at));
    case NR_KIND_I8: return nr_int(stored_at<int8_t>(node, at));
    case NR_KIND_I16: return nr_int(stored_at<int16_t>(node, at));
    case NR_KIND_I32: return nr_int(stored_at<int32_t>(node, at));
    case NR_KIND_I64: return nr_int(stored_at<int64_t>(node, at));
    case NR_KIND_U8: return nr_int(stored_at<uint8_t>(node, at));
    case NR_KIND_U16: return nr_int(stored_at<uint16_t>(node, at));
    case NR_KIND_U32: return nr_int(stored_at<uint32_t>(node, at));
    case NR_KIND_U64: return nr_uint(stored_at<uint64_t>(node, at));
    case NR_KIND_F32: return nr_float(stored_at<float>(node, at));
    case NR_KIND_F64: return nr_float(stored_at<double>(node, at));
    case NR_KIND_DTYPE: return nr_any_dtype(stored_at<nr_dtype>(node, at));
    case NR_KIND_DEVICE: return nr_any_device(stored_at<nr_device>(node, at));
    case NR_KIND_POINTER: return nr_any_pointer(stored_at<void*>(node, at));
    case NR_KIND_STRING: return nr_any_string(stored_at<nr_string>(node, at));
    case NR_KIND_ENUM: {
      // Only a node that is being sealed can hold a value that is no member.
      const int32_t value = stored_at<int32_t>(node, at);
      const ptrdiff_t member = field.rules().member_valued(value);
      return member >= 0 ? field.rules().member_strings[member] : nr_int(value);
    }
    default: return stored_at<nr_any>(node, at);
  }
}

// Stores a value that fits the field, and its reference with it.
[[gnu::always_inline]] inline void write_field(void* node, const Field& field, nr_any value) {
  const uint32_t at = field.offset;
  if (field.stored_as == NR_KIND_OBJECT) {
    stored_at<uint64_t>(node, at) = value.as.bits;
    return;
  }
  switch (field.stored_as) {
    case NR_KIND_BOOL:
    case NR_KIND_I8:
    case NR_KIND_U8: stored_at<uint8_t>(node, at) = value.as.bits; break;
    case NR_KIND_I16:
    case NR_KIND_U16: stored_at<uint16_t>(node, at) = value.as.bits; break;
    case NR_KIND_I32:
    case NR_KIND_U32: stored_at<uint32_t>(node, at) = value.as.bits; break;
    case NR_KIND_F32:
      stored_at<float>(node, at) = static_cast<float>(canonical(value.as.real));
      break;
    case NR_KIND_F64: stored_at<double>(node, at) = canonical(value.as.real); break;
    case NR_KIND_DTYPE: stored_at<nr_dtype>(node, at) = value.as.dtype; break;
    case NR_KIND_DEVICE: stored_at<nr_device>(node, at) = value.as.device; break;
    case NR_KIND_ENUM:
      stored_at<int32_t>(node, at) =
          field.spec->members[field.rules().member_named(view_of(value.as.string))].value;
      release(value);
      break;
    case NR_KIND_ANY: stored_at<nr_any>(node, at) = canonical(value); break;
    default: stored_at<uint64_t>(node, at) = value.as.bits;
  }
}

}  // namespace noderef::impl
