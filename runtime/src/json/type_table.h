// How the rows of each type in a graph file's table become nodes.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "json/evolution.h"

namespace noderef::impl {

class Schema;

struct Column {
  const Spec* spec;      // As the file has it.
  uint32_t destination;  // A field of the plan's type, or kDropped.
  std::string_view name;
};

struct RowPlan {
  const Type* type = nullptr;
  std::vector<Column> columns;
  // If set, `type` is a stand-in for the old version, which this turns into a node.
  const nr_function* upgrade = nullptr;
};

class TypeTable {
 public:
  TypeTable(std::string_view text, uint32_t load_flags);
  TypeTable(const TypeTable&) = delete;
  TypeTable& operator=(const TypeTable&) = delete;
  ~TypeTable();

  // Fails if rows of this type cannot be loaded. Types that no row uses are never looked at.
  const RowPlan& plan(uint64_t position) {
    return position < plans_.size() && plans_[position].type != nullptr ? plans_[position]
                                                                        : make_plan(position);
  }

 private:
  bool match_registered(std::string_view text);
  const RowPlan& make_plan(uint64_t position);

  bool keeps_unknown_;
  std::vector<RowPlan> plans_;
  std::unique_ptr<Schema> schema_;  // Unless the table is, to the letter, that of registered types.
};

}  // namespace noderef::impl
