// Choosing a graph's nodes by type and by field value.
#pragma once

#include <unordered_map>

#include "command.h"
#include "noderef/any.h"

namespace noderef::cli {

// A string as it is, or one printed line that is cut after `limit` bytes.
std::string bare_text(const nr_any& value, size_t limit = 200);

// Whether the field is compared, and is not at its default.
bool is_telling(const nr_object* node, const nr_field* field);

// One line that tells a node from its like. Where printing would spend the line on the first
// operand, this lists the fields and leaves out the long operands.
std::string preview(const nr_object* node);

// The type of --type and its subtypes, or every type. It goes by key, so it finds stand-ins too.
class TypeFilter {
 public:
  // Throws if neither the graph nor the registry has such a type.
  TypeFilter(const Invocation& invocation, const Any& root);

  bool accepts(const nr_type* type) const;

 private:
  std::string key_;
};

// A path that starts with a field, to follow from many nodes. In a map, ".name" is a string key.
class FieldPath {
 public:
  explicit FieldPath(const std::string& path);

  // Borrows the value from the node. NR_ABSENT if the path leads nowhere.
  nr_any follow(const nr_object* node);

  // The spec of the last value that `follow` found, or null if it is not a field's.
  const nr_spec* spec() const { return spec_; }

  // Throws, with a suggestion, if there were nodes and none had a field that the path names.
  void require_some_field() const;

 private:
  // A field's name or a map's key, and the items after it: "args" and "[0]".
  struct Step {
    std::string name, items;
    std::unordered_map<const nr_type*, const nr_field*> fields;  // Null: that type has none.
  };

  nr_any take_name(Step& step, const nr_object* object);

  std::vector<Step> steps_;
  const nr_spec* spec_ = nullptr;
};

// FIELD=VALUE or FIELD!=VALUE. Neither holds for a node that has no such field.
class Condition {
 public:
  explicit Condition(const std::string& word);

  bool holds(const nr_object* node);

  // Throws if the nodes so far show that the field is misspelt, or can never have such a value.
  void require_sense() const;

 private:
  const Any& wanted(const nr_spec* spec);

  FieldPath path_;
  std::string text_;
  bool negated_;
  std::string refusal_;  // Why a field cannot hold the text.
  bool makes_sense_ = false;
  std::unordered_map<const nr_spec*, Any> wanted_;  // NR_ABSENT: the text is no such value.
};

}  // namespace noderef::cli
