// The analyses of struct info, on cases that TVM's recorded answers lack.
#include <random>

#include "infos.h"

using namespace infos;
using enum BaseCheck;

namespace {

bool proven(const Dim& left, const Dim& right) {
  return base_check(prim(left), prim(right)) == kPass;
}

int64_t evaluate(const Dim& expr, const Map<tir::Var, int64_t>& values) {
  if (expr.is<IntImm>()) return get(expr, "value").as<int64_t>();
  if (expr.is<tir::Var>()) return values.at(expr);
  const int64_t a = evaluate(get(expr, "a").as<PrimExpr>(), values);
  const int64_t b = evaluate(get(expr, "b").as<PrimExpr>(), values);
  const auto floor_quotient = [&] {
    return static_cast<int64_t>(std::floor(static_cast<double>(a) / static_cast<double>(b)));
  };
  return match<int64_t>(
      expr, [&](const tir::Add&) { return a + b; }, [&](const tir::Sub&) { return a - b; },
      [&](const tir::Mul&) { return a * b; }, [&](const tir::Div&) { return a / b; },
      [&](const tir::Mod&) { return a % b; },
      [&](const tir::FloorDiv&) { return floor_quotient(); },
      [&](const tir::FloorMod&) { return a - b * floor_quotient(); },
      [&](const tir::Min&) { return std::min(a, b); },
      [&](const tir::Max&) { return std::max(a, b); });
}

Dim random_dim(std::mt19937& random, const std::vector<Dim>& vars, int depth) {
  const auto pick = [&](size_t count) { return static_cast<int64_t>(random() % count); };
  if (depth == 0) return pick(2) == 0 ? vars[pick(vars.size())] : literal(pick(9) - 4);
  const char* keys[] = {"tir.Add", "tir.Sub", "tir.Mul",      "tir.Min",     "tir.Max",
                        "tir.Div", "tir.Mod", "tir.FloorDiv", "tir.FloorMod"};
  const int64_t kind = pick(2) == 0 ? pick(3) : pick(9);
  const int64_t divisors[] = {-3, -1, 1, 2, 4};
  const Dim a = random_dim(random, vars, depth - 1);
  const Dim b = kind >= 5 ? literal(divisors[pick(5)]) : random_dim(random, vars, depth - 1);
  return downcast<PrimExpr>(make(keys[kind], {{"dtype", dtypes::int64}, {"a", a}, {"b", b}}));
}

template <class Grow>
Info nested(Info info, int levels, Grow grow) {
  for (int i = 0; i < levels; ++i) info = grow(info);
  return info;
}

}  // namespace

TEST_CASE_METHOD(WithIr, "dimensions are proven equal as polynomials") {
  CHECK(proven(add(n, n), mul(2, n)));
  CHECK(proven(mul(add(n, m), sub(n, m)), sub(mul(n, n), mul(m, m))));
  CHECK(proven(tir::binary<tir::FloorDiv>(add(mul(n, 4), 8), 4), add(n, 2)));
  CHECK(proven(tir::binary<tir::FloorDiv>(add(n, 1), m), tir::binary<tir::FloorDiv>(add(1, n), m)));
  CHECK(proven(tir::binary<tir::Max>(n, m), tir::binary<tir::Max>(m, n)));
  CHECK_FALSE(proven(mul(tir::binary<tir::FloorDiv>(n, 2), 2), n));
  CHECK_FALSE(proven(tir::binary<tir::FloorDiv>(literal(1), 0), literal(0)));
  CHECK_FALSE(proven(n, tir::var("n", dtypes::int64)));

  const Dim huge = literal(int64_t{1} << 62);
  CHECK_FALSE(proven(mul(mul(n, huge), 4), literal(0)));
  CHECK_FALSE(proven(tir::binary<tir::FloorDiv>(literal(INT64_MIN), -1), literal(INT64_MIN)));
  const Dim x = tir::var("x", dtypes::float32);
  CHECK_FALSE(proven(sub(add(x, 1.0), x), 1.0));
}

TEST_CASE_METHOD(WithIr, "simplifying keeps the value of random dimensions") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (int i = 0; i < 500; ++i) {
    const Dim before = add(random_dim(random, {n, m, k}, 3), k);
    const Info erased = erase_to_well_defined(prim(before), {{n, n}, {m, m}, {k, 3}});
    const Dim after = get(erased, "value").as<PrimExpr>();
    INFO(print(before) + " became " + print(after));
    for (const int64_t value : {-7, 0, 5}) {
      const Map<tir::Var, int64_t> values{{n, value}, {m, 2 - value}, {k, 3}};
      REQUIRE(evaluate(before, values) == evaluate(after, values));
    }
  }
}

TEST_CASE_METHOD(WithIr, "the base check covers devices, meshes, shape variables and functions") {
  const auto on = [&](const char* kind) {
    const Any target = kind != nullptr ? Any(make("Target", {{"kind", kind}})) : Any();
    return replace(tensor({n}), {{"vdevice", call("ir.VDevice", target)}});
  };
  CHECK(base_check(on("llvm"), on("llvm")) == kPass);
  CHECK(base_check(on("llvm"), on("cuda")) == kDisjoint);
  CHECK(base_check(on("llvm"), on(nullptr)) == kTooVague);
  CHECK(base_check(on(nullptr), tensor({n})) == kTooVague);
  CHECK(equal(least_common_ancestor(on("llvm"), on("cuda")), tensor({n})));

  CHECK(base_check(on_mesh(tensor({n}), "S[0] R"), on_mesh(tensor({m}), "S[0] R")) == kUnproven);
  CHECK(base_check(on_mesh(tensor({n}), "S[0] R"), on_mesh(tensor({n}), "R R")) == kTooVague);

  const auto s = shape_var("s", 1);
  CHECK(base_check(tensor_of_shape(s), tensor_of_shape(s)) == kPass);
  CHECK(base_check(tensor_of_shape(s), tensor_of_shape(shape_var("s", 1))) == kUnproven);

  const Info identity = function({tensor({n})}, tensor({n}));
  CHECK(base_check(identity, function({tensor({m})}, tensor({m}))) == kPass);
  CHECK(base_check(identity, function({tensor({m})}, tensor({k}))) == kUnproven);
  CHECK(base_check(identity, function({object()}, tensor({n}))) == kUnproven);
  CHECK(base_check(identity, function({tensor({n})}, tensor({n}), false)) == kDisjoint);
  CHECK(call("relax.StructInfoIsBaseOf", object(), identity).as<bool>());
}

TEST_CASE_METHOD(WithIr, "the common ancestor is right where TVM's is not") {
  // TVM 0.16 keeps the left value.
  CHECK(print(least_common_ancestor(prim(n), prim(m))) == "Prim(int64)");
  // TVM has no case for a DTensor.
  const Info spread = on_mesh(tensor({n, 2}), "S[1] R");
  CHECK(equal(least_common_ancestor(spread, on_mesh(tensor({m, 2}), "S[1] R")),
              on_mesh(make<TensorStructInfo>({.ndim = 2, .dtype = dtypes::float32}), "S[1] R")));
  CHECK(equal(least_common_ancestor(spread, on_mesh(tensor({n, 2}), "R R")), object()));
  CHECK(equal(least_common_ancestor(spread, on_mesh(tensor({n, 2, 2}), "S[1] R")), object()));
  // TVM keeps the left function's purity when nothing else changes.
  CHECK(equal(least_common_ancestor(function({}, object()), function({}, object(), false)),
              function({}, object(), false)));

  const Info left = tuple({tensor({add(n, n)})});
  CHECK(least_common_ancestor(left, tuple({tensor({mul(n, 2)})})).same_as(left));
}

TEST_CASE_METHOD(WithIr, "erasing replaces what is in scope and drops the rest") {
  const Info info = tuple({tensor({mul(add(n, 1), m)}), prim(k), on_mesh(tensor({m}), "S[0] R")});
  CHECK(erase_to_well_defined(info, {{n, n}, {m, m}, {k, k}}).same_as(info));
  CHECK(equal(erase_to_well_defined(info, {{n, m}, {m, 6}}),
              tuple({tensor({add(mul(m, 6), 6)}), make<PrimStructInfo>({.dtype = dtypes::int64}),
                     on_mesh(tensor({6}), "S[0] R")})));
  CHECK_ERROR("'k' is int64", erase_to_well_defined(info, {{k, tir::var("i")}}));

  const auto s = shape_var("s", 2);
  CHECK(print(erase_to_well_defined(tensor_of_shape(s))) == "Tensor(ndim=2, float32)");
  CHECK(equal(erase_to_well_defined(tensor_of_shape(s), {}, {{s, ShapeExpr::of({n, 3})}}),
              tensor({n, 3})));
  CHECK_ERROR("a shape must be",
              erase_to_well_defined(tensor_of_shape(s), {}, {{s, make<Op>({.name = "add"})}}));
}

TEST_CASE_METHOD(WithIr, "a call's result follows from its arguments") {
  const auto flatten = function({tensor({n, m})}, tensor({mul(n, m)}));
  CHECK(print(derive_call_result(flatten, {tensor({m, 4})})) == "Tensor((m * 4,), float32)");
  CHECK(equal(derive_call_result(flatten, {(*flatten->params)[0]}), flatten->ret));
  CHECK_ERROR("takes 1 arguments, but got 0", derive_call_result(flatten, {}));
  CHECK_ERROR("argument 0: expected Tensor((n, m), float32), got Object",
              derive_call_result(flatten, {object()}));

  const auto s = shape_var("s", -1);
  CHECK(equal(
      derive_call_result(function({tensor_of_shape(s)}, tensor_of_shape(s)), {tensor({k, 2})}),
      tensor({k, 2})));

  const auto apply =
      function({function({tensor({n})}, tensor({m}))}, tuple({tensor({n}), tensor({m})}));
  CHECK(print(derive_call_result(apply, {function({tensor({3})}, tensor({5}))})) ==
        "Tuple(Tensor(ndim=1, float32), Tensor((5,), float32))");

  register_function("test.last_info", "", {},
                    [](const Array<StructInfo>& args) { return args[args.size() - 1]; });
  const Any derived =
      call("relax.FuncStructInfoOpaqueFunc", nullptr, make<EnvFunc>({.name = "test.last_info"}));
  CHECK(equal(derive_call_result(derived.as<FuncStructInfo>(), {object(), prim(n)}), prim(n)));
}

TEST_CASE_METHOD(WithIr, "variables are listed once, in order of first use") {
  const auto s = make<relax::Var>(
      {.vid = make<Id>({.name_hint = "s"}), .struct_info_ = ShapeStructInfo::of({k})});
  const Info info = tuple({tensor({add(m, 1), n}), tensor_of_shape(s), prim(n)});
  CHECK(print(tir_vars_in(info)) == "[m, n, k]");
  CHECK(print(call("relax.analysis.DefinableTIRVarsInStructInfo", info)) == "[n, k]");
}

TEST_CASE_METHOD(WithIr, "the analyses survive depth and sharing") {
  const auto run_all = [&](const Info& with_n, const Info& with_m, const Info& unknown) {
    CHECK(base_check(with_n, with_m) == kUnproven);
    CHECK(equal(least_common_ancestor(with_n, with_m), unknown));
    CHECK(equal(erase_to_well_defined(with_n), unknown));
    CHECK(tir_vars_in(with_n).size() == 1);
    const Info result = derive_call_result(function({prim(n), with_n}, with_n), {prim(m), with_m});
    CHECK(base_check(with_m, result) == kPass);
  };
  const Info unknown = make<PrimStructInfo>({.dtype = dtypes::int64});
  const auto run_on_infos = [&](int levels, auto grow) {
    run_all(nested(prim(n), levels, grow), nested(prim(m), levels, grow),
            nested(unknown, levels, grow));
  };
  const auto run_on_dims = [&](int levels, auto grow) {
    const auto deepen = [&](const Info& info) {
      return prim(grow(get(info, "value").as<PrimExpr>()));
    };
    run_all(nested(prim(n), levels, deepen), nested(prim(m), levels, deepen), unknown);
  };
  test::on_small_stack([&] {
    run_on_infos(test::bulk(20000), [](const Info& inner) { return tuple({inner}); });
    run_on_infos(100, [](const Info& inner) { return tuple({inner, inner}); });
    run_on_dims(test::bulk(20000), [](const Dim& inner) { return add(inner, 1); });
    run_on_dims(test::bulk(20000),
                [](const Dim& inner) { return tir::binary<tir::FloorDiv>(inner, 2); });
    run_on_dims(100, [](const Dim& inner) { return add(inner, inner); });
    run_on_dims(100, [](const Dim& inner) { return mul(inner, inner); });

    const auto curry = [](const Info& inner) { return function({}, inner); };
    CHECK(base_check(nested(object(), 20000, curry), nested(prim(1), 20000, curry)) == kPass);
    CHECK(base_check(nested(prim(n), 64, curry), nested(prim(m), 64, curry)) == kUnproven);
    CHECK_ERROR("more than 64 deep",
                base_check(nested(prim(n), 20000, curry), nested(prim(m), 20000, curry)));
  });
}
