// What is known of a Relax value before it is computed.
#pragma once

#include "noderef/ir/device.h"
#include "noderef/ir/relax.h"

namespace noderef::ir::relax {

inline constexpr int32_t kUnknownRank = -1;

inline void check_rank(int32_t ndim, int64_t rank_of_shape) {
  if (ndim == rank_of_shape) return;
  throw Error(NR_ERROR_VALUE,
              "ndim is " + std::to_string(ndim) + ", but that of the shape is " +
                  std::to_string(rank_of_shape) +
                  ". Give that, or call the global constructor, which works it out");
}

struct ObjectStructInfo {
  NR_NODE(ObjectStructInfo, "relax.ObjectStructInfo", StructInfo, "Any value.");
  NR_IR_SPAN;

  void print(Form form) const { form.style(NR_FORM_REPEATABLE).text("Object"); }
};

struct PrimStructInfo {
  NR_NODE(PrimStructInfo, "relax.PrimStructInfo", StructInfo, "A scalar.");
  Optional<PrimExpr> NR_FIELD(value, "Its value, if that is known.") = nullptr;
  DataType NR_FIELD(dtype, "Its type.") = required;
  NR_IR_SPAN;

  void verify() const {
    if (!value || value->dtype == dtype) return;
    throw Error(NR_ERROR_VALUE,
                "dtype is " + dtype.str() + ", but that of the value is " + value->dtype.str());
  }
  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE).text("Prim(");
    if (value) form.value(value).text(", ");
    form.text(dtype.str() + ")");
  }
};

struct ShapeStructInfo {
  NR_NODE(ShapeStructInfo, "relax.ShapeStructInfo", StructInfo, "A shape.");
  Optional<Array<PrimExpr>> NR_FIELD(values, "Its dimensions, if they are known.") = nullptr;
  int32_t NR_FIELD(ndim, "How many there are, or -1 if that is unknown.", .min = -1) = kUnknownRank;
  NR_IR_SPAN;

  static Ref<ShapeStructInfo> of(const Array<PrimExpr>& dimensions, Optional<Span> span = nullptr) {
    return make<ShapeStructInfo>({.values = widen_dimensions(dimensions),
                                  .ndim = static_cast<int32_t>(dimensions.size()),
                                  .span = std::move(span)});
  }

  void verify() const {
    if (!values) return;
    check_dimensions(*values);
    check_rank(ndim, static_cast<int64_t>(values->size()));
  }
  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE).text("Shape(");
    if (values) {
      print_dimensions(form, *values);
    } else if (ndim != kUnknownRank) {
      form.text("ndim=").value(ndim);
    }
    form.text(")");
  }
};

// How many dimensions a tensor of that shape has. Throws if the expression is no shape.
inline int32_t rank_of(const Ref<RelayExpr>& shape) {
  if (const auto* literal = shape.get_if<ShapeExpr>())
    return static_cast<int32_t>(literal->values.size());
  const Var* var = shape.get_if<Var>();
  if (var != nullptr && var->struct_info_) {
    if (const auto* info = (*var->struct_info_).get_if<ShapeStructInfo>()) return info->ndim;
  }
  throw Error(NR_ERROR_VALUE,
              "a shape must be a ShapeExpr, or a Relax variable that has a ShapeStructInfo, not " +
                  print_brief(shape));
}

struct TensorStructInfo {
  NR_NODE(TensorStructInfo, "relax.TensorStructInfo", StructInfo, "A tensor.");
  Optional<RelayExpr> NR_FIELD(shape, "A ShapeExpr or a shape variable, if it is known.") = nullptr;
  int32_t NR_FIELD(ndim, "Its rank, or -1 if that is unknown.", .min = -1) = kUnknownRank;
  Optional<VDevice> NR_FIELD(vdevice, "Where it lives, if that is known.") = nullptr;
  DataType NR_FIELD(dtype, "Its element type, or void if that is unknown.") = {};
  NR_IR_SPAN;

  static Ref<TensorStructInfo> of(const Array<PrimExpr>& dimensions, DataType dtype) {
    return make<TensorStructInfo>({.shape = ShapeExpr::of(dimensions),
                                   .ndim = static_cast<int32_t>(dimensions.size()),
                                   .dtype = dtype});
  }

  // Null unless the shape is given dimension by dimension.
  const Array<PrimExpr>* dimensions() const {
    const ShapeExpr* literal = shape ? (*shape).get_if<ShapeExpr>() : nullptr;
    return literal != nullptr ? &literal->values : nullptr;
  }

  void verify() const {
    if (shape) check_rank(ndim, rank_of(*shape));
  }
  void print(Form form) const {
    const char* separator = "";
    const auto next = [&] { return form.text(std::exchange(separator, ", ")); };
    form.style(NR_FORM_REPEATABLE).text("Tensor(");
    if (dimensions() != nullptr) {
      print_dimensions(next(), *dimensions());
    } else if (shape) {
      next().value(shape);
    } else if (ndim != kUnknownRank) {
      next().text("ndim=").value(ndim);
    }
    if (!dtype.is_void()) next().text(dtype.str());
    if (vdevice) next().value(vdevice);
    form.text(")");
  }
};

struct DTensorStructInfo {
  NR_NODE(DTensorStructInfo, "relax.DTensorStructInfo", StructInfo,
          "A tensor that is spread over devices.");
  Ref<TensorStructInfo> NR_FIELD(tensor_sinfo, "The whole tensor.") = required;
  Ref<DeviceMesh> NR_FIELD(device_mesh, "The devices.") = required;
  Ref<Placement> NR_FIELD(placement, "How it lies on them.") = required;
  NR_IR_SPAN;

  // The first spec that shards an axis which a tensor of that rank may not have, or null.
  const PlacementSpec* shard_beyond(int32_t ndim) const {
    for (const Ref<PlacementSpec>& spec : placement->dim_specs) {
      if (spec->kind == PlacementSpec::kSharded && spec->axis >= ndim) return spec.get();
    }
    return nullptr;
  }

  void verify() const {
    if (device_mesh->shape.size() != placement->dim_specs.size()) {
      throw Error(NR_ERROR_VALUE, "the mesh has " + std::to_string(device_mesh->shape.size()) +
                                      " axes, but the placement is for " +
                                      std::to_string(placement->dim_specs.size()));
    }
    if (const PlacementSpec* spec = shard_beyond(tensor_sinfo->ndim)) {
      throw Error(NR_ERROR_VALUE, "axis " + std::to_string(spec->axis) +
                                      " is sharded, but the tensor's ndim is " +
                                      std::to_string(tensor_sinfo->ndim));
    }
  }
  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE)
        .text("DTensor(")
        .value(tensor_sinfo)
        .text(", ")
        .value(device_mesh)
        .text(", ")
        .value(placement)
        .text(")");
  }
};

struct TupleStructInfo {
  NR_NODE(TupleStructInfo, "relax.TupleStructInfo", StructInfo, "A tuple.");
  Array<StructInfo> NR_FIELD(fields, "What is known of each item.") = required;
  NR_IR_SPAN;

  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE).text("Tuple(").list(fields).text(")");
  }
};

struct FuncStructInfo {
  NR_NODE(FuncStructInfo, "relax.FuncStructInfo", StructInfo, "A function.");
  Optional<Array<StructInfo>> NR_FIELD(params, "Its parameters, or none if it is opaque.",
                                       .binds = true) = nullptr;
  Ref<StructInfo> NR_FIELD(ret, "Its result.") = required;
  bool NR_FIELD(purity, "Whether it has no side effects.") = true;
  Optional<EnvFunc> NR_FIELD(derive_func,
                             "Computes an opaque function's result from its arguments.") = nullptr;
  NR_IR_SPAN;

  void verify() const {
    if (!derive_func || (!params && ret.is<ObjectStructInfo>())) return;
    throw Error(NR_ERROR_VALUE,
                "a function with a derive_func has no params, and its ret is Object");
  }
  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE).text("Callable(");
    if (params) {
      form.text("(").list(*params).text(params->size() == 1 ? ",), " : "), ");
    } else {
      form.text("..., ");
    }
    if (derive_func) {
      form.text("derive_func=").value(derive_func->name);
    } else {
      form.value(ret);
    }
    form.text(purity ? ")" : ", impure)");
  }
};

}  // namespace noderef::ir::relax
