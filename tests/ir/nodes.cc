#include "noderef/ir/attrs.h"
#include "noderef/ir/module.h"
#include "setup.h"

using namespace noderef;
using namespace noderef::ir;
using test::WithIr;

namespace {

Ref<PrimExpr> as_expr(const Any& value) { return value.as<PrimExpr>(); }

Ref<Node> subtraction(const char* first, const char* second, bool swapped) {
  const auto x = make("relay.Var", {{"vid", first}});
  const auto y = make("relay.Var", {{"vid", second}});
  const auto body = make("relay.Call", {{"op", make("Op", {{"name", "subtract"}})},
                                        {"args", {swapped ? y : x, swapped ? x : y}}});
  return make("relay.Function", {{"params", {x, y}}, {"body", body}});
}

}  // namespace

TEST_CASE_METHOD(WithIr, "Numbers become literals of the usual dtype") {
  CHECK(as_expr(INT32_MAX)->dtype == dtypes::int32);
  CHECK(as_expr(int64_t{INT32_MAX} + 1)->dtype == dtypes::int64);
  CHECK(as_expr(true)->dtype == dtypes::boolean);
  CHECK(as_expr(0.5)->dtype == dtypes::float32);
  CHECK(as_expr(1e300)->dtype == dtypes::float64);
  CHECK(as_expr(1e-300)->dtype == dtypes::float64);
  CHECK_ERROR("overflow", as_expr(UINT64_MAX));
  CHECK_ERROR("type:", as_expr("4"));
  CHECK_ERROR("type:", Any(1.5).as<IntImm>());
}

TEST_CASE_METHOD(WithIr, "A literal fits its dtype") {
  CHECK(IntImm::of(dtypes::int8, -128)->value == -128);
  CHECK(IntImm::of(dtypes::uint8, 255)->value == 255);
  CHECK(IntImm::of(dtypes::int64, INT64_MIN)->value == INT64_MIN);
  CHECK_ERROR("128 does not fit dtype int8", IntImm::of(dtypes::int8, 128));
  CHECK_ERROR("-129 does not fit", IntImm::of(dtypes::int8, -129));
  CHECK_ERROR("-1 does not fit", IntImm::of(dtypes::uint64, -1));
  CHECK_ERROR("2 does not fit", IntImm::of(dtypes::boolean, 2));
  CHECK_ERROR("not float32", IntImm::of(dtypes::float32, 1));
  CHECK_ERROR("not int32", FloatImm::of(dtypes::int32, 1));
}

TEST_CASE_METHOD(WithIr, "A literal operand takes the other operand's dtype") {
  const auto sum = tir::binary<tir::Add>(1, tir::var("n", dtypes::int64));
  CHECK(sum->super.dtype == dtypes::int64);
  CHECK(sum->a->dtype == dtypes::int64);
}

TEST_CASE_METHOD(WithIr, "Attrs have defaults, bounds and choices") {
  CHECK(equal(make<Conv2DAttrs>({.groups = 2}),
              make("relay.attrs.Conv2DAttrs", {{"strides", {1, 1}}, {"groups", 2}})));
  CHECK_ERROR("groups", make("relay.attrs.Conv2DAttrs", {{"groups", 0}}));
  CHECK_ERROR("rate", make("relay.attrs.DropoutAttrs", {{"rate", 1.5}}));
  CHECK_ERROR("alpha", make("relay.attrs.LeakyReluAttrs", {{"alpha", -0.1}}));
  CHECK_ERROR("pool_size", make("relay.attrs.MaxPool2DAttrs"));
  CHECK_ERROR("pad_mode",
              make("relay.attrs.PadAttrs", {{"pad_width", Array<Any>()}, {"pad_mode", "wrap"}}));
}

TEST_CASE_METHOD(WithIr, "Functions are equal up to renaming, and globals by name") {
  CHECK(equal(subtraction("x", "y", false), subtraction("a", "b", false)));
  CHECK_FALSE(equal(subtraction("x", "y", false), subtraction("x", "y", true)));
  const auto module = [](const char* name) {
    return make("IRModule", {{"functions", Map<Any, Any>{{name, subtraction("x", "y", false)}}}});
  };
  CHECK(equal(module("main"), module("main")));
  CHECK_FALSE(equal(module("main"), module("other")));
}

TEST_CASE_METHOD(WithIr, "A generic data type and a match on it bind their variables") {
  const auto module = [](const char* type_name, const char* item_name) {
    const auto box = make<GlobalTypeVar>({.name_hint = "Box"});
    const auto a = make<TypeVar>({.name_hint = type_name});
    const auto wrap =
        make("relay.Constructor", {{"name_hint", "Wrap"}, {"inputs", {a}}, {"tag", 0}});
    const auto data =
        make("relay.TypeData", {{"header", box}, {"type_vars", {a}}, {"constructors", {wrap}}});
    const auto x = make("relay.Var", {{"vid", "x"}});
    const auto item = make("relay.Var", {{"vid", item_name}});
    const auto pattern =
        make("relay.PatternConstructor",
             {{"constructor", wrap}, {"patterns", {make("relay.PatternVar", {{"var", item}})}}});
    const auto clause = make("relay.Clause", {{"lhs", pattern}, {"rhs", item}});
    const auto body = make("relay.Match", {{"data", x}, {"clauses", {clause}}, {"complete", true}});
    const auto unwrap = make("relay.Function", {{"params", {x}}, {"body", body}});
    return make("IRModule", {{"functions", Map<Any, Any>{{"unwrap", unwrap}}},
                             {"type_definitions", Map<Any, Any>{{box, data}}}});
  };
  CHECK(equal(module("a", "y"), module("b", "z")));
  CHECK_NOTHROW(check(nr_check_scopes(Any(module("a", "y")).raw())));
}

TEST_CASE_METHOD(WithIr, "Every type of the table registers, and names only types that exist") {
  size_t relay_attrs = 0;
  for (const String& key : type_keys()) {
    INFO(key.str());
    const nr_type* type = find_type(key.str().c_str());
    relay_attrs += key.view().starts_with("relay.attrs.") ? 1 : 0;
    for (size_t i = 0; i < type->field_count; ++i) {
      for (const nr_spec* spec = type->fields[i]->spec; spec != nullptr; spec = spec->item) {
        if (spec->kind == NR_KIND_OBJECT) CHECK_NOTHROW(find_type(spec->key));
      }
    }
  }
  CHECK(relay_attrs > 150);
}

TEST_CASE_METHOD(WithIr, "The table's types have TVM's defaults") {
  const auto attrs = make("relay.attrs.MultiBoxPriorAttrs");
  CHECK(equal(get(attrs, "steps"), Array<PrimExpr>{-1.0, -1.0}));
  CHECK(get(make("relay.attrs.LRNAttrs"), "alpha").as<double>() == 0.0001);
  CHECK(get(make("relay.attrs.TakeAttrs"), "mode").as<String>() == "clip");
  CHECK(get(make("relay.attrs.TakeAttrs"), "axis").is_none());
  CHECK_ERROR("a_min", make("relay.attrs.ClipAttrs", {{"a_max", 6.0}}));
}

TEST_CASE_METHOD(WithIr, "Arithmetic on wider operands does not pass for int32") {
  const auto n = tir::var("n", dtypes::int64);
  CHECK_ERROR("tir.Add: an operand is int64, but dtype is int32",
              make("tir.Add", {{"a", n}, {"b", 1}}));
  CHECK_ERROR("an operand is float32", make("tir.Mul", {{"a", 2}, {"b", 1.5}}));
  CHECK(as_expr(make("tir.Add", {{"a", n}, {"b", 1}, {"dtype", "int64"}}))->dtype == dtypes::int64);
  CHECK(as_expr(make("tir.Add", {{"a", tir::var("i")}, {"b", 1}}))->dtype == dtypes::int32);
}
