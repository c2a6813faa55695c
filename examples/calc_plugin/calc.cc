// A small dialect as a C++ plugin:
//
//   noderef --plugin libcalc.so new calc.Add a=1 b=2
#include "noderef/noderef.h"

using namespace noderef;

namespace calc {

struct Expr {
  NR_NODE(Expr, "calc.Expr", Node, "An expression.", .abstract = true);

  static Ref<Expr> coerce(const Any& value);
};

struct Number {
  NR_NODE(Number, "calc.Number", Expr, "A literal.");
  double NR_FIELD(value, "The number.") = required;

  void print(Form form) const { form.value(value); }
};

struct Add {
  NR_NODE(Add, "calc.Add", Expr, "A sum.");
  Ref<Expr> NR_FIELD(a, "The left operand.") = required;
  Ref<Expr> NR_FIELD(b, "The right operand.") = required;

  void print(Form form) const { form.style(0, 1).value(a, 1).text(" + ").value(b, 2); }
};

// A plain number may stand wherever an expression is wanted.
Ref<Expr> Expr::coerce(const Any& value) {
  if (value.kind() != NR_INT && value.kind() != NR_FLOAT) return nullptr;
  return make<Number>({.value = value.as<double>()});
}

double evaluate(const Ref<Expr>& expr) {
  const Any folded = rewrite<Add>(expr, [](const Ref<Add>& sum) {
    return make<Number>(
        {.value = downcast<Number>(sum->a)->value + downcast<Number>(sum->b)->value});
  });
  return folded.as<Number>()->value;
}

}  // namespace calc

NR_PLUGIN("calc") {
  register_types<calc::Expr, calc::Number, calc::Add>();
  register_function("calc.evaluate", "The value of an expression.", {"expr"}, calc::evaluate);
}
