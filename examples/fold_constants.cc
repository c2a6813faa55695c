// Folds the integer arithmetic in a module's shapes, attributes and loops: fold_constants IN OUT
#include <iostream>

#include "noderef/ir/expr.h"
#include "noderef/ir/load.h"
#include "noderef/noderef.h"

using namespace noderef;
using namespace noderef::ir;

// The operands are folded already. A result that its dtype cannot hold is left to run time.
Ref<PrimExpr> fold(const Ref<PrimExpr>& expr) {
  const auto apply = [&](const auto& node, auto operation) -> Ref<PrimExpr> {
    const IntImm* a = node.a.template get_if<IntImm>();
    const IntImm* b = node.b.template get_if<IntImm>();
    if (a == nullptr || b == nullptr) return expr;
    const __int128_t exact = operation(__int128_t{a->value}, b->value);
    const auto value = static_cast<int64_t>(exact);
    if (value != exact || !IntImm::fits(expr->dtype, value)) return expr;
    return IntImm::of(expr->dtype, value);
  };
  return match(
      expr, [&](const tir::Add& node) { return apply(node, std::plus()); },
      [&](const tir::Sub& node) { return apply(node, std::minus()); },
      [&](const tir::Mul& node) { return apply(node, std::multiplies()); }, [&] { return expr; });
}

int main(int argc, char** argv) try {
  if (argc != 3) throw Error(NR_ERROR_VALUE, "usage: fold_constants IN OUT");
  check(nr_ir_load());
  save(rewrite<PrimExpr>(load(argv[1]), fold), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
