// TVM saves every field as a string. Its wire kind says what the string means.
#pragma once

#include "noderef/c/type.h"

namespace noderef::ir::tvm {

// The attribute table in which a schema's "wire" entries are kept.
inline constexpr const char* kWireTable = "wire";

enum class Wire {
  kInt,     // "int"
  kDouble,  // "double"
  kBool,    // "bool"
  kDtype,   // "dtype"
  kText,    // "text": the string itself.
  kRef,     // "ref": the number of a node.
  kTensor,  // "tensor": an index into `b64ndarrays`.

  // Fields that TVM changed from one kind to another, also between builds with the same stamp.
  kTextOrRef,    // "text_or_ref": layouts and modes, which are never numbers.
  kLanes,        // "lanes": an int before 0.16, then a reference.
  kDoubleOrRef,  // "double_or_ref": a double in early 0.8 builds, then a reference.
};

// The kind that the schema of the type or of an ancestor states, else the one that the field's spec
// implies.
Wire wire_of(const nr_type* type, const nr_field* field);

}  // namespace noderef::ir::tvm
