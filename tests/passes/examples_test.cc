// Runs the example passes as programs. Each must undo what the test has done to a module.
#include <unistd.h>

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "infos.h"
#include "noderef/ir/attrs.h"

using namespace infos;

namespace {

using Expr = Ref<RelayExpr>;

Any run_example(const std::string& program, const Any& module) {
  const std::string file =
      std::filesystem::temp_directory_path() / ("noderef-pass-" + std::to_string(getpid()));
  save(module, file);
  std::ostringstream command;
  command << std::quoted(program) << ' ' << std::quoted(file) << ' ' << std::quoted(file);
  // NOLINTNEXTLINE(bugprone-command-processor): the paths are the build's own.
  REQUIRE(std::system(command.str().c_str()) == 0);
  const Any result = load(file);
  std::filesystem::remove(file);
  return result;
}

Expr apply_op(const char* name, const Expr& input, const Optional<Attrs>& attrs = nullptr) {
  return make<relay::Call>({.op = make<Op>({.name = name}), .args = {input}, .attrs = attrs});
}

// One layer, and the named files of the corpus if there is one.
std::vector<Any> modules(std::initializer_list<const char*> names) {
  const auto x =
      make("relay.Var", {{"vid", "x"}, {"type_annotation", make<TensorType>({.shape = {1, 8}})}});
  std::vector<Any> found{make(
      "relay.Function", {{"params", {x}}, {"body", apply_op("nn.relu", downcast<RelayExpr>(x))}})};
  for (const char* name : names) {
    if (const std::string path = test::corpus_file(name); !path.empty())
      found.push_back(load(path));
  }
  return found;
}

}  // namespace

TEST_CASE_METHOD(WithIr, "the dropout remover restores a module") {
  for (const Any& module : modules({"tvm/relay_resnet18.json", "tvm/relay_resnet18_let.json"})) {
    const Any training = rewrite<relay::Call>(module, [](const Ref<relay::Call>& call) -> Expr {
      if (!equal(call->op, make<Op>({.name = "nn.relu"}))) return call;
      return make<relay::TupleGetItem>(
          {.tuple_value = apply_op("nn.dropout", call, make<DropoutAttrs>()), .index = 0});
    });
    REQUIRE_FALSE(equal(training, module));
    CHECK(equal(run_example(REMOVE_DROPOUT, training), module, NR_SAME_SHARING));
  }
}

TEST_CASE_METHOD(WithIr, "the constant folder restores a module") {
  for (const Any& module : modules({"tvm/relay_resnet18.json", "tvm/relax_mlp_legalized.json"})) {
    const Any spelled_out = rewrite<IntImm>(module, [](const Ref<IntImm>& number) -> Dim {
      // Smaller numbers are also flags, in fields that must hold a literal.
      if (number->value < 8) return number;
      return sub(add(mul(IntImm::of(number->super.dtype, number->value / 2), 2), 5),
                 5 - static_cast<int>(number->value % 2));
    });
    REQUIRE_FALSE(equal(spelled_out, module));
    CHECK(equal(run_example(FOLD_CONSTANTS, spelled_out), module));
  }
  const Array<PrimExpr> too_large{mul(1 << 20, 1 << 20), add(literal(INT64_MAX), 1)};
  CHECK(equal(run_example(FOLD_CONSTANTS, too_large), too_large));
}
