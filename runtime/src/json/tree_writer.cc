#include "json/graph.h"
#include "json/number.h"
#include "json/tree.h"
#include "noderef/dtype.h"
#include "structure/path.h"
#include "values/base64.h"
#include "values/pointer_map.h"
#include "values/stack.h"
#include "values/tensor.h"

namespace noderef::impl {
namespace {

using Members = std::vector<std::pair<std::string, Json>>;

Json tagged(const char* tag, Json value) {
  Members members;
  members.emplace_back(tag, std::move(value));
  return object_of(std::move(members));
}

std::string base64_of(std::string_view bytes) {
  require_text_size(bytes.size() / 3 * 4);
  TextBuffer buffer;
  append_base64(buffer, bytes);
  return std::string(buffer.view());
}

Json real_json(double real, bool kind_is_known) {
  const bool whole = real == std::trunc(real);
  if (is_safe_real(real) && (!whole || (kind_is_known && std::abs(real) <= kLargestSafeInteger)))
    return real;
  TextBuffer text;
  text.append_real(canonical(real));
  return tagged("$float", text.view());
}

Json scalar_json(nr_any value, bool kind_is_known) {
  const auto text = [&](const char* tag, const std::string& spelled) {
    return kind_is_known ? Json(spelled) : tagged(tag, spelled);
  };
  switch (value.kind) {
    case NR_NONE: return nullptr;
    case NR_BOOL: return value.as.integer != 0;
    case NR_INT:
      return is_safe_integer(value) ? Json(value.as.integer)
                                    : tagged("$int", std::to_string(value.as.integer));
    case NR_UINT: return tagged("$int", std::to_string(value.as.bits));
    case NR_FLOAT: return real_json(value.as.real, kind_is_known);
    case NR_DTYPE: return text("$dtype", DataType::of(value.as.dtype).str());
    case NR_DEVICE: return text("$device", Device::of(value.as.device).str());
    case NR_STRING: return view_of(value.as.string);
    default: throw unsavable(value);
  }
}

// Whether writing it out at each use costs no more than a reference.
bool is_small(const nr_object* object) {
  constexpr size_t kMostItems = 8;
  if (nr_type_index(object) == NR_INDEX_MAP) return slot_count(object) == 0;
  return nr_type_index(object) == NR_INDEX_ARRAY &&
         (slot_count(object) == 0 ||
          (cast<nr_array>(object)->storage == NR_STORE_INTS && slot_count(object) <= kMostItems));
}

// Recurses on the nesting of its output, which is limited.
class TreeWriter {
 public:
  TreeWriter(nr_any root, bool coerces) : coerces_(coerces) {
    Stack<Cursor> waiting;
    if (root.kind == NR_OBJECT) waiting.push({root.as.object});
    while (!waiting.empty()) {
      const nr_object* child = waiting.top().next();
      if (child == nullptr) {
        waiting.pop();
      } else if (!is_shared(child) || ++shared_[child].edges == 1) {
        if (waiting.size() > kMaxJsonDepth) fail_too_deep();
        waiting.push({child});
      }
    }
  }

  Json write(nr_any value, const Spec& spec, size_t depth) {
    if (value.kind != NR_OBJECT) return scalar_json(value, spec.kind != NR_KIND_ANY);
    // The deepest things below an object are a map's pairs and a tagged number in them.
    if (depth + 4 > kMaxJsonDepth) fail_too_deep();
    const nr_object* object = value.as.object;
    if (const nr_any integer = coerced_from(object, spec); integer.kind == NR_INT)
      return integer.as.integer;
    Members members;
    Shared* shared = is_small(object) ? nullptr : shared_.find(object);
    if (shared != nullptr && shared->edges > 1) {
      if (shared->id != 0) return tagged("$ref", shared->id);
      members.emplace_back("$id", shared->id = ++last_id_);
    }
    if (is_node(object)) {
      members.emplace(members.begin(), "$type", type_of(object).key);
      for (const Field* field : type_of(object).all_fields()) {
        members.emplace_back(field->name,
                             write_slot(object, field->index, field->rules(), depth + 1));
      }
    } else if (nr_type_index(object) == NR_INDEX_ARRAY) {
      Json items = write_items(object, spec, depth + (members.empty() ? 1 : 2));
      if (members.empty()) return items;
      members.emplace_back("$array", std::move(items));
    } else if (nr_type_index(object) == NR_INDEX_MAP) {
      add_entries(members, object, spec, depth);
    } else {
      add_data(members, object);
    }
    return object_of(std::move(members));
  }

  const Spec& any_spec = parse_spec("any");
  std::vector<std::pair<const nr_object*, size_t>> trail;  // The slots being written.

 private:
  struct Shared {
    size_t edges = 0;
    size_t id = 0;
  };

  [[noreturn]] static void fail_too_deep() {
    fail(NR_ERROR_VALUE, "tree form nests at most {} levels: save this in graph form",
         kMaxJsonDepth);
  }

  nr_any coerced_from(const nr_object* node, const Spec& spec) const {
    const nr_type* wanted = spec.matched.load(std::memory_order_acquire);
    Coercion* coercion =
        coerces_ && wanted->key != nullptr ? internal(wanted).coercion.load() : nullptr;
    for (size_t i = 0; coercion != nullptr && is_node(node) && i < slot_count(node); ++i) {
      const nr_any value = slot_value(node, i);
      const auto* kept = value.kind == NR_INT ? coercion->slot(value.as.integer) : nullptr;
      if (kept != nullptr && kept->load() == node) return value;
    }
    return nr_absent();
  }

  Json write_slot(const nr_object* object, size_t slot, const Spec& spec, size_t depth) {
    trail.emplace_back(object, slot);
    Json json = write(slot_value(object, slot), spec, depth);
    trail.pop_back();
    return json;
  }

  const Spec& or_any(const Spec* spec) const { return spec != nullptr ? *spec : any_spec; }

  Json write_items(const nr_object* array, const Spec& spec, size_t depth) {
    Json items = Json::array();
    for (size_t i = 0; i < slot_count(array); ++i)
      items.push_back(write_slot(array, i, or_any(spec.items()), depth));
    return items;
  }

  void add_entries(Members& members, const nr_object* map, const Spec& spec, size_t depth) {
    const std::span<const nr_entry> entries = entries_of(cast<nr_map>(map));
    // At the top, plain keys could pass for those of another format.
    const bool plain =
        depth != 0 && std::all_of(entries.begin(), entries.end(), [](const nr_entry& entry) {
          return entry.key.kind == NR_STRING && !view_of(entry.key.as.string).starts_with('$');
        });
    Json pairs = Json::array();
    for (size_t i = 0; i < entries.size(); ++i) {
      if (plain) {
        members.emplace_back(view_of(entries[i].key.as.string),
                             write_slot(map, 2 * i + 1, or_any(spec.items()), depth + 1));
        continue;
      }
      Json& pair = pairs.emplace_back(Json::array());
      pair.push_back(write_slot(map, 2 * i, or_any(spec.keys()), depth + 3));
      pair.push_back(write_slot(map, 2 * i + 1, or_any(spec.items()), depth + 3));
    }
    if (!plain) members.emplace_back("$map", std::move(pairs));
  }

  static void add_data(Members& members, const nr_object* object) {
    const auto* tensor = cast<nr_tensor>(object);
    if (nr_type_index(object) == NR_INDEX_BYTES) {
      members.emplace_back("$bytes", base64_of(view_of(cast<nr_bytes>(object))));
    } else if (nr_type_index(object) == NR_INDEX_TENSOR && is_on_cpu(tensor)) {
      members.emplace_back("dtype", DataType::of(tensor->dtype).str());
      members.emplace_back("shape", Json::array());
      for (const int64_t extent : shape_of(tensor))
        members.back().second.push_back(scalar_json(nr_int(extent), true));
      members.emplace_back("$tensor", base64_of(bytes_of(tensor)));
    } else {
      throw unsavable(nr_any_object(object));
    }
  }

  bool coerces_;
  size_t last_id_ = 0;
  PointerMap<Shared> shared_;
};

}  // namespace

Json to_tree(nr_any value, const Spec& spec, bool coerces) {
  TreeWriter writer(value, coerces);
  try {
    // A map that a spec describes is never at the top of a file.
    return writer.write(value, spec, spec.map_key != nullptr ? 1 : 0);
  } catch (const Error& error) {
    std::string path;
    for (const auto& [object, slot] : writer.trail) path += step_text(object, slot);
    throw at_path(error, path);
  }
}

String write_tree(nr_any root) { return document_text(to_tree(root, parse_spec("any"), true)); }

}  // namespace noderef::impl
