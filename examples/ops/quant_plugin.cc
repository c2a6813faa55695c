// A plugin that registers an op. It links libnoderef_ir, and loads it first.
#include "noderef/ir/ops.h"
#include "noderef/plugin.h"

namespace {

using namespace noderef;

struct FakeQuantize {
  NR_NODE(FakeQuantize, "quant.fake_quantize", ops::Definition, "Rounds to a grid of integers.");
  float NR_FIELD(step, "The distance between two grid points.", .min = 0) = required;
  int32_t NR_FIELD(bits, "The width of the integers.", .choices = {4, 8, 16}) = 8;

  static constexpr ops::Signature signature{.operands = 1, .results = 1};

  void verify_op(const ops::Operation& op) const {
    if (!op.operands[0]->type.same_as(op.results[0]->type)) {
      throw Error(NR_ERROR_TYPE, "the result must have the type of the operand");
    }
  }
};

}  // namespace

NR_PLUGIN("quant") {
  check(nr_ir_load());
  ops::register_ops<FakeQuantize>();
}
