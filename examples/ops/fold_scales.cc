// Removes `x * 1 + 0` from a Paddle program, and then the constants that nothing uses.
//
//   fold_scales model.json folded.json
#include <iostream>

#include "noderef/file.h"
#include "noderef/ir/ops.h"

namespace {

using namespace noderef;

double number(const ops::Builder& builder, ops::OpId op, const char* name) {
  return ops::plain_value(builder.attribute(op, name)).as<double>();
}

// A scale computes x * factor + bias. Its factor is an operand, and its bias an attribute.
bool is_identity(const ops::Builder& builder, ops::OpId scale) {
  const Optional<ops::OpId> factor = builder.defining_op(*builder.operand(scale, 1));
  return factor && builder.name(*factor) == "pd_op.full" &&
         number(builder, *factor, "value") == 1 && number(builder, scale, "bias") == 0 &&
         builder.result(scale)->type.same_as(builder.operand(scale, 0)->type);
}

Ref<ops::Program> fold(const Ref<ops::Program>& program) {
  const ops::Builder builder(program);
  for (const ops::OpId scale : builder.find("pd_op.scale")) {
    if (is_identity(builder, scale)) builder.replace(scale, {*builder.operand(scale, 0)});
  }
  for (const ops::OpId constant : builder.find("pd_op.full")) {
    if (builder.use_count(builder.result(constant)) == 0) builder.erase(constant);
  }
  return builder.freeze();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw Error(NR_ERROR_VALUE, "usage: fold_scales IN OUT");
  check(nr_ir_load());
  save(fold(load(argv[1]).as<ops::Program>()), argv[2], "paddle");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
