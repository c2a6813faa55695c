#include "noderef/ir/module.h"
#include "noderef/ir/target.h"
#include "src/register.h"

namespace noderef::ir {

void register_nodes() {
  register_types<SourceName, Span, Source, SourceMap, TargetKind, Target>();
  register_types<BaseExpr, RelayExpr, BaseFunc, Type, Attrs, StructInfo, GlobalInfo, AffineType,
                 DictAttrs, Op, EnvFunc>();
  register_types<PrimExpr, IntImm, FloatImm, Range, tir::Var, tir::SizeVar, tir::Cast, tir::Add,
                 tir::Sub, tir::Mul, tir::Div, tir::Mod, tir::FloorDiv, tir::FloorMod, tir::Min,
                 tir::Max>();
  register_types<PrimType, TupleType, TypeVar, GlobalTypeVar, TypeConstraint, FuncType,
                 BaseTensorType, TensorType>();
  register_types<relay::Id, relay::Var, relay::Constant, relay::Call, relay::Tuple,
                 relay::TupleGetItem, relay::Let, relay::If, relay::Function, GlobalVar,
                 IRModule>();
}

}  // namespace noderef::ir
