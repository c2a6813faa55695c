#include "types/field.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "noderef/print.h"
#include "structure/equal.h"
#include "structure/path.h"
#include "types/outcomes.h"
#include "values/tensor.h"

namespace noderef::impl {
namespace {

bool is_number(nr_any value) {
  return value.kind == NR_INT || value.kind == NR_UINT || value.kind == NR_FLOAT;
}

// Holds every 64-bit integer and every double exactly.
long double exactly(nr_any number) {
  if (number.kind == NR_FLOAT) return number.as.real;
  if (number.kind == NR_UINT) return static_cast<long double>(number.as.bits);
  return static_cast<long double>(number.as.integer);
}

nr_any read_bound(const Spec& spec, nr_any bound) {
  if (bound.kind == NR_NONE) return nr_none();
  if (!spec.is_integer() && !spec.is_real()) {
    fail(NR_ERROR_TYPE, "min and max apply to numbers and arrays of numbers, not to {}", spec.text);
  }
  // A bound has the field's own precision, or a float32 field would refuse a value equal to it.
  const nr_any number = convert(spec, bound).release();
  if (number.kind == NR_FLOAT && std::isnan(number.as.real)) fail(NR_ERROR_VALUE, "a bound is NaN");
  return number;
}

}  // namespace

Field::Field(const nr_field_desc& desc, bool by_key)
    : nr_field{},
      name_text(desc.name),
      doc_text(desc.doc != nullptr ? desc.doc : ""),
      was_text(desc.was != nullptr ? desc.was : "") {
  name = name_text.c_str();
  doc = doc_text.c_str();
  was = was_text.empty() ? nullptr : was_text.c_str();
  if (!is_utf8(doc_text)) fail(NR_ERROR_VALUE, "the doc is not UTF-8");
  if (was != nullptr && !is_identifier(was_text)) {
    fail(NR_ERROR_VALUE, "the former name {} is not an identifier", in_quotes(was_text));
  }
  spec = &parse_spec(need(desc.spec, "spec"), by_key);
  stored_as = spec->stored_as;
  flags = desc.flags & (NR_FIELD_IGNORED | kBindingFlags);
  if (std::popcount(flags) > 1) {
    fail(NR_ERROR_VALUE, "only one of ignored, binds and defines can be set");
  }
  read_limits(desc);

  default_value = nr_absent();
  const bool given = desc.default_value.kind != NR_NONE || (desc.flags & NR_FIELD_HAS_DEFAULT) != 0;
  if (given && desc.default_value.kind != NR_ABSENT) {
    try {
      owned_default = admit(desc.default_value);
      if ((flags_of(owned_default.raw()) & NR_IS_VIEW) != 0)
        owned_default = copy_tensor(cast<nr_tensor>(owned_default.raw().as.object));
    } catch (const Error& error) {
      throw error.at("its default");
    }
    default_value = owned_default.raw();
    flags |= NR_FIELD_HAS_DEFAULT;
  }
}

void Field::read_limits(const nr_field_desc& desc) {
  const Spec& bounded = bounded_spec();
  min = read_bound(bounded, desc.min);
  max = read_bound(bounded, desc.max);
  if (is_number(min) && is_number(max) && exactly(min) > exactly(max)) {
    fail(NR_ERROR_VALUE, "min is above max");
  }
  if (desc.choices != nullptr) {
    const Spec& list = parse_spec(fmt::format("Array<{}>", bounded.text), rules().by_key);
    owned_choices = convert(list, nr_any_object(desc.choices));
    choices = cast<nr_array>(owned_choices.raw().as.object);
  } else if (min.kind != NR_UINT) {
    lowest = min.kind == NR_INT ? min.as.integer : INT64_MIN;
    highest = max.kind == NR_INT ? max.as.integer : INT64_MAX;
  }
  min_size = desc.min_size;
  max_size = desc.max_size != 0 ? desc.max_size : UINT32_MAX;
  const bool sized = min_size != 0 || max_size != UINT32_MAX;
  if (min_size > max_size) fail(NR_ERROR_VALUE, "min_size is above max_size");
  if (sized && spec->item == nullptr && spec->kind != NR_KIND_STRING &&
      rules().key_text != "Bytes") {
    fail(NR_ERROR_TYPE, "sizes apply to arrays, maps, strings and bytes, not to {}", spec->text);
  }
  has_limits = sized || choices != nullptr || is_number(min) || is_number(max);
}

void Field::check_item(nr_any item) const {
  if (item.kind == NR_NONE) return;
  // Written so that NaN is outside every bound.
  if (is_number(min) && !(exactly(item) >= exactly(min))) {
    fail(NR_ERROR_VALUE, "must be at least {}, got {}", print_brief(min), print_brief(item));
  }
  if (is_number(max) && !(exactly(item) <= exactly(max))) {
    fail(NR_ERROR_VALUE, "must be at most {}, got {}", print_brief(max), print_brief(item));
  }
  if (choices == nullptr) return;
  for (size_t i = 0; i < choices->size; ++i) {
    if (values_equal(item, nr_array_item(choices, i), 0)) return;
  }
  fail(NR_ERROR_VALUE, "must be one of {}, got {}", print_brief(owned_choices), print_brief(item));
}

void Field::check_limits_slowly(nr_any value) const {
  if (value.kind == NR_NONE) return;
  if (min_size != 0 || max_size != UINT32_MAX) {
    size_t size = 0;
    if (value.kind == NR_STRING) {
      size = nr_string_size(&value.as.string);
    } else if (spec->item == nullptr) {
      size = cast<nr_bytes>(value.as.object)->size;
    } else {
      size = slot_count(value.as.object) / (spec->map_key != nullptr ? 2 : 1);
    }
    if (size < min_size || (size > max_size && max_size != UINT32_MAX)) {
      const char* how = min_size == max_size ? "" : size < min_size ? "at least " : "at most ";
      fail(NR_ERROR_VALUE, "must have {}{} {}, got {}", how, size < min_size ? min_size : max_size,
           spec->item != nullptr ? "items" : "bytes", size);
    }
  }
  if (&bounded_spec() == spec) return check_item(value);
  if (choices == nullptr && !is_number(min) && !is_number(max)) return;
  const auto* array = cast<nr_array>(value.as.object);
  // A parameter has no offset, and may not outlive the outcomes.
  const bool lasts = array->size > kLongestRechecked && is_shared(value.as.object) && offset != 0;
  Outcomes* outcomes = lasts ? SharedOutcomes::current() : nullptr;
  if (outcomes != nullptr && !outcomes->of(this, value.as.object).is_none()) return;
  for (size_t i = 0; i < array->size; ++i) {
    const nr_any item = nr_array_item(array, i);
    if (item.kind == NR_INT && item.as.integer >= lowest && item.as.integer <= highest) continue;
    try {
      check_item(item);
    } catch (const Error& error) {
      const std::string step = step_text(&array->header, i);
      throw inside(error, "item " + step, step);
    }
  }
  if (outcomes != nullptr) outcomes->of(this, value.as.object) = true;
}

Field& FieldList::add(const nr_field_desc& desc, bool by_key, std::string_view owner,
                      const char* noun) {
  if (desc.name == nullptr || !is_identifier(desc.name)) {
    fail(NR_ERROR_VALUE, "{}: the {} name {} is not an identifier", owner, noun,
         in_quotes(desc.name != nullptr ? desc.name : ""));
  }
  if (find(desc.name) != nullptr) {
    fail(NR_ERROR_CONFLICT, "{} has the {} '{}' twice", owner, noun, desc.name);
  }
  if (fields_.size() == NR_MAX_FIELDS) {
    fail(NR_ERROR_VALUE, "{} has more than {} {}s", owner, NR_MAX_FIELDS, noun);
  }
  try {
    own_.push_back(std::make_unique<Field>(desc, by_key));
  } catch (const Error& error) {
    throw error.at(fmt::format("{}, {} '{}'", owner, noun, desc.name));
  }
  own_.back()->index = static_cast<uint32_t>(fields_.size());
  append(own_.back().get());
  return *own_.back();
}

void FieldList::inherit(const FieldList& parent) {
  fields_ = parent.fields_;
  by_name_ = parent.by_name_;
}

void FieldList::append(const Field* field) {
  fields_.push_back(field);
  std::span<const Field* const> unplaced = std::span(fields_).last(1);
  if (by_name_.size() < 4 * fields_.size()) {
    by_name_.assign(std::bit_ceil(8 * fields_.size()), nullptr);
    unplaced = fields_;
  }
  for (const Field* each : unplaced) {
    size_t at = spread(each->name_text);
    while (by_name_[at & (by_name_.size() - 1)] != nullptr) ++at;
    by_name_[at & (by_name_.size() - 1)] = each;
  }
}

void FieldList::fail_unknown(std::string_view name, std::string_view owner,
                             const char* noun) const {
  std::vector<const char*> names;
  names.reserve(fields_.size());
  for (const Field* field : fields_) names.push_back(field->name);
  fail(NR_ERROR_TYPE, "{} has no {} {}.{}", owner, noun, in_quotes(name),
       did_you_mean(name, names));
}

std::vector<nr_field_desc> read_field_descs(const nr_field_desc* first, size_t count) {
  std::vector<nr_field_desc> descs;
  const char* at = reinterpret_cast<const char*>(need(first, count, "list of fields"));
  for (size_t i = 0; i < count; ++i, at += first->size) {
    descs.push_back(
        read_descriptor(reinterpret_cast<const nr_field_desc*>(at), "field descriptor"));
  }
  return descs;
}

}  // namespace noderef::impl
