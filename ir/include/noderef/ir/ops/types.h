// The types of values. They are uniqued, so equal types are one pointer.
#pragma once

#include "noderef/declare.h"

namespace noderef::ops {

struct Type {
  NR_NODE(Type, "ops.Type", Node, "The type of a value.", .abstract = true, .uniqued = true);

  // A name such as "f32" stands for the built-in type.
  NR_API static Ref<Type> coerce(const Any& value);
};

struct BuiltinType {
  NR_NODE(BuiltinType, "ops.BuiltinType", Type, "A type without parameters.");
  String NR_FIELD(name, "null is no type; absent marks an optional result that is left out.",
                  .choices = {"bool", "i8", "ui8", "i16", "i32", "i64", "index", "f8e4m3fn",
                              "f8e5m2", "bf16", "f16", "f32", "f64", "c64", "c128", "undefined",
                              "null", "absent"}) = required;

  static Ref<BuiltinType> get(String name) { return make<BuiltinType>({.name = std::move(name)}); }
};

struct VectorType {
  NR_NODE(VectorType, "ops.VectorType", Type, "An ordered list of types, as in a tuple.");
  Array<Type> NR_FIELD(items, "The type of each item.") = required;

  static Ref<VectorType> get(Array<Type> items) {
    return make<VectorType>({.items = std::move(items)});
  }
  const Array<Type>& data() const { return items; }
};

struct DenseTensorType {
  NR_NODE(DenseTensorType, "ops.DenseTensorType", Type, "A tensor of known rank.");
  Ref<Type> NR_FIELD(element, "The type of its elements.") = required;
  Array<int64_t> NR_FIELD(dims, "Its sizes. A negative one is dynamic.") = required;
  String NR_FIELD(layout, "The order of its axes.") = "NCHW";
  Array<Array<int64_t>> NR_FIELD(lod, "Sequence offsets, for each level of detail.") = {};
  uint64_t NR_FIELD(offset, "Where it starts in its storage, in bytes.") = 0;

  static Ref<DenseTensorType> get(Ref<Type> element, Array<int64_t> dims) {
    return make<DenseTensorType>({.element = std::move(element), .dims = std::move(dims)});
  }
};

struct DialectType {
  NR_NODE(DialectType, "ops.DialectType", Type, "A dialect's type that has no node of its own.");
  String NR_FIELD(name, "Such as cf.stack.", .min_size = 1) = required;
  Array<Any> NR_FIELD(parameters, "Numbers, text, types, attributes and lists of them.") = {};
};

}  // namespace noderef::ops
