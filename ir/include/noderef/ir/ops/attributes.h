// Attributes: the constants of an operation. They are uniqued, so equal values are one pointer.
// Floats compare by bits, which keeps 0.0 and -0.0 apart and lets a NaN find itself.
#pragma once

#include "noderef/ir/ops/types.h"

namespace noderef::ops {

// How deep attributes and types may nest where they are converted or go to a Paddle file.
inline constexpr int kMaxAttributeDepth = 64;

struct Attribute {
  NR_NODE(Attribute, "ops.Attribute", Node, "A constant of an operation.", .abstract = true,
          .uniqued = true);

  // The attribute for a plain value. Integers become Int64 and floats Double.
  NR_API static Ref<Attribute> coerce(const Any& value);
};

// The members of an attribute that holds one value.
#define NR_ATTRIBUTE_OF(Name, Payload, doc)                                          \
  NR_NODE(Name, "ops." #Name, Attribute, doc);                                       \
  std::type_identity_t<Payload> NR_FIELD(value, "What it holds.") = required;        \
  static Ref<Name> get(Payload value) { return make<Name>({{}, std::move(value)}); } \
  std::add_const_t<Payload>& data() const { return value; }

struct StrAttribute {
  NR_ATTRIBUTE_OF(StrAttribute, String, "Text.")

  size_t size() const { return value.size(); }

  // Orders by bytes, so the same in every run.
  bool operator<(const StrAttribute& other) const { return value.view() < other.value.view(); }
};

struct BoolAttribute {
  NR_ATTRIBUTE_OF(BoolAttribute, bool, "True or false.")
};

struct FloatAttribute {
  NR_ATTRIBUTE_OF(FloatAttribute, float, "A 32-bit float.")
};

struct DoubleAttribute {
  NR_ATTRIBUTE_OF(DoubleAttribute, double, "A 64-bit float.")
};

struct Int32Attribute {
  NR_ATTRIBUTE_OF(Int32Attribute, int32_t, "A 32-bit integer.")
};

struct Int64Attribute {
  NR_ATTRIBUTE_OF(Int64Attribute, int64_t, "A 64-bit integer.")
};

struct IndexAttribute {
  NR_ATTRIBUTE_OF(IndexAttribute, int64_t, "An integer of the index type.")
};

struct ArrayAttribute {
  NR_ATTRIBUTE_OF(ArrayAttribute, Array<Attribute>, "Attributes of any mix of kinds.")

  size_t size() const { return value.size(); }
  bool empty() const { return value.empty(); }

  // Checks the index.
  const Ref<Attribute>& at(size_t index) const { return value[index]; }
};

struct PointerAttribute {
  NR_ATTRIBUTE_OF(PointerAttribute, void*, "An address. It cannot be saved.")
};

struct TypeAttribute {
  NR_ATTRIBUTE_OF(TypeAttribute, Ref<Type>, "A type.")
};

struct IntArrayAttribute {
  NR_ATTRIBUTE_OF(IntArrayAttribute, Array<int64_t>, "Integers, such as a shape.")

  static Ref<IntArrayAttribute> coerce(const Any& value) {
    return value.is<Array<int64_t>>() ? get(value.as<Array<int64_t>>()) : nullptr;
  }
};

struct DataTypeAttribute {
  NR_ATTRIBUTE_OF(DataTypeAttribute, DataType, "An element type, or void if it is not set.")
};

struct LayoutAttribute {
  NR_ATTRIBUTE_OF(LayoutAttribute, String, "An order of axes, such as NCHW.")
};

struct TensorNameAttribute {
  NR_ATTRIBUTE_OF(TensorNameAttribute, String, "The name of a tensor that is stored elsewhere.")
};

#undef NR_ATTRIBUTE_OF

struct Complex64Attribute {
  NR_NODE(Complex64Attribute, "ops.Complex64Attribute", Attribute, "Two 32-bit floats.");
  float NR_FIELD(real, "The real part.") = required;
  float NR_FIELD(imag, "The imaginary part.") = 0.0;
};

struct Complex128Attribute {
  NR_NODE(Complex128Attribute, "ops.Complex128Attribute", Attribute, "Two 64-bit floats.");
  double NR_FIELD(real, "The real part.") = required;
  double NR_FIELD(imag, "The imaginary part.") = 0.0;
};

struct PlaceAttribute {
  NR_NODE(PlaceAttribute, "ops.PlaceAttribute", Attribute, "A device, as Paddle numbers them.");
  int32_t NR_FIELD(kind, "0 is undefined, 1 the CPU, 2 a GPU and 9 a custom device.") = 0;
  int32_t NR_FIELD(id, "Which device of that kind.") = 0;
  String NR_FIELD(name, "The name of a custom device.") = "";

  static Ref<PlaceAttribute> get(int32_t kind, int32_t id = 0, String name = {}) {
    return make<PlaceAttribute>({.kind = kind, .id = id, .name = std::move(name)});
  }
};

struct DialectAttribute {
  NR_NODE(DialectAttribute, "ops.DialectAttribute", Attribute,
          "A dialect's attribute that has no node of its own.");
  String NR_FIELD(name, "Such as pd_op.scalar.", .min_size = 1) = required;
  Array<Any> NR_FIELD(parameters, "Numbers, text, types, attributes and lists of them.") = {};
};

// The value that an attribute holds, with arrays as arrays of such values. An attribute of several
// fields is returned as it is.
NR_API Any plain_value(const Ref<Attribute>& attribute);

}  // namespace noderef::ops
