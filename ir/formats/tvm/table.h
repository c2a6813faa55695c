// The table of TVM's types that are not declared in C++ (types.txt).
#pragma once

#include <string_view>

namespace noderef::ir::tvm {

// Promises the table's keys, except those that are registered already. Each type is read from the
// table when its key is first looked up.
void defer_table_types();

// The parent of a key that was promised, found without registering it. Empty for any other key.
std::string_view deferred_parent(std::string_view key);

}  // namespace noderef::ir::tvm
