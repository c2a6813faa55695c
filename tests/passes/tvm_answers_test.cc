// The analyses against the answers that TVM 0.19 gave. None of these cases meets one of TVM's
// faults, so all must agree; analyses_test.cc has the cases where noderef differs.
#include <fstream>
#include <nlohmann/json.hpp>

#include "infos.h"

using namespace infos;

namespace {

// Replaces each dimension by its value at one point, which tells these small polynomials apart
// without trusting the arithmetic under test.
Any at_a_point(const Info& info) {
  const Map<String, int64_t> point{{"n", 1009}, {"m", 100003}, {"k", 37}};
  return rewrite<PrimExpr>(info, [&](const Dim& dim) {
    const auto operand = [&](const char* name) { return get(dim, name).as<IntImm>()->value; };
    return literal(match<int64_t>(
        dim, [](const IntImm& number) { return number.value; },
        [&](const tir::Var& var) { return point.at(var.name); },
        [&](const tir::Add&) { return operand("a") + operand("b"); },
        [&](const tir::Mul&) { return operand("a") * operand("b"); }));
  });
}

}  // namespace

TEST_CASE_METHOD(WithIr, "the analyses give TVM's answers") {
  const std::string stem = test::corpus_file("tvm/struct_info_cases");
  if (stem.empty()) return;
  const auto cases = load(stem + ".json").as<Map<String, Any>>();
  const auto answers = nlohmann::json::parse(std::ifstream(stem + ".answers"));
  const auto vars = cases.at("vars").as<Array<tir::Var>>();
  const auto all = cases.at("infos").as<Array<StructInfo>>();
  const auto results = cases.at("results").as<Array<StructInfo>>();
  const auto functions = cases.at("functions").as<Array<FuncStructInfo>>();
  const auto check_result = [&](const Info& ours, size_t index) {
    INFO(print(ours) + " against " + print(results[index]));
    CHECK(equal(at_a_point(ours), at_a_point(results[index])));
  };

  REQUIRE(all.size() == 60);
  for (size_t i = 0; i < all.size(); ++i) {
    for (size_t j = 0; j < all.size(); ++j) {
      CAPTURE(i, j);
      CHECK(static_cast<int>(base_check(all[i], all[j])) == answers["base_check"][i][j].get<int>());
      check_result(least_common_ancestor(all[i], all[j]), answers["lca"][i][j]);
    }
    CAPTURE(i);
    check_result(erase_to_well_defined(all[i], {{vars[0], vars[0]}, {vars[1], 6}}),
                 answers["erased"][i]);
    std::vector<std::string> names;
    for (const auto& var : tir_vars_in(all[i])) names.push_back(var->name.str());
    CHECK(names == answers["tir_vars"][i].get<std::vector<std::string>>());
  }

  for (const auto& answer : answers["calls"]) {
    INFO(answer.dump());
    std::vector<Info> args;
    for (const size_t index : answer["args"]) args.push_back(all[index]);
    const auto& callee = functions[answer["function"].get<size_t>()];
    if (answer["result"].is_null()) {
      CHECK_ERROR("argument", derive_call_result(callee, args));
    } else {
      check_result(derive_call_result(callee, args), answer["result"]);
    }
  }
}
