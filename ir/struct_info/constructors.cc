// The types, and the global constructors that TVM has for them, with its order of arguments.
#include <fmt/format.h>

#include <charconv>

#include "noderef/ir/affine_type.h"
#include "noderef/ir/struct_info.h"
#include "register.h"

namespace noderef::ir {
namespace {

using namespace relax;

constexpr int64_t kMaxRangeOfDevices = 1 << 20;

void refuse_both(bool has_shape, int32_t ndim) {
  if (has_shape && ndim != kUnknownRank) {
    throw Error(NR_ERROR_VALUE, "ndim follows from the shape: give one of them, and leave ndim -1");
  }
}

Ref<TensorStructInfo> tensor_info(const Any& given_shape, DataType dtype, int32_t ndim,
                                  const Optional<VDevice>& vdevice, const Optional<Span>& span) {
  refuse_both(!given_shape.is_none(), ndim);
  const Optional<RelayExpr> shape = given_shape.is<Array<Any>>()
                                        ? given_shape.as<ShapeExpr>()
                                        : given_shape.as<Optional<RelayExpr>>();
  return make<TensorStructInfo>({.shape = shape,
                                 .ndim = shape ? rank_of(*shape) : ndim,
                                 .vdevice = vdevice,
                                 .dtype = dtype,
                                 .span = span});
}

Ref<DeviceMesh> device_mesh(const Array<int64_t>& shape, const Array<IntImm>& device_ids,
                            const Optional<Range>& range) {
  if (!range) return make<DeviceMesh>({.shape = shape, .device_ids = device_ids});
  const IntImm* first = range->min.get_if<IntImm>();
  const IntImm* count = range->extent.get_if<IntImm>();
  if (first == nullptr || count == nullptr) {
    throw Error(NR_ERROR_VALUE, "the min and extent of device_range must be integer literals");
  }
  DeviceMesh::check_device_count(shape, count->value);
  if (count->value > kMaxRangeOfDevices || first->value > INT32_MAX) {
    throw Error(NR_ERROR_VALUE,
                fmt::format("device_range may hold up to {} int32 ids", kMaxRangeOfDevices));
  }
  std::vector<Ref<IntImm>> ids;
  ids.reserve(count->value);
  for (int64_t i = 0; i < count->value; ++i)
    ids.push_back(IntImm::of(dtypes::int32, first->value + i));
  return make<DeviceMesh>({.shape = shape, .device_ids = std::move(ids), .device_range = range});
}

Ref<PlacementSpec> sharding(int32_t axis) {
  return make<PlacementSpec>({.axis = axis, .kind = PlacementSpec::kSharded});
}
Ref<PlacementSpec> replica() { return make<PlacementSpec>({.kind = PlacementSpec::kReplicated}); }

Ref<Placement> parse_placement(std::string_view text) {
  size_t at = 0;
  const auto accept = [&](char wanted) {
    at = std::min(text.find_first_not_of(" \t", at), text.size());
    const bool found = at < text.size() && text[at] == wanted;
    at += found ? 1 : 0;
    return found;
  };
  const auto require = [&](bool holds) {
    if (holds) return;
    throw Error(NR_ERROR_VALUE,
                fmt::format("placement {:?}, column {}: expected a list such as \"S[0], R\"", text,
                            at + 1));
  };
  std::vector<Ref<PlacementSpec>> specs;
  while (true) {
    if (accept(',')) continue;
    if (at == text.size()) return make<Placement>({.dim_specs = std::move(specs)});
    if (accept('R')) {
      specs.push_back(replica());
      continue;
    }
    require(accept('S') && accept('[') && !accept(']'));
    int32_t axis = 0;
    const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), axis);
    require(error == std::errc());
    at = end - text.data();
    require(accept(']'));
    specs.push_back(sharding(axis));
  }
}

void register_affine_constructors() {
  register_function("ir.TensorAffineType", "The quantization of one tensor.",
                    {"scale", "zero_point", "dtype", {"axis", -1}},
                    [](const Ref<RelayExpr>& scale, const Ref<RelayExpr>& zero_point,
                       DataType dtype, int32_t axis) {
                      return make<TensorAffineType>(
                          {.scale = scale, .zero_point = zero_point, .dtype = dtype, .axis = axis});
                    });
  register_function(
      "ir.TupleAffineType", "The quantization of a flat tuple.", {"types"},
      [](const Array<TensorAffineType>& types) { return make<TupleAffineType>({.types = types}); });
}

void register_info_constructors() {
  using MaybeSpan = const Optional<Span>&;
  const Param span{"span", nullptr};
  register_function("relax.ObjectStructInfo", "The info of any value.", {span},
                    [](MaybeSpan span) { return make<ObjectStructInfo>({.span = span}); });
  register_function("relax.PrimStructInfoFromDtype", "The info of any scalar of that type.",
                    {"dtype", span}, [](DataType dtype, MaybeSpan span) {
                      return make<PrimStructInfo>({.dtype = dtype, .span = span});
                    });
  register_function(
      "relax.PrimStructInfoFromValue", "The info of that scalar.", {"value", span},
      [](const Ref<PrimExpr>& value, MaybeSpan span) {
        return make<PrimStructInfo>({.value = value, .dtype = value->dtype, .span = span});
      });
  register_function("relax.ShapeStructInfo",
                    "The info of a shape, from its dimensions or their number.",
                    {{"values", nullptr}, {"ndim", kUnknownRank}, span},
                    [](const Optional<Array<PrimExpr>>& values, int32_t ndim, MaybeSpan span) {
                      refuse_both(static_cast<bool>(values), ndim);
                      return values ? ShapeStructInfo::of(*values, span)
                                    : make<ShapeStructInfo>({.ndim = ndim, .span = span});
                    });
  register_function(
      "relax.TensorStructInfo",
      "The info of a tensor, from its rank or its shape: a list, ShapeExpr or variable.",
      {{"shape", nullptr},
       {"dtype", DataType{}},
       {"ndim", kUnknownRank},
       {"vdevice", nullptr},
       span},
      tensor_info);
  register_function(
      "relax.distributed.DTensorStructInfo", "The info of a tensor on a mesh.",
      {"tensor_sinfo", "device_mesh", "placement", span},
      [](const Ref<TensorStructInfo>& tensor, const Ref<DeviceMesh>& mesh,
         const Ref<Placement>& placement, MaybeSpan span) {
        return make<DTensorStructInfo>(
            {.tensor_sinfo = tensor, .device_mesh = mesh, .placement = placement, .span = span});
      });
  register_function("relax.TupleStructInfo", "The info of a tuple.", {"fields", span},
                    [](const Array<StructInfo>& fields, MaybeSpan span) {
                      return make<TupleStructInfo>({.fields = fields, .span = span});
                    });
  register_function(
      "relax.FuncStructInfo", "The info of a function with known parameters.",
      {"params", "ret", {"purity", true}, span},
      [](const Array<StructInfo>& params, const Ref<StructInfo>& ret, bool purity, MaybeSpan span) {
        return make<FuncStructInfo>({.params = params, .ret = ret, .purity = purity, .span = span});
      });
  register_function("relax.FuncStructInfoOpaqueFunc",
                    "The info of a function with unknown parameters.",
                    {{"ret", nullptr}, {"derive_func", nullptr}, {"purity", false}, span},
                    [](const Optional<StructInfo>& ret, const Optional<EnvFunc>& derive_func,
                       bool purity, MaybeSpan span) {
                      if (ret && derive_func)
                        throw Error(NR_ERROR_VALUE, "give ret or derive_func, not both");
                      return make<FuncStructInfo>({.ret = ret.value_or(make<ObjectStructInfo>()),
                                                   .purity = purity,
                                                   .derive_func = derive_func,
                                                   .span = span});
                    });
  register_function("ir.ExprStructInfo", "What is known of an expression's value, or none.",
                    {"expr"}, [](const Ref<RelayExpr>& expr) -> Optional<StructInfo> {
                      if (const auto* shape = expr.get_if<ShapeExpr>())
                        return ShapeStructInfo::of(shape->values);
                      const nr_type* type = expr.type();
                      for (size_t i = 0; i < type->field_count; ++i) {
                        const char* name = type->fields[i]->name;
                        if (name == std::string_view("struct_info_"))
                          return get(expr, name).as<Optional<StructInfo>>();
                      }
                      return nullptr;
                    });
}

void register_device_constructors() {
  register_function(
      "ir.VDevice", "A device as the compiler knows it.",
      {{"target", nullptr}, {"vdevice_id", 0}, {"memory_scope", "global"}},
      [](const Optional<Target>& target, int32_t id, const String& scope) {
        return make<VDevice>({.target = target, .vdevice_id = id, .memory_scope = scope});
      });
  register_function(
      "relax.distributed.DeviceMesh", "A grid of devices. A range takes the place of the ids.",
      {"shape", {"device_ids", Array<IntImm>()}, {"device_range", nullptr}}, device_mesh);
  register_function("relax.distributed.Sharding", "Splits that axis of a tensor.", {"axis"},
                    sharding);
  register_function("relax.distributed.Replica", "Gives each device the whole tensor.", {},
                    replica);
  register_function(
      "relax.distributed.Placement", "How a tensor lies on each axis of a mesh.", {"dim_specs"},
      [](const Array<PlacementSpec>& specs) { return make<Placement>({.dim_specs = specs}); });
  register_function("relax.distributed.PlacementFromText", "Parses text such as \"S[0], R\".",
                    {"text"}, parse_placement);
}

}  // namespace

void register_struct_info() {
  register_types<TensorAffineType, TupleAffineType, relax::Id, LeafExpr, relax::Var, ShapeExpr,
                 VDevice, DeviceMesh, PlacementSpec, Placement, ObjectStructInfo, PrimStructInfo,
                 ShapeStructInfo, TensorStructInfo, DTensorStructInfo, TupleStructInfo,
                 FuncStructInfo>();
  register_affine_constructors();
  register_info_constructors();
  register_device_constructors();
  register_struct_info_analyses();
}

}  // namespace noderef::ir
