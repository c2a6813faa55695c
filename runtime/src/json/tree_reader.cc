#include <algorithm>
#include <unordered_map>

#include "json/evolution.h"
#include "json/number.h"
#include "json/tree.h"
#include "structure/path.h"
#include "types/node.h"
#include "types/registry.h"
#include "values/base64.h"
#include "values/dtype.h"
#include "values/tensor.h"

namespace noderef::impl {
namespace {

const std::string& text_of(const Json& value, std::string_view member) {
  if (!value.is_string())
    fail(NR_ERROR_FORMAT, "'{}' must be a string, not {}", member, describe_json(value));
  return value.get_ref<const std::string&>();
}

const Json::array_t& list_of(const Json& value, std::string_view member) {
  if (!value.is_array())
    fail(NR_ERROR_FORMAT, "'{}' must be a list, not {}", member, describe_json(value));
  return value.get_ref<const Json::array_t&>();
}

// Recurses on nesting and on references that point ahead, which together are limited.
class TreeReader {
 public:
  explicit TreeReader(const Json& root) { index_ids(root); }

  Any read(const Json& json) {
    if (json.is_structured()) {
      if (++depth_ > kMaxJsonDepth)
        fail(NR_ERROR_FORMAT, "references nest deeper than {} levels: use graph form",
             kMaxJsonDepth);
      Any value = json.is_array() ? read_array(json) : read_once(json);
      --depth_;
      return value;
    }
    if (json.is_string()) return json.get_ref<const std::string&>();
    if (json.is_number_unsigned()) return json.get<uint64_t>();
    if (json.is_number_integer()) return json.get<int64_t>();
    if (json.is_number()) return json.get<double>();
    return json.is_boolean() ? Any(json.get<bool>()) : Any();
  }

  std::string path;  // To the value being read.

 private:
  struct Labelled {
    const Json* json;
    bool started = false;
    Any value = {adopt, nr_absent()};
  };

  static std::string label_of(const Json& id) {
    if (!id.is_string() && !id.is_number_integer())
      fail(NR_ERROR_FORMAT, "an id is a string or an integer, not {}", describe_json(id));
    return id.dump();
  }

  // Sorting the keys can put a "$ref" before its "$id".
  void index_ids(const Json& json) {
    if (!json.is_structured()) return;
    if (json.is_object() && json.contains("$id") &&
        !labelled_.emplace(label_of(json["$id"]), Labelled{&json}).second) {
      fail(NR_ERROR_FORMAT, "two objects have the $id {}", describe_json(json["$id"]));
    }
    for (const Json& part : json) index_ids(part);
  }

  Any read_at(const std::string& step, const Json& json) {
    path += step;
    Any value = read(json);
    path.resize(path.size() - step.size());
    return value;
  }

  Any read_once(const Json& json) {
    const auto reference = json.find("$ref");
    const auto id = reference != json.end() ? reference : json.find("$id");
    if (id == json.end()) return read_object(json);
    if (id == reference && json.size() != 1)
      fail(NR_ERROR_FORMAT, "an object with a '$ref' has no other member");
    const auto found = labelled_.find(label_of(*id));
    if (found == labelled_.end())
      fail(NR_ERROR_FORMAT, "no object has the $id {}", describe_json(*id));
    Labelled& labelled = found->second;
    if (!std::exchange(labelled.started, true)) labelled.value = read_object(*labelled.json);
    if (labelled.value.kind() == NR_ABSENT)
      fail(NR_ERROR_FORMAT, "the object with the $id {} contains itself", describe_json(*id));
    return labelled.value;
  }

  Any read_array(const Json& list) {
    std::vector<Any> items;
    for (const Json& item : list_of(list, "$array"))
      items.push_back(read_at(fmt::format("[{}]", items.size()), item));
    return make_array(items);
  }

  Any read_object(const Json& json) {
    if (json.contains("$type")) return read_node(json);
    std::vector<Any> entries;
    for (const auto& member : json.items()) {
      if (member.key() != "$id" && member.key().starts_with('$'))
        return read_tagged(json, member.key(), member.value());
    }
    for (const auto& member : json.items()) {
      if (member.key() == "$id") continue;
      entries.emplace_back(member.key());
      entries.push_back(read_at(fmt::format("[{}]", Json(member.key()).dump()), member.value()));
    }
    return make_map(raw_values(entries));
  }

  [[gnu::noinline]] Any read_tagged(const Json& json, const std::string& tag, const Json& value) {
    if (json.size() != (json.contains("$id") ? 2U : 1U) + (tag == "$tensor" ? 2U : 0U)) {
      fail(NR_ERROR_FORMAT, "an object with {} has {}", in_quotes(tag),
           tag == "$tensor" ? "a 'dtype' and a 'shape'" : "no other member");
    }
    if (tag == "$array") return read_array(value);
    if (tag == "$map") return read_pairs(value);
    if (tag == "$tensor") return read_tensor(json, text_of(value, tag));
    if (tag == "$bytes") return decode_base64(text_of(value, tag));
    if (tag == "$dtype") return {adopt, nr_any_dtype(parse_dtype(text_of(value, tag)))};
    if (tag == "$device") return {adopt, nr_any_device(parse_device(text_of(value, tag)))};
    if (tag != "$int" && tag != "$float") {
      fail(NR_ERROR_FORMAT, "{} is not a tag.{}", in_quotes(tag),
           did_you_mean(tag, {"$type", "$id", "$ref", "$array", "$map", "$tensor", "$bytes",
                              "$dtype", "$device", "$int", "$float"}));
    }
    const std::string text = value.is_number() ? value.dump() : text_of(value, tag);
    const nr_any number = tag == "$int" ? integer_from_text(text) : real_from_text(text);
    if (number.kind == NR_ABSENT)
      fail(NR_ERROR_VALUE, "{} is not a 64-bit {}", in_quotes(text), tag.substr(1));
    return {adopt, number};
  }

  Any read_pairs(const Json& pairs) {
    std::vector<Any> entries;
    for (const Json& pair : list_of(pairs, "$map")) {
      if (!pair.is_array() || pair.size() != 2)
        fail(NR_ERROR_FORMAT, "'$map' is a list of [key, value] pairs");
      const size_t position = entries.size() / 2;
      entries.push_back(read_at(fmt::format("[@{}]", position), pair[0]));
      entries.push_back(read_at(fmt::format("[#{}]", position), pair[1]));
    }
    return make_map_of_distinct(raw_values(entries));
  }

  Any read_tensor(const Json& json, const std::string& data) {
    if (!json.contains("dtype") || !json.contains("shape"))
      fail(NR_ERROR_FORMAT, "a tensor has a 'dtype' and a 'shape'");
    const std::vector<int64_t> shape = read(json["shape"]).as<Array<int64_t>>().to_vector();
    Object tensor =
        allocate_tensor(parse_dtype(text_of(json["dtype"], "dtype")), shape, decoded_size(data));
    decode_base64(data, data_to_fill(tensor));
    return tensor;
  }

  // The field that a member fills, or null for a retired one.
  static const Field* field_for(const Type& type, const Json& json, const std::string& name) {
    for (const Field* field : type.all_fields()) {
      if (field->was_text == name && !name.empty() && !json.contains(field->name_text))
        return field;
    }
    const Field* field = type.field_list.find(name);
    if (field != nullptr) return field;
    const std::vector<std::string_view> retired = retired_names(type);
    if (std::find(retired.begin(), retired.end(), name) == retired.end())
      type.field_list.fail_unknown(name, type.key, "field");
    return nullptr;
  }

  Any read_node(const Json& json) {
    const std::string& key = text_of(json["$type"], "$type");
    const Type* renamed = lookup_type(key) == nullptr ? lookup_renamed(key) : nullptr;
    const Type& type = renamed != nullptr ? *renamed : find_type(key);
    std::vector<const Json*> given(type.field_count);
    for (const auto& member : json.items()) {
      if (member.key() == "$type" || member.key() == "$id") continue;
      if (const Field* field = field_for(type, json, member.key()))
        given[field->index] = &member.value();
    }
    // In declared order, as they were written, so that references point back whatever the key
    // order.
    std::vector<Any> values;
    for (const Field* field : type.all_fields()) {
      const Json* value = given[field->index];
      values.push_back(value != nullptr ? read_at("." + field->name_text, *value)
                                        : Any(adopt, nr_absent()));
    }
    return make_node(type, raw_values(values), NR_BORROW);
  }

  std::unordered_map<std::string, Labelled> labelled_;
  size_t depth_ = 0;
};

}  // namespace

Any from_tree(const Json& tree) {
  TreeReader reader(tree);
  try {
    return reader.read(tree);
  } catch (const Error& error) {
    throw at_path(error, reader.path);
  }
}

}  // namespace noderef::impl
