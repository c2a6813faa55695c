// Short ways to write struct infos in tests.
#pragma once

#include "noderef/ir/load.h"
#include "noderef/ir/struct_info_analysis.h"
#include "noderef/ir/struct_info_functor.h"
#include "support/check.h"

namespace infos {

using namespace noderef;
using namespace noderef::ir;
using namespace noderef::ir::relax;

using Info = Ref<StructInfo>;
using Dim = Ref<PrimExpr>;

// Derive a test case from it to get the plugin and three variables.
struct WithIr {
  WithIr() { check(nr_ir_load()); }

  Ref<tir::Var> n = tir::var("n", dtypes::int64);
  Ref<tir::Var> m = tir::var("m", dtypes::int64);
  Ref<tir::Var> k = tir::var("k", dtypes::int64);
};

template <class... Args>
Any call(const char* name, const Args&... args) {
  return Function::find(name)(args...);
}

inline Dim add(const Dim& a, const Dim& b) { return tir::binary<tir::Add>(a, b); }
inline Dim sub(const Dim& a, const Dim& b) { return tir::binary<tir::Sub>(a, b); }
inline Dim mul(const Dim& a, const Dim& b) { return tir::binary<tir::Mul>(a, b); }
inline Dim literal(int64_t value) { return IntImm::of(dtypes::int64, value); }

inline Info object() { return make<ObjectStructInfo>(); }
inline Info prim(const Dim& value) {
  return make<PrimStructInfo>({.value = value, .dtype = value->dtype});
}
inline Info tensor(const Array<PrimExpr>& dimensions) {
  return TensorStructInfo::of(dimensions, dtypes::float32);
}
inline Info tuple(const Array<StructInfo>& fields) {
  return make<TupleStructInfo>({.fields = fields});
}
inline Ref<FuncStructInfo> function(const Array<StructInfo>& params, const Info& ret,
                                    bool purity = true) {
  return make<FuncStructInfo>({.params = params, .ret = ret, .purity = purity});
}

inline Ref<relax::Var> shape_var(const char* name, int32_t ndim) {
  return make<relax::Var>({.vid = make<Id>({.name_hint = name}),
                           .struct_info_ = make<ShapeStructInfo>({.ndim = ndim})});
}
inline Info tensor_of_shape(const Ref<RelayExpr>& shape) {
  return call("relax.TensorStructInfo", shape, "float32").as<StructInfo>();
}

inline Info on_mesh(const Info& whole, const char* placement) {
  const Any mesh = call("relax.distributed.DeviceMesh", Array<int64_t>{2, 1}, Array<int64_t>{0, 1});
  return call("relax.distributed.DTensorStructInfo", whole, mesh,
              call("relax.distributed.PlacementFromText", placement))
      .as<StructInfo>();
}

}  // namespace infos
