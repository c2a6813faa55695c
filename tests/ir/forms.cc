#include <algorithm>

#include "noderef/ir/attrs.h"
#include "noderef/ir/module.h"
#include "setup.h"

using namespace noderef;
using namespace noderef::ir;
using test::WithIr;
using tir::binary;

namespace {

Ref<Node> call(const char* op, const Array<Any>& args, const Any& attrs = nullptr) {
  return make("relay.Call", {{"op", make<Op>({.name = op})}, {"args", args}, {"attrs", attrs}});
}

Ref<Node> module_of(const Ref<Node>& function) {
  return make("IRModule", {{"functions", Map<Any, Any>{{"main", function}}}});
}

}  // namespace

TEST_CASE_METHOD(WithIr, "Arithmetic has only the parentheses that it needs") {
  const auto n = tir::var("n");
  CHECK(print(binary<tir::Add>(binary<tir::Mul>(n, 4), 1)) == "n * 4 + 1");
  CHECK(print(binary<tir::Mul>(binary<tir::Add>(n, 1), 4)) == "(n + 1) * 4");
  CHECK(print(binary<tir::Sub>(n, binary<tir::Sub>(n, 1))) == "n - (n - 1)");
  CHECK(print(binary<tir::FloorDiv>(binary<tir::Max>(n, 0), 2)) == "max(n, 0) // 2");
  CHECK(print(make("tir.LT", {{"a", binary<tir::Add>(n, 1)}, {"b", 8}})) == "n + 1 < 8");
  CHECK(print(binary<tir::Sub>(n, tir::var("n"))) != "n - n");
}

TEST_CASE_METHOD(WithIr, "Literals show an unusual dtype") {
  CHECK(print(IntImm::of(dtypes::uint8, 7)) == "uint8(7)");
  CHECK(print(FloatImm::of(dtypes::float32, 0.1F)) == "0.1");
  CHECK(print(FloatImm::of(dtypes::float64, 0.1)) == "float64(0.1)");
}

TEST_CASE_METHOD(WithIr, "Relay prints a call a line") {
  const auto type = make<TensorType>({.shape = {tir::var("n"), 64}});
  const auto x = make("relay.Var", {{"vid", "x"}, {"type_annotation", type}});
  const auto hidden = call("nn.dropout", {x}, make<DropoutAttrs>({.rate = 0.25}));
  const auto body = call("add", {call("nn.relu", {hidden}), hidden});
  CHECK(print(module_of(make("relay.Function", {{"params", {x}}, {"body", body}}))) ==
        R"(def @main(%x: Tensor[(n, 64), float32]) {
  %0 = nn.dropout(%x, rate=0.25)
  %1 = nn.relu(%0)
  add(%1, %0)
})");
}

TEST_CASE_METHOD(WithIr, "A long chain of lets prints a line each, on a small stack") {
  const int lets = test::bulk(50000);
  Ref<Node> chain = call("end", {});
  for (int i = 0; i < lets; ++i) {
    const auto var = make("relay.Var", {{"vid", "x"}});
    chain = make("relay.Let", {{"var", var}, {"value", call("f", {})}, {"body", chain}});
  }
  std::string text;
  test::on_small_stack([&] { text = print(chain); });
  CHECK(text.substr(0, 30) == "let %x = f();\nlet %x_1 = f();\n");
  CHECK(std::ranges::count(text, '\n') == lets);
}

TEST_CASE_METHOD(WithIr, "TIR prints as statements") {
  const auto i = tir::var("i");
  const auto buffer = make("tir.Buffer", {{"data", tir::var("data", dtypes::handle)},
                                          {"dtype", "int32"},
                                          {"shape", {8}},
                                          {"strides", Array<Any>()},
                                          {"elem_offset", 0},
                                          {"data_alignment", 64},
                                          {"buffer_type", 1},
                                          {"name", "A"},
                                          {"offset_factor", 1}});
  const auto store = make(
      "tir.BufferStore", {{"buffer", buffer}, {"value", binary<tir::Mul>(i, 2)}, {"indices", {i}}});
  const auto loop =
      make("tir.For", {{"loop_var", i}, {"min", 0}, {"extent", 8}, {"kind", 1}, {"body", store}});
  CHECK(print(loop) == "for i in parallel(8) {\n  A[i] = i * 2\n}");
}

TEST_CASE_METHOD(WithIr, "Every form copes with null in each reference that allows it") {
  for (const String& key : type_keys()) {
    if (!key.view().starts_with("tir.") && !key.view().starts_with("relax.expr.")) continue;
    const nr_type* type = find_type(key.str().c_str());
    std::vector<Keyword> fields;
    bool possible = (type->flags & NR_TYPE_ABSTRACT) == 0;
    for (const nr_field* field : std::span(type->fields, type->field_count)) {
      const nr_spec* spec = field->spec;
      if (spec->nullable || spec->kind == NR_KIND_ANY) {
        fields.emplace_back(field->name, Any());
      } else if (spec->kind == NR_KIND_I32) {
        fields.emplace_back(field->name, 99);
      } else if (spec->kind == NR_KIND_DTYPE) {
        fields.emplace_back(field->name, "int32");
      } else if (field->default_value.kind == NR_ABSENT) {
        possible = false;
      }
    }
    INFO(key.str());
    if (possible) CHECK_NOTHROW(print(make(type, fields)));
  }
}
