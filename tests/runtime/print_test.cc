#include <cmath>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

struct Name {
  NR_NODE(Name, "form.Name", Expr, "", .variable = true);
  String NR_FIELD(name, "") = required;
  void print(Form form) const { form.style(NR_FORM_REPEATABLE).name(*this, "%", name); }
};

struct Minus {
  NR_NODE(Minus, "form.Minus", Expr, "");
  Ref<Expr> NR_FIELD(a, "") = required;
  Ref<Expr> NR_FIELD(b, "") = required;
  void print(Form form) const { form.style(0, 10).value(a, 10).text(" - ").value(b, 11); }
};

struct Call {
  NR_NODE(Call, "form.Call", Expr, "");
  Array<Expr> NR_FIELD(args, "") = required;
  Ref<Conv> NR_FIELD(attrs, "") = required;
  void print(Form form) const {
    form.style(NR_FORM_STATEMENT).text("conv(").list(args).fields(attrs, ", ").text(")");
  }
};

struct Fn {
  NR_NODE(Fn, "form.Fn", Expr, "");
  Ref<Name> NR_FIELD(param, "", .binds = true) = required;
  Ref<Expr> NR_FIELD(body, "") = required;
  void print(Form form) const {
    if (param->name == "bad") throw Error(NR_ERROR_VALUE, "cannot");
    form.style(NR_FORM_STATEMENT).text("fn (").value(param).text(") {").line_break(1);
    form.value_in_place(body).line_break(-1).text("}");
  }
};

struct Square {
  NR_NODE(Square, "form.Square", Expr, "");
  Ref<Expr> NR_FIELD(a, "") = required;
  void print(Form form) const { form.value(a).text(" * ").value(a); }
};

Ref<Name> name(const char* text) { return make<Name>({.name = text}); }
Ref<Expr> minus(const Ref<Expr>& a, const Ref<Expr>& b) { return make<Minus>({.a = a, .b = b}); }
Ref<Expr> conv(const Ref<Expr>& input, int groups) {
  return make<Call>({.args = {input}, .attrs = make<Conv>({.groups = groups})});
}

}  // namespace

TEST_CASE("defaults are left out") {
  CHECK(print(make<Conv>()) == "test.Conv()");
  CHECK(print(make<Conv>(
            {.padding = {1, 2}, .groups = 2, .layout = "NHWC", .rounding = Rounding::up})) ==
        R"(test.Conv(padding=[1, 2], groups=2, layout="NHWC", rounding="up"))");
  CHECK(print(make<Scalars>({.f64 = -0.0})) == "test.Scalars(f64=-0.0)");
}

TEST_CASE("values print as what they are, and text stays text") {
  CHECK(print(Array<Any>{nullptr, true, 1, 1.0, 1e100, -NAN, dtypes::int8, Device{2, 1},
                         Bytes(std::string_view("a\0\xff", 3))}) ==
        R"([none, true, 1, 1.0, 1e+100, nan, int8, cuda:1, b"a\x00\xff"])");
  CHECK(print("é\"\\\n\x1b[2J\xc2\x9b") == R"("é\"\\\n\u001b[2J\u009b")");
  CHECK(print(name("a\x1b\n")) == R"(%a\u001b\n)");
  CHECK(print(Tensor(dtypes::float32, {2}, std::vector{0.5F, 2.5F})) ==
        "tensor(float32[2], [0.5, 2.5])");
}

TEST_CASE("sharing is decided by edges, not by other references") {
  const Ref<Expr> leaf = number(100);
  const Ref<Var> x = var("x");
  CHECK(print(add(leaf, x)) == R"(test.Add(a=test.Int(value=100), b=test.Var(name="x")))");
  CHECK(print(add(add(leaf, x), add(leaf, x))) ==
        "%0 = test.Int(value=100)\n"
        "%x = test.Var(name=\"x\")\n"
        "test.Add(a=test.Add(a=%0, b=%x), b=test.Add(a=%0, b=%x))");
  const Array<int64_t> small = {1, 2};
  CHECK(print(Array<Any>{small, small}) == "[[1, 2], [1, 2]]");
  const String long_text = std::string(1000, 'x');
  CHECK(print(Array<Any>{long_text, long_text}).ends_with("x\"\n[%0, %0]"));
}

TEST_CASE("forms give precedence, statements, blocks and distinct names") {
  const Ref<Name> x = name("x");
  CHECK(print(minus(minus(x, name("x")), minus(name("x_1"), name("")))) ==
        "%x - %x_1 - (%x_1_1 - %0)");
  const Ref<Expr> first = conv(x, 2);
  const Ref<Expr> function = make<Fn>({.param = x, .body = conv(minus(conv(first, 1), first), 1)});
  CHECK(print(box(function)) ==
        "%0 = fn (%x) {\n"
        "  %1 = conv(%x, groups=2)\n"
        "  %2 = conv(%1)\n"
        "  conv(%2 - %1)\n"
        "}\n"
        "test.Box(content=%0)");
  CHECK(print(function, NR_PRINT_ONE_LINE) ==
        "fn (%x) { conv(conv(conv(%x, groups=2)) - conv(%x, groups=2)) }");
  CHECK(print(minus(x, 1), NR_PRINT_PLAIN) ==
        R"(form.Minus(a=form.Name(name="x"), b=test.Int(value=1)))");
  CHECK_ERROR("printing form.Fn: cannot", print(make<Fn>({.param = name("bad"), .body = x})));
}

TEST_CASE("long nodes move to their own lines, and limits cut whole characters") {
  Ref<Expr> chain = name("x");
  for (int i = 0; i < 100; ++i) chain = minus(name("y"), chain);
  const std::string text = print(chain);
  size_t longest = 0;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    longest = std::max(longest, end - start);
  }
  CHECK((longest > 50 && longest < 130));
  CHECK(print("ééééé", 0, 6) == "\"éé...");
  CHECK(print_brief(chain).size() == 203);
}

TEST_CASE("a child that a form lists twice is named, though it has one edge") {
  Ref<Expr> power = name("x");
  for (int i = 0; i < 3; ++i) power = make<Square>({.a = std::move(power)});
  CHECK(print(power) == "%0 = %x * %x\n%1 = %0 * %0\n%1 * %1");
}

TEST_CASE("names stay distinct whichever comes first, the stem or its suffixed look-alike") {
  CHECK(print(Array<Any>{name("x_1"), name("x"), name("x"), name("x_2"), name("0"), name("")}) ==
        "[%x_1, %x, %x_2, %x_2_1, %_0, %0]");
}

TEST_CASE("every special character is escaped at every place in a long text") {
  for (const auto& [raw, escaped] : {std::pair{"\"", "\\\""},
                                     {"\\", "\\\\"},
                                     {"\x1f", "\\u001f"},
                                     {"\x7f", "\\u007f"},
                                     {"\xc2\x80", "\\u0080"},
                                     {"é", "é"}}) {
    for (size_t at = 0; at < 20; ++at) {
      CHECK(print(std::string(20, '~').insert(at, raw)) ==
            '"' + std::string(20, '~').insert(at, escaped) + '"');
    }
  }
}
