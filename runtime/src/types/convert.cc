#include "types/convert.h"

#include <fmt/ranges.h>

#include <cfloat>
#include <cmath>
#include <cstring>

#include "functions/function.h"
#include "structure/path.h"
#include "types/outcomes.h"
#include "types/registry.h"
#include "values/dtype.h"
#include "values/text.h"

namespace noderef::impl {
namespace {

// The registered type that an object spec names, or null.
const Type* named_type(const Spec& spec) {
  const nr_type* matched = spec.matched.load(std::memory_order_acquire);
  if (matched->key != nullptr && !spec.by_key) return &internal(matched);
  return lookup_type(spec.key_text);
}

bool is_instance(const Spec& spec, const nr_object* object) {
  const nr_type* type = nr_type_of(object);
  if (nr_is_subtype(type, spec.matched.load(std::memory_order_acquire))) return true;
  const nr_type* wanted = spec.by_key ? nullptr : lookup_type(spec.key_text);
  const auto is_wanted = [&] {
    if (!spec.by_key) return type == wanted;
    return spec.key_text == type->key || spec.key_text == internal(type).was_text;
  };
  while (type != nullptr && !is_wanted()) type = type->parent;
  // Matching "Object" at once would let a string's object through.
  if (type == nullptr || type->depth == 0) return type != nullptr;
  // If the type's registration is undone, its key may go to another.
  if (!spec.by_key) on_rollback([&spec, old = spec.matched.load()] { spec.matched = old; });
  spec.matched.store(type, std::memory_order_release);
  return true;
}

std::string spec_name(const Spec& spec) {
  if (spec.kind == NR_KIND_ENUM) {
    return fmt::format("a {} ({})", spec.key, fmt::join(spec.member_names, ", "));
  }
  std::string_view text = spec.text;
  if (text.ends_with('?')) text.remove_suffix(1);
  const char* alternative = spec.nullable && spec.kind != NR_KIND_ANY ? " or none" : "";
  if (spec.is_integer() || spec.is_real()) {
    const char* family = spec.is_real() ? "float" : text[0] == 'u' ? "uint" : "int";
    return fmt::format("{}{}{}", family, text.substr(1), alternative);
  }
  return fmt::format("{}{}", text == "any" ? "a value" : text, alternative);
}

[[noreturn]] void mismatch(const Spec& spec, nr_any value, nr_error_kind kind = NR_ERROR_TYPE) {
  fail(kind, "expected {}, got {}", spec_name(spec), describe(value));
}

[[noreturn]] void overflow(const Spec& spec, nr_any value) {
  fail(NR_ERROR_OVERFLOW, "{} does not fit in {}", describe(value), spec_name(spec));
}

bool is_whole(nr_any value) { return value.kind == NR_INT || value.kind == NR_UINT; }

Any to_real(const Spec& spec, nr_any value) {
  const auto narrow = [&](auto number) -> double {
    return spec.kind == NR_KIND_F32 ? static_cast<float>(number) : static_cast<double>(number);
  };
  if (value.kind == NR_FLOAT) {
    const double real = narrow(value.as.real);
    if (std::isinf(real) && !std::isinf(value.as.real)) overflow(spec, value);
    return real;
  }
  const __int128_t whole = value.kind == NR_INT ? __int128_t{value.as.integer} : value.as.bits;
  if (static_cast<__int128_t>(narrow(whole)) != whole) overflow(spec, value);
  return narrow(whole);
}

Any to_enum(const Spec& spec, nr_any value) {
  const ptrdiff_t member = value.kind == NR_INT ? spec.member_valued(value.as.integer) : -1;
  if (member < 0) mismatch(spec, value, NR_ERROR_VALUE);
  return {share, spec.member_strings[member]};
}

Any coerce(const Spec& spec, nr_any value) {
  const Type* type = named_type(spec);
  if (type == nullptr || (value.kind == NR_OBJECT && is_node(value.as.object)))
    mismatch(spec, value);
  Coercion* coercion = type->coercion.load(std::memory_order_acquire);
  if (coercion == nullptr) mismatch(spec, value);
  std::atomic<const nr_object*>* kept =
      value.kind == NR_INT ? coercion->slot(value.as.integer) : nullptr;
  if (const nr_object* node = kept != nullptr ? kept->load(std::memory_order_acquire) : nullptr) {
    return {adopt, nr_any_object(node)};
  }
  Any node = call(coercion->function, {value});
  if (node.kind() != NR_OBJECT || !is_instance(spec, node.raw().as.object)) mismatch(spec, value);
  if (kept == nullptr || (flags_of(node.raw()) & kInheritedFlags) != 0) return node;
  const RegistryLock lock;
  if (kept->load() == nullptr) kept->store(make_immortal(node.raw()).as.object);
  return {adopt, nr_any_object(kept->load())};
}

// Recurses on the nesting of the spec, which is limited. Containers inside containers are
// remembered, or one that is shared at each level would take exponential time.
class Checker {
 public:
  bool fits(const Spec& spec, nr_any value) {
    if (fits_at_once(spec, value)) return true;
    if (!is_well_formed(value)) return false;
    switch (spec.kind) {
      case NR_KIND_ANY: return true;
      case NR_KIND_U64: return value.kind == NR_UINT;
      case NR_KIND_F32:
        return value.kind == NR_FLOAT &&
               !std::islessgreater(static_cast<float>(value.as.real), value.as.real);
      case NR_KIND_DEVICE: return value.kind == NR_DEVICE;
      case NR_KIND_POINTER: return value.kind == NR_POINTER;
      case NR_KIND_ENUM:
        return value.kind == NR_STRING && spec.member_named(view_of(value.as.string)) >= 0;
      case NR_KIND_OBJECT:
        if (spec.item == nullptr)
          return value.kind == NR_OBJECT && is_instance(spec, value.as.object);
        return is_container_for(spec, value) && items_fit(spec, value.as.object);
      default: return false;
    }
  }

  Any convert(const Spec& spec, nr_any value) {
    if (is_container_for(spec, value)) return convert_items(spec, value.as.object);
    if (fits(spec, value)) return {share, value};
    if (!is_well_formed(value) || value.kind == NR_NONE) mismatch(spec, value);
    if (spec.kind == NR_KIND_OBJECT) return coerce(spec, value);
    if (spec.is_integer() && is_whole(value)) overflow(spec, value);
    if (spec.is_real() && (is_whole(value) || value.kind == NR_FLOAT)) return to_real(spec, value);
    if (spec.kind == NR_KIND_ENUM && (is_whole(value) || value.kind == NR_STRING)) {
      return to_enum(spec, value);
    }
    if (spec.kind == NR_KIND_DTYPE && value.kind == NR_STRING) {
      return {adopt, nr_any_dtype(parse_dtype(view_of(value.as.string)))};
    }
    if (spec.kind == NR_KIND_DEVICE && value.kind == NR_STRING) {
      return {adopt, nr_any_device(parse_device(view_of(value.as.string)))};
    }
    mismatch(spec, value);
  }

 private:
  static bool is_container_for(const Spec& spec, nr_any value) {
    return spec.item != nullptr && value.as.object != nullptr &&
           is_object_of(value, spec.map_key != nullptr ? NR_INDEX_MAP : NR_INDEX_ARRAY);
  }

  static const Spec& spec_at(const Spec& spec, size_t slot) {
    return spec.map_key != nullptr && slot % 2 == 0 ? *spec.keys() : *spec.items();
  }

  static bool takes_anything(const Spec& spec) {
    return spec.item->kind == NR_KIND_ANY && spec_at(spec, 0).kind == NR_KIND_ANY;
  }

  // What is known of this container under this spec, if it may come up again.
  Any* outcome(const Spec& spec, const nr_object* container) {
    if (!is_shared(container)) return nullptr;
    const bool costly = slot_count(container) > kLongestRechecked || spec.item->item != nullptr ||
                        spec_at(spec, 0).item != nullptr;
    Outcomes* shared = costly ? SharedOutcomes::current() : nullptr;
    if (shared != nullptr) return &shared->of(&spec, container);
    return depth_ != 0 ? &outcomes_.of(&spec, container) : nullptr;
  }

  bool items_fit(const Spec& spec, const nr_object* container) {
    if (takes_anything(spec)) return true;
    const nr_any itself = nr_any_object(container);
    const Any* known = outcome(spec, container);
    if (known != nullptr && !known->is_none()) return same_bits(known->raw(), itself);
    ++depth_;
    const size_t count = slot_count(container);
    size_t slot = 0;
    while (slot < count && fits(spec_at(spec, slot), slot_value(container, slot))) ++slot;
    --depth_;
    if (Any* kept = slot == count && known != nullptr ? outcome(spec, container) : nullptr)
      *kept = {share, itself};
    return slot == count;
  }

  Any convert_items(const Spec& spec, const nr_object* container) {
    const Any* known = outcome(spec, container);
    if (known != nullptr && !known->is_none()) return *known;
    if (items_fit(spec, container)) return {share, nr_any_object(container)};
    std::vector<Any> items;
    items.reserve(slot_count(container));
    ++depth_;
    for (size_t slot = 0; slot < slot_count(container); ++slot) {
      try {
        items.push_back(convert(spec_at(spec, slot), slot_value(container, slot)));
      } catch (const Error& error) {
        const std::string step = step_text(container, slot);
        throw inside(error, "item " + step, step);
      }
    }
    --depth_;
    Any result =
        spec.map_key != nullptr ? make_map_of_distinct(raw_values(items)) : make_array(items);
    if (Any* kept = known != nullptr ? outcome(spec, container) : nullptr) *kept = result;
    return result;
  }

  Outcomes outcomes_;
  int depth_ = 0;
};

constexpr size_t kLongestLiteralList = 8;

// Lists of small integers, such as strides, are the commonest conversion by far. If `value` is one,
// this writes the immortal nodes that its items become, and returns how many.
size_t find_literals(const Spec& spec, nr_any value, const nr_object** nodes) {
  if (spec.item == nullptr || spec.map_key != nullptr || !is_well_formed(value) ||
      !is_object_of(value, NR_INDEX_ARRAY)) {
    return 0;
  }
  const auto* array = cast<nr_array>(value.as.object);
  const nr_type* type = spec.items()->matched.load(std::memory_order_acquire);
  if (array->storage != NR_STORE_INTS || array->size > kLongestLiteralList ||
      type->key == nullptr) {
    return 0;
  }
  Coercion* coercion = internal(type).coercion.load(std::memory_order_acquire);
  for (size_t i = 0; i < array->size; ++i) {
    const auto* kept = coercion != nullptr ? coercion->slot(items_as<int64_t>(array)[i]) : nullptr;
    nodes[i] = kept != nullptr ? kept->load(std::memory_order_acquire) : nullptr;
    if (nodes[i] == nullptr) return 0;
  }
  return array->size;
}

}  // namespace

bool fits_slowly(const Spec& spec, nr_any value) { return Checker().fits(spec, value); }

Any convert(const Spec& spec, nr_any value) {
  const nr_object* nodes[kLongestLiteralList];
  if (const size_t count = find_literals(spec, value, nodes)) {
    return make_array(NR_STORE_OBJECTS, nodes, count, NR_MOVE);
  }
  return Checker().convert(spec, value);
}

bool convert_in_place(const Spec& spec, nr_any value) {
  const nr_object* nodes[kLongestLiteralList];
  if (find_literals(spec, value, nodes) == 0 ||
      __atomic_load_n(&value.as.object->count, __ATOMIC_ACQUIRE) != 1) {
    return false;
  }
  overwrite_ints(const_cast<nr_array*>(cast<nr_array>(value.as.object)), nodes);
  return true;
}

void fail_to_fit(const Spec& spec, nr_any value) {
  convert(spec, value);
  mismatch(spec, value);
}

Error inside(const Error& error, const std::string& place, const std::string& step) {
  return error.at(place, (step + error.path()).c_str());
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_convert(const nr_spec* spec, nr_any value, nr_any* out) {
  return guard([&] {
    need(out, "result pointer");
    *out = convert(internal(need(spec, "spec")), value).release();
  });
}

bool nr_fits(const nr_spec* spec, nr_any value) {
  bool result = false;
  nr_error_free(guard([&] { result = spec != nullptr && fits(internal(spec), value); }));
  return result;
}
