// NodeFunctor, match, and the functor, visitor and mutator of a user's own family.
#include <atomic>
#include <memory>
#include <thread>

#include "support/check.h"

using namespace noderef;

namespace {

struct Expr {
  NR_NODE(Expr, "dispatch.Expr", Node, "An expression.", .abstract = true);
};
struct Number {
  NR_NODE(Number, "dispatch.Number", Expr, "A literal.");
  int64_t NR_FIELD(value, "Never negative.", .min = 0) = 0;
};
struct Prime {
  NR_NODE(Prime, "dispatch.Prime", Number, "A special literal.");
};
struct Name {
  NR_NODE(Name, "dispatch.Name", Expr, "A name.");
};

struct Stmt {
  NR_NODE(Stmt, "dispatch.Stmt", Node, "A statement.", .abstract = true);
  Optional<Expr> NR_FIELD(note, "Not traversed.", .ignored = true) = nullptr;
};
struct Print {
  NR_NODE(Print, "dispatch.Print", Stmt, "Prints.");
  Ref<Expr> NR_FIELD(value, "What.") = required;
};
struct Arm {
  NR_NODE(Arm, "dispatch.Arm", Node, "Not a statement, but holds one.");
  Ref<Stmt> NR_FIELD(body, "What runs.") = required;
};
struct Switch {
  NR_NODE(Switch, "dispatch.Switch", Stmt, "Chooses.");
  Array<Arm> NR_FIELD(arms, "In order.") = {};
  Map<String, Stmt> NR_FIELD(labelled, "By name.") = {};
};
struct Unlisted {
  NR_NODE(Unlisted, "dispatch.Unlisted", Stmt, "Of no listed kind.");
};
using Stmts = Family<Stmt, Print, Switch>;

Ref<Expr> number(int64_t value) { return make<Number>({.value = value}); }
Ref<Stmt> print_of(int64_t value) {
  return make<Print>({.super = {.note = number(99)}, .value = number(value)});
}

Ref<Switch> sample() {
  return make<Switch>({.arms = {make<Arm>({.body = print_of(1)}), make<Arm>({.body = print_of(2)})},
                       .labelled = {{"other", print_of(3)}}});
}

const nr_type* late_subtype(const std::string& key, const char* parent) {
  nr_type_desc desc{};
  desc.size = sizeof desc;
  desc.key = key.c_str();
  desc.parent = parent;
  const nr_type* type = nullptr;
  check(nr_type_register(&desc, &type));
  return type;
}

}  // namespace

TEST_CASE("a NodeFunctor falls back to the nearest ancestor") {
  const NodeFunctor<int64_t(const Ref<Expr>&, int64_t)> cost("dispatch.cost");
  CHECK_ERROR("dispatch.cost has no case for dispatch.Number", cost(number(1), 1));
  CHECK_ERROR("dispatch.cost has no case for none", cost(nullptr, 1));

  cost.set<Expr>([](const Expr&, int64_t) { return -1; });
  CHECK(cost(make<Prime>(), 10) == -1);
  cost.set<Number>([](const Ref<Number>& node, int64_t scale) { return node->value * scale; });
  CHECK(cost(make<Prime>({.super = {.value = 7}}), 10) == 70);
  CHECK(cost(make<Name>(), 10) == -1);
  CHECK_FALSE(cost.handles(sample()));

  const auto late =
      downcast<Expr>(make(late_subtype("dispatch.Late", "dispatch.Prime"), {{"value", 2}}));
  CHECK(cost(late, 10) == 20);

  const auto zero = [](const Number&, int64_t) { return 0; };
  CHECK_ERROR("conflict", cost.set<Number>(zero));
  NodeFunctor<int64_t(const Ref<Expr>&, int64_t)>("dispatch.cost").set<Number>(zero, true);
  CHECK(cost(late, 10) == 0);
}

TEST_CASE("a NodeFunctor grows while other threads dispatch") {
  const NodeFunctor<int64_t(const Object&)> code("dispatch.code");
  code.set<Number>([](const Number&) { return -1; });
  std::atomic<bool> done = false;
  std::atomic<int> wrong = 0;
  std::thread reader([&, prime = make<Prime>()] {
    while (!done) wrong += code(prime) != -1;
  });
  for (int64_t i = 0; i < 300; ++i) {
    const nr_type* type = late_subtype("dispatch.Grown" + std::to_string(i), "dispatch.Number");
    wrong += code(make(type)) != -1;
    code.set(type, Function::make([i](const Node&) { return i; }));
    wrong += code(make(type)) != i;
  }
  done = true;
  reader.join();
  CHECK(wrong == 0);
}

TEST_CASE("match picks the nearest ancestor in any order") {
  const auto describe = [](const Object& node) {
    return match<std::string>(
        node, [] { return "other"; }, [](const Expr&) { return "expression"; },
        [](const Ref<Number>& literal) { return std::to_string(literal->value); });
  };
  CHECK(describe(make<Prime>({.super = {.value = 5}})) == "5");
  CHECK(describe(make<Name>()) == "expression");
  CHECK(describe(sample()) == "other");
  CHECK(describe(nullptr) == "other");
  CHECK(match(sample(), [](const Number&) { return 1; }, [](const Object&) { return 2.5; }) == 2.5);
  CHECK_ERROR("match has no case for dispatch.Name", match(make<Name>(), [](const Number&) {}));
}

TEST_CASE("a family's functor forwards its arguments and names a missing case") {
  struct Take : Functor<Stmts, int(const Stmt&, std::unique_ptr<int>, int&)> {
    int visit(const Print&, std::unique_ptr<int> owned, int& calls) override {
      return *owned + ++calls;
    }
  } take;
  int calls = 0;
  CHECK(take(print_of(0), std::make_unique<int>(10), calls) == 11);
  const Ref<Node> late =
      make(late_subtype("dispatch.Shout", "dispatch.Print"), {{"value", number(1)}});
  CHECK(take(downcast<Stmt>(late), std::make_unique<int>(10), calls) == 12);
  CHECK_ERROR("no case for dispatch.Switch", take(sample(), nullptr, calls));
  CHECK_ERROR("no case for dispatch.Unlisted", take(make<Unlisted>(), nullptr, calls));
  CHECK_ERROR("expected dispatch.Stmt, got none", take(Ref<Stmt>(), nullptr, calls));
}

TEST_CASE("a family's visitor goes through arrays, maps and other nodes") {
  struct Trace : Visitor<Stmts, Expr> {
    void visit(const Print& node) override {
      text += "print ";
      Visitor::visit(node);
    }
    void visit_leaf(const Expr& leaf) override {
      text += std::to_string(ref(leaf).get_if<Number>()->value) + ";";
    }
    std::string text;
  } trace;
  trace(sample());
  CHECK(trace.text == "print 1;print 2;print 3;");
}

TEST_CASE("a family's mutator rebuilds only what changed, and validates it") {
  struct Change : Mutator<Stmts, Expr> {
    Change(int64_t from, Ref<Expr> to) : from(from), to(std::move(to)) {}
    Ref<Expr> visit_leaf(const Expr& leaf) override {
      return ref(leaf).get_if<Number>()->value == from ? to : ref(leaf);
    }
    int64_t from;
    Ref<Expr> to;
  };
  const Ref<Switch> before = sample();
  CHECK(Change(99, number(0))(before).same_as(before));

  const auto after = downcast<Switch>(Change(2, number(20))(before));
  CHECK(after->arms[0].same_as(before->arms[0]));
  CHECK(after->labelled.same_as(before->labelled));
  CHECK(get_path(after, ".arms[1].body.value.value").as<int>() == 20);
  CHECK(get_path(after, ".arms[1].body.note.value").as<int>() == 99);
  CHECK(get_path(Change(3, number(30))(before), R"(.labelled["other"].value.value)").as<int>() ==
        30);
  CHECK_ERROR("value", Change(1, nullptr)(before));
}
