// Takes dropout out of a Relay module, for inference: remove_dropout IN OUT
#include <iostream>

#include "noderef/ir/load.h"
#include "noderef/ir/relay.h"
#include "noderef/noderef.h"

using namespace noderef;
using namespace noderef::ir;

// Dropout gives (output, mask). Without it the output is the input, and the mask is all ones.
Ref<RelayExpr> simplify(const Ref<RelayExpr>& expr) {
  return match<Ref<RelayExpr>>(
      expr,
      [&](const relay::Call& call) -> Ref<RelayExpr> {
        if (!call.op.same_as(make<Op>({.name = "nn.dropout"}))) return expr;
        const Ref<Op> ones_like = make<Op>({.name = "ones_like"});
        const auto mask = make<relay::Call>({.op = ones_like, .args = call.args});
        return make<relay::Tuple>({.fields = {call.args[0], mask}});
      },
      [&](const relay::TupleGetItem& item) {
        const auto* tuple = item.tuple_value.get_if<relay::Tuple>();
        return tuple != nullptr ? tuple->fields[item.index] : expr;
      },
      [&] { return expr; });
}

int main(int argc, char** argv) try {
  if (argc != 3) throw Error(NR_ERROR_VALUE, "usage: remove_dropout IN OUT");
  check(nr_ir_load());
  save(rewrite<RelayExpr>(load(argv[1]), simplify), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
