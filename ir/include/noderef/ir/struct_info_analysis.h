// The analyses of struct info. These call the functions that the plugin registers.
#pragma once

#include "noderef/ir/struct_info.h"

namespace noderef::ir::relax {

// How far a value that has one info can be trusted to have another. The lowest of the parts counts.
enum class BaseCheck : int32_t {
  kDisjoint = 0,  // No value has both.
  kTooVague = 1,  // The kind, dtype, rank or device would need a check at run time.
  kUnproven = 2,  // Only dimensions or values would.
  kPass = 3,
};

inline BaseCheck base_check(const Ref<StructInfo>& base, const Ref<StructInfo>& derived) {
  const Any result = Function::find("relax.analysis.StructInfoBaseCheck")(base, derived);
  return static_cast<BaseCheck>(result.as<int32_t>());
}

inline Ref<StructInfo> least_common_ancestor(const Ref<StructInfo>& lhs,
                                             const Ref<StructInfo>& rhs) {
  return Function::find("relax.analysis.StructInfoLCA")(lhs, rhs).as<StructInfo>();
}

inline Ref<StructInfo> erase_to_well_defined(const Ref<StructInfo>& info,
                                             const Map<tir::Var, PrimExpr>& shape_vars = {},
                                             const Map<Var, RelayExpr>& vars = {}) {
  return Function::find("relax.analysis.EraseToWellDefined")(info, shape_vars, vars)
      .as<StructInfo>();
}

inline Array<tir::Var> tir_vars_in(const Ref<StructInfo>& info) {
  return Function::find("relax.analysis.TIRVarsInStructInfo")(info).as<Array<tir::Var>>();
}

inline Ref<StructInfo> derive_call_result(const Ref<FuncStructInfo>& function,
                                          const Array<StructInfo>& args) {
  return Function::find("relax.analysis.DeriveCallRetStructInfo")(function, args).as<StructInfo>();
}

}  // namespace noderef::ir::relax
