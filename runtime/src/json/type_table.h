// How the rows of each type in a graph file's table become nodes.
#pragma once

#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "json/evolution.h"
#include "json/upgrade.h"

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
  const Upgrade* upgrade = nullptr;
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

  // The loaded value, once it is known to hold no stand-in that the caller did not ask for.
  Any checked(Any root) const;

 private:
  bool match_registered(std::string_view text);
  const RowPlan& make_plan(uint64_t position);

  bool keeps_unknown_;
  bool hopes_to_drop_ = false;  // Unknown types were let in, since they may not reach the result.
  std::vector<RowPlan> plans_;
  std::deque<Upgrade> upgrades_;
  std::unique_ptr<Schema> schema_;  // Unless the table is, to the letter, that of registered types.
};

}  // namespace noderef::impl
