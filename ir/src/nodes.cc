#include "noderef/ir/module.h"
#include "noderef/ir/relax.h"
#include "noderef/ir/target.h"
#include "src/forms/forms.h"
#include "src/register.h"

namespace noderef::ir {
namespace {

template <class... Types>
void declare() {
  register_types<Types...>();
  (attach_form(type_of<Types>()), ...);
}

}  // namespace

void register_nodes() {
  declare<SourceName, Span, Source, SourceMap, TargetKind, Target>();
  declare<BaseExpr, RelayExpr, BaseFunc, Type, Attrs, StructInfo, GlobalInfo, AffineType, DictAttrs,
          Op, EnvFunc>();
  declare<PrimExpr, IntImm, FloatImm, Range, tir::Var, tir::SizeVar, tir::Cast, tir::Add, tir::Sub,
          tir::Mul, tir::Div, tir::Mod, tir::FloorDiv, tir::FloorMod, tir::Min, tir::Max>();
  declare<PrimType, TupleType, TypeVar, GlobalTypeVar, TypeConstraint, FuncType, BaseTensorType,
          TensorType>();
  declare<relay::Id, relay::Var, relay::Constant, relay::Call, relay::Tuple, relay::TupleGetItem,
          relay::Let, relay::If, relay::Function, GlobalVar, IRModule>();
  declare<relax::Var>();
}

}  // namespace noderef::ir
