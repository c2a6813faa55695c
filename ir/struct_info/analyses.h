// The analyses behind the registered functions. None recurses, and shared infos are handled once.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "noderef/ir/struct_info_analysis.h"

namespace noderef::ir::relax::analyses {

// What the variables in scope stand for, by identity.
struct Bindings {
  std::unordered_map<const tir::Var*, Ref<PrimExpr>> scalars;
  std::unordered_map<const Id*, Ref<RelayExpr>> shapes;
};

// The old array itself if it has these very items, so that `replace` sees no change.
template <class T>
Array<T> reuse(const Array<T>& old, const std::vector<Ref<T>>& items) {
  return std::ranges::equal(old, items, &Object::same_as) ? old : Array<T>(items);
}

BaseCheck check_base(const StructInfo& base, const StructInfo& derived);

// Throws unless each argument can be what its parameter asks for.
Bindings match_arguments(const Array<StructInfo>& params, const Array<StructInfo>& args);

Ref<StructInfo> common_ancestor(const StructInfo& left, const StructInfo& right);

Ref<StructInfo> erase(const StructInfo& info, const Bindings& bindings);

}  // namespace noderef::ir::relax::analyses
