#include <algorithm>
#include <map>
#include <unordered_map>

#include "json/evolution.h"
#include "json/number.h"
#include "json/tree.h"
#include "json/tree_plan.h"
#include "structure/path.h"
#include "types/node.h"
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

std::string label_of(const Json& id) {
  if (!id.is_string() && !id.is_number_integer())
    fail(NR_ERROR_FORMAT, "an id is a string or an integer, not {}", describe_json(id));
  return id.dump();
}

Any read_scalar(const Json& json) {
  if (json.is_string()) return json.get_ref<const std::string&>();
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  return json.is_boolean() ? Any(json.get<bool>()) : Any();
}

Any read_number(const std::string& tag, const Json& value) {
  const std::string text = value.is_number() ? value.dump() : text_of(value, tag);
  const nr_any number = tag == "$int" ? integer_from_text(text) : real_from_text(text);
  if (number.kind == NR_ABSENT)
    fail(NR_ERROR_VALUE, "{} is not a 64-bit {}", in_quotes(text), tag.substr(1));
  return {adopt, number};
}

Any read_tensor(const Json& json, const std::string& data) {
  if (!json.contains("dtype") || !json.contains("shape"))
    fail(NR_ERROR_FORMAT, "a tensor has a 'dtype' and a 'shape'");
  std::vector<int64_t> shape;
  for (const Json& extent : list_of(json["shape"], "shape")) {
    const bool tagged = extent.size() == 1 && extent.contains("$int");
    if (!tagged && !extent.is_number_integer())
      fail(NR_ERROR_TYPE, "a shape is a list of integers");
    shape.push_back(
        (tagged ? read_number("$int", extent["$int"]) : read_scalar(extent)).as<int64_t>());
  }
  Object tensor =
      allocate_tensor(parse_dtype(text_of(json["dtype"], "dtype")), shape, decoded_size(data));
  decode_base64(data, data_to_fill(tensor));
  return tensor;
}

// A tagged value that holds no others.
Any read_leaf(const Json& json, const std::string& tag) {
  const Json& value = json[tag];
  if (tag == "$tensor") return read_tensor(json, text_of(value, tag));
  if (tag == "$bytes") return decode_base64(text_of(value, tag));
  if (tag == "$dtype") return {adopt, nr_any_dtype(parse_dtype(text_of(value, tag)))};
  if (tag == "$device") return {adopt, nr_any_device(parse_device(text_of(value, tag)))};
  return read_number(tag, value);
}

// The key that says what an object without a "$type" is, or null for a map.
const std::string* tag_of(const Json& json) {
  static const auto& tags =
      *new std::vector<const char*>{"$type",  "$id",    "$ref",    "$array", "$map",  "$tensor",
                                    "$bytes", "$dtype", "$device", "$int",   "$float"};
  for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
    if (key == "$id" || !key.starts_with('$')) continue;
    if (std::find(tags.begin(), tags.end(), key) == tags.end())
      fail(NR_ERROR_FORMAT, "{} is not a tag.{}", in_quotes(key), did_you_mean(key, tags));
    if (json.size() != (json.contains("$id") ? 2U : 1U) + (key == "$tensor" ? 2U : 0U)) {
      fail(NR_ERROR_FORMAT, "an object with {} has {}", in_quotes(key),
           key == "$tensor" ? "a 'dtype' and a 'shape'" : "no other member");
    }
    return &key;
  }
  return nullptr;
}

// Sorting the keys can put a "$ref" before its "$id", so a shallow file may be read to any depth.
// The objects being read therefore wait on the heap.
class TreeReader {
 public:
  Any read(const Json& root) {
    index_ids(root);
    enter(root);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.entered < frame.parts.size()) {
        enter(*frame.parts[frame.entered++].json);
      } else {
        leave();
      }
    }
    if (const Type* left = hopes_to_drop_ ? find_stand_in(values_[0].raw()) : nullptr)
      fail_unknown_in_tree(left->key_text);
    return std::move(values_[0]);
  }

  // To the value being read.
  std::string path() const {
    std::string path;
    for (const Frame& frame : frames_) {
      const size_t at = frame.entered - 1;
      switch (frame.kind) {
        case Kind::kNode: path += fmt::format(".{}", frame.parts[at].name); break;
        case Kind::kArray: path += fmt::format("[{}]", at); break;
        case Kind::kMembers: path += fmt::format("[{}]", Json(frame.parts[at].name).dump()); break;
        case Kind::kPairs: path += fmt::format("[{}{}]", at % 2 == 0 ? '@' : '#', at / 2); break;
      }
    }
    return path;
  }

 private:
  enum class Kind { kNode, kArray, kMembers, kPairs };

  struct Labelled {
    const Json* json;
    bool started = false;
    Any value = {adopt, nr_absent()};
  };

  struct Part {
    const Json* json;
    std::string_view name = {};
    uint32_t destination = 0;
  };

  struct Frame {
    Kind kind = Kind::kArray;
    std::vector<Part> parts;
    size_t entered = 0;
    const TreePlan* plan = nullptr;
    Labelled* labelled = nullptr;
    bool in_upgrade = false;  // It, or an object around it, may go to an upgrade function.
  };

  // Recurses on the nesting of the document, which is limited.
  void index_ids(const Json& json) {
    if (!json.is_structured()) return;
    if (json.contains("$id") && !labelled_.emplace(label_of(json["$id"]), Labelled{&json}).second) {
      fail(NR_ERROR_FORMAT, "two objects have the $id {}", describe_json(json["$id"]));
    }
    for (const Json& part : json) index_ids(part);
  }

  Labelled* label_for(const Json& json) {
    const bool refers = json.contains("$ref");
    if (!refers && !json.contains("$id")) return nullptr;
    if (refers && json.size() != 1)
      fail(NR_ERROR_FORMAT, "an object with a '$ref' has no other member");
    const Json& id = json[refers ? "$ref" : "$id"];
    const auto found = labelled_.find(label_of(id));
    if (found == labelled_.end())
      fail(NR_ERROR_FORMAT, "no object has the $id {}", describe_json(id));
    if (found->second.started && found->second.value.kind() == NR_ABSENT)
      fail(NR_ERROR_FORMAT, "the object with the $id {} contains itself", describe_json(id));
    return &found->second;
  }

  // Leaves the value in `values_`, or opens a frame that will.
  void enter(const Json& given) {
    if (!given.is_structured()) return values_.push_back(read_scalar(given));
    Frame frame;
    frame.labelled = label_for(given);
    frame.in_upgrade = !frames_.empty() && frames_.back().in_upgrade;
    if (frame.labelled != nullptr && std::exchange(frame.labelled->started, true))
      return values_.push_back(frame.labelled->value);
    const Json& json = frame.labelled != nullptr ? *frame.labelled->json : given;
    if (json.is_array()) {
      list_items(frame, json);
    } else if (json.contains("$type")) {
      list_fields(frame, json);
    } else if (const std::string* tag = tag_of(json); tag == nullptr) {
      list_members(frame, json);
    } else if (*tag == "$array") {
      list_items(frame, json[*tag]);
    } else if (*tag == "$map") {
      list_pairs(frame, json[*tag]);
    } else {
      return deliver(frame, read_leaf(json, *tag));
    }
    frames_.push_back(std::move(frame));
  }

  static void list_items(Frame& frame, const Json& list) {
    for (const Json& item : list_of(list, "$array")) frame.parts.push_back({&item});
  }

  static void list_pairs(Frame& frame, const Json& pairs) {
    frame.kind = Kind::kPairs;
    for (const Json& pair : list_of(pairs, "$map")) {
      if (!pair.is_array() || pair.size() != 2)
        fail(NR_ERROR_FORMAT, "'$map' is a list of [key, value] pairs");
      for (const Json& half : pair) frame.parts.push_back({&half});
    }
  }

  static void list_members(Frame& frame, const Json& json) {
    frame.kind = Kind::kMembers;
    for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
      if (name != "$id" && name != "$type") frame.parts.push_back({&value, name});
    }
  }

  void list_fields(Frame& frame, const Json& json) {
    list_members(frame, json);
    frame.kind = Kind::kNode;
    frame.plan = &plan_for(text_of(json["$type"], "$type"), frame);
    frame.in_upgrade |= frame.plan->upgrade.has_value();
    for (size_t i = 0; i < frame.parts.size(); ++i)
      frame.parts[i].destination = frame.plan->destinations[i];
    std::erase_if(frame.parts, [](const Part& part) { return part.destination == kDropped; });
  }

  const TreePlan& plan_for(const std::string& key, const Frame& frame) {
    std::vector<std::string_view> words = {key};
    for (const Part& part : frame.parts) words.push_back(part.name);
    if (const auto known = plans_.find(words); known != plans_.end()) return known->second;
    const std::span names = std::span(words).subspan(1);
    const bool may_be_deleted = frame.in_upgrade && successor(key) == nullptr;
    hopes_to_drop_ |= may_be_deleted;
    TreePlan plan = may_be_deleted ? plan_stand_in(key, names) : plan_node(key, names);
    return plans_.emplace(std::move(words), std::move(plan)).first->second;
  }

  void leave() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    const auto first = values_.end() - std::ssize(frame.parts);
    const std::vector<Any> values(std::make_move_iterator(first),
                                  std::make_move_iterator(values_.end()));
    values_.erase(first, values_.end());
    deliver(frame, build(frame, values));
  }

  static Any build(const Frame& frame, const std::vector<Any>& values) {
    if (frame.kind == Kind::kArray) return make_array(values);
    if (frame.kind == Kind::kPairs) return make_map_of_distinct(raw_values(values));
    if (frame.kind == Kind::kMembers) {
      std::vector<Any> entries;
      for (size_t i = 0; i < values.size(); ++i)
        entries.insert(entries.end(), {Any(frame.parts[i].name), values[i]});
      return make_map(raw_values(entries));
    }
    const TreePlan& plan = *frame.plan;
    ValueList fields(plan.type->field_count);
    for (size_t i = 0; i < values.size(); ++i) fields[frame.parts[i].destination] = values[i].raw();
    const Object node = make_node(*plan.type, fields.all(), NR_BORROW);
    return plan.upgrade ? plan.upgrade->apply(node) : node;
  }

  void deliver(const Frame& frame, Any value) {
    if (frame.labelled != nullptr) frame.labelled->value = value;
    values_.push_back(std::move(value));
  }

  std::vector<Frame> frames_;
  std::vector<Any> values_;  // Of the open frames' finished parts.
  std::unordered_map<std::string, Labelled> labelled_;
  std::map<std::vector<std::string_view>, TreePlan> plans_;  // By key and member names.
  bool hopes_to_drop_ = false;
};

}  // namespace

Any from_tree(const Json& tree) {
  TreeReader reader;
  try {
    return reader.read(tree);
  } catch (const Error& error) {
    throw at_path(error, reader.path());
  }
}

}  // namespace noderef::impl
