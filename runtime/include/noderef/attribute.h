// Tables that attach values and hooks to types, including types of other libraries.
#pragma once

#include "noderef/any.h"

namespace noderef {

// Every table opened with one name is the same table.
class AttributeTable {
 public:
  explicit AttributeTable(const char* name) { check(nr_attribute_table_open(name, &table_)); }

  void set(const nr_type* type, View value, bool replace = false) const {
    check(nr_attribute_set(table_, type, value.raw(), replace));
  }

  // The value of the type or of its nearest ancestor, or null.
  const Any* find(const nr_type* type) const {
    return reinterpret_cast<const Any*>(nr_attribute_get(table_, type));
  }

 private:
  nr_attribute_table* table_ = nullptr;
};

}  // namespace noderef
