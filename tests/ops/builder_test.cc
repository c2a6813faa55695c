#include <atomic>
#include <random>
#include <thread>

#include "support.h"

namespace {

// An op with one region, and the insertion point inside it.
OpId enter_region(const Builder& builder, const Array<Type>& results = {}) {
  const OpId op = builder.build("t.region", {}, {}, results, uint16_t{1});
  builder.insert_at_end(builder.regions(op)[0][0]);
  return op;
}

}  // namespace

OPS_TEST("ops go to the insertion point") {
  const Builder builder;
  const OpId b = builder.build("t.b");
  builder.insert_before(b);
  const OpId a = builder.build("t.a");
  builder.insert_after(b);
  builder.build("t.c");
  builder.build("t.d");
  builder.insert_at_start(builder.top_block());
  builder.build("t.first");
  CHECK(names(builder) == "t.first t.a t.b t.c t.d");

  builder.erase(a);  // The point was before it.
  builder.build("t.second");
  builder.move(b);
  builder.insert_at_end(builder.top_block());
  builder.move(b);
  builder.insert(make<Operation>({.name = "t.last"}));
  CHECK(names(builder) == "t.first t.second t.c t.d t.b t.last");
}

OPS_TEST("use lists follow every edit") {
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  const Ref<Value> y = emit(builder, "t.y");
  const OpId add = builder.build("t.add", {x, x, nullptr}, {}, {f32()});
  const OpId neg = builder.build("t.neg", {x});
  CHECK(builder.use_count(x) == 3);
  CHECK(builder.uses(x)[1]->op == add);
  CHECK(builder.uses(x)[1]->index == 1);
  CHECK_ERROR("cannot erase t.x: its result 0 is still in use, as operand 0 of t.neg",
              builder.erase(*builder.defining_op(x)));

  builder.replace_all_uses(
      x, y, Function::make([&](const Use& use) { return builder.name(use.op) == "t.neg"; }));
  CHECK((*builder.operand(neg, 0)).same_as(y));
  CHECK(builder.use_count(x) == 2);
  builder.replace_all_uses(x, x);
  builder.set_operand(add, 2, x);
  builder.replace(*builder.defining_op(x), {y});
  CHECK(builder.use_count(y) == 4);

  const Ref<Value> retyped = builder.set_type(y, i32());
  CHECK_ERROR("not in this builder", builder.use_count(y));
  builder.erase(neg);
  CHECK(builder.use_count(retyped) == 3);
  CHECK(print(builder.freeze()) ==
        "program {\n  %0 = t.y() : i32\n  %1 = t.add(%0, %0, %0) : f32\n}");
}

OPS_TEST("freezing leaves the old program as it was, and shares what did not change") {
  const Builder first;
  const Ref<Value> x = emit(first, "t.x");
  enter_region(first);
  emit(first, "t.inner", {x});
  first.insert_at_end(first.top_block());
  first.build("t.edited", {x}, {{"n", 1}});
  const Ref<Program> old = first.freeze();
  const String saved = dumps(old);
  CHECK(Builder(old).freeze().same_as(old));

  const Builder second(old);
  second.set_attribute(second.find("t.edited")[0], "n", 2);
  const Ref<Program> edited = second.freeze();
  CHECK(dumps(old) == saved);
  CHECK(edited->block->ops[1].same_as(old->block->ops[1]));
  CHECK(diff(old, edited).size() == 1);
  CHECK(equal(old, loads(saved)));
  CHECK(structural_hash(old) == structural_hash(freshen_variables(old)));
  check_scopes(edited);
}

OPS_TEST("programs differ if an operand is another value of the same type") {
  const auto subtraction = [](bool swapped) {
    const Builder builder;
    const Ref<Value> x = emit(builder, "t.input");
    const Ref<Value> y = emit(builder, "t.input");
    emit(builder, "t.sub", swapped ? Operands{y, x} : Operands{x, y});
    return builder.freeze();
  };
  CHECK(equal(subtraction(false), subtraction(false)));
  CHECK_FALSE(equal(subtraction(false), subtraction(true)));
  CHECK(structural_hash(subtraction(false)) != structural_hash(subtraction(true)));
}

OPS_TEST("misuse is an error and changes nothing") {
  const Builder builder;
  const Builder other;
  const Ref<Value> x = emit(builder, "t.x");
  const Ref<Value> foreign = emit(other, "t.x");
  const OpId gone = builder.build("t.gone", {}, {}, {f32()});
  const Ref<Value> gone_result = builder.result(gone);
  builder.erase(gone);
  const OpId user = builder.build("t.user", {x}, {}, {f32()});  // Takes the erased op's slot.
  const Ref<Program> before = builder.snapshot();

  CHECK_FALSE(builder.contains(gone));
  CHECK_ERROR("it was erased", builder.erase(gone));
  CHECK_ERROR("it was erased", builder.build("t.op", {gone_result}));
  CHECK_ERROR("belongs to another", builder.erase(*other.defining_op(foreign)));
  CHECK_ERROR("belongs to another", builder.insert_at_end(other.top_block()));
  CHECK_ERROR("operand 1 of 't.op'", builder.build("t.op", {x, foreign}));
  CHECK_ERROR("belongs to another", builder.replace_all_uses(x, foreign));
  CHECK_ERROR("not in this builder", builder.name(OpId{static_cast<int64_t>(builder.top_block())}));
  CHECK_ERROR("t.user has 1 operand, so no operand 1", builder.set_operand(user, 1, x));
  CHECK_ERROR("so no result 1", builder.result(user, 1));
  CHECK_ERROR("the 1 result of t.user by 0 values", builder.replace(user, {}));
  CHECK_ERROR("defines itself", builder.replace(user, {builder.result(user)}));
  CHECK_ERROR("already defined", builder.insert(builder.operation(user)));
  CHECK_ERROR("before it is defined",
              builder.insert(make<Operation>({.name = "t.op", .operands = {foreign}})));
  CHECK_ERROR("control character", builder.build("t.\x1b[2J"));
  CHECK_ERROR("no attribute holds", builder.set_attribute(user, "map", Map<Any, Any>()));

  CHECK(builder.freeze().same_as(before));
  CHECK_ERROR("frozen", builder.build("t.late"));
  CHECK_ERROR("frozen", builder.freeze());
}

OPS_TEST("a use before its definition stops the freeze, and can be mended") {
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  builder.insert_at_start(builder.top_block());
  const OpId early = builder.build("t.early", {x});
  CHECK_ERROR("op 0 (t.early): operand 0 is used before it is defined", builder.freeze());
  builder.insert_at_end(builder.top_block());
  builder.move(early);
  CHECK(builder.freeze()->block->ops.size() == 2);
}

OPS_TEST("values stay inside their regions") {
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  const OpId outer = enter_region(builder, {f32()});
  const BlockId body = builder.insertion_block();
  const Ref<Value> argument = builder.add_argument(body, f32());
  const Ref<Value> inner = emit(builder, "t.inner", {x, argument});
  CHECK(*builder.parent_op(body) == outer);
  CHECK_FALSE(builder.defining_op(argument));
  CHECK_ERROR("into itself", builder.move(outer));

  const OpId own = builder.build("t.own", {builder.result(outer)});
  CHECK_ERROR("op 1 (t.region): op 1 (t.own): operand 0 is used before", builder.snapshot());
  builder.erase(own);

  builder.insert_after(outer);
  const OpId leak = builder.build("t.leak", {inner});
  CHECK_ERROR("outside the block that defines it", builder.snapshot());
  CHECK_ERROR("a value in its regions is still in use", builder.erase(outer));
  builder.erase(leak);

  builder.insert_at_end(body);
  builder.erase(outer);
  CHECK(builder.use_count(x) == 0);
  CHECK_ERROR("erased", builder.ops(body));
  builder.build("t.after");
  CHECK(names(builder) == "t.x t.after");
}

OPS_TEST("a program that is made by hand is checked too") {
  const Ref<Value> x = make<Value>({.type = f32()});
  const auto define_x = make<Operation>({.name = "t.x", .results = {x}});
  const auto use_x = make<Operation>({.name = "t.use", .operands = {x}});
  const auto program = [](const Array<Operation>& list) {
    return make("ops.Program", {{"block", make<Block>({.ops = list})}});
  };
  program({define_x, use_x, use_x});
  CHECK_ERROR("used before it is defined", program({use_x, define_x}));
  CHECK_ERROR("already defined", program({define_x, define_x}));
}

OPS_TEST("regions nest up to a limit, on a small stack") {
  test::on_small_stack([] {
    const Builder builder;
    const OpId outermost = enter_region(builder);
    for (int i = 1; i < kMaxRegionDepth; ++i) enter_region(builder);
    Any nested = 1;
    for (int i = 0; i < kMaxAttributeDepth; ++i) nested = Array<Any>(std::vector{nested});
    builder.build("t.leaf", {}, {{"nested", nested}});
    const Ref<Program> deep = builder.snapshot();
    CHECK(equal(loads(dumps(Builder(deep).freeze(), "paddle")).as<Program>()->block, deep->block));

    for (int i = 0; i < 20000; ++i) enter_region(builder);
    CHECK_ERROR("deeper than 128", builder.freeze());
    builder.erase(outermost);
    CHECK(builder.freeze()->block->ops.empty());
  });
}

OPS_TEST("two threads at once get an error, and the program stays whole") {
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  std::atomic<size_t> built = 0;
  std::atomic<size_t> other_errors = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 2000; ++i) {
        const std::string error = test::error_of([&] { builder.build("t.use", {x}); });
        if (error == "no error") {
          ++built;
        } else if (error.find("is in use") == std::string::npos) {
          ++other_errors;
        }
      }
    });
  }
  threads.clear();
  CHECK(other_errors == 0);
  CHECK(builder.use_count(x) == built);
  CHECK(builder.freeze()->block->ops.size() == built + 1);
}

OPS_TEST("updating an attribute does not keep the old ones") {
  const Builder builder;
  const OpId op = builder.build("t.counter", {}, {{"n", 1000000}});
  builder.set_attribute(op, "n", 1000001);
  const int64_t before = live_objects();
  for (int i = 2; i < 10000; ++i) builder.set_attribute(op, "n", 1000000 + i);
  CHECK(live_objects() == before);
  builder.set_attribute(op, "n", nullptr);
  CHECK(builder.attributes(op).empty());
}

OPS_TEST("random edits keep the use lists true, and leak nothing") {
  const auto run = [](unsigned seed) {
    std::mt19937 random(seed);
    const Builder builder;
    for (int step = 0; step < 600; ++step) {
      const Array<OpId> all = builder.find();
      if (all.size() < 3) {
        emit(builder, "t.source");
        continue;
      }
      const auto op = [&] { return all[random() % all.size()]; };
      const auto value = [&] { return builder.result(op()); };
      test::error_of([&] {
        switch (random() % 9) {
          case 0: builder.erase(op()); break;
          case 1: builder.replace(op(), {value()}); break;
          case 2: builder.replace_all_uses(value(), value()); break;
          case 3: builder.insert_before(op()); break;
          case 4: builder.move(op()); break;
          case 5: enter_region(builder, {f32()}); break;
          case 6: builder.set_type(value(), random() % 2 != 0 ? f32() : i32()); break;
          default: emit(builder, "t.add", {value(), value()});
        }
      });
    }
    size_t operands = 0;
    size_t uses = 0;
    for (const OpId op : builder.find()) {
      operands += builder.operands(op).size();
      uses += builder.use_count(builder.result(op));
      for (const Ref<Use>& use : builder.uses(builder.result(op))) {
        REQUIRE((*builder.operand(use->op, use->index)).same_as(builder.result(op)));
      }
    }
    CHECK(uses == operands);
  };
  run(0);
  const int64_t before = live_objects();
  for (unsigned seed = 1; seed < 20; ++seed) run(seed);
  CHECK(live_objects() == before);
}

OPS_TEST("the builder works by name") {
  const auto call = [](const char* name) { return Function::find(name); };
  const Any builder = call("ops.Builder")();
  const Any op =
      call("ops.Builder.build")
          .call_with({builder, "builtin.constant"},
                     {{"attributes", Map<String, Any>{{"value", 2.5}}}, {"result_types", {"f64"}}});
  const Any value = call("ops.Builder.result")(builder, op);
  call("ops.Builder.build")(builder, "t.print", Array<Any>(std::vector{value}));
  CHECK(call("ops.Builder.use_count")(builder, value).as<int>() == 1);
  CHECK_ERROR("is an ops.DoubleAttribute, not an ops.StrAttribute",
              call("ops.Builder.attribute")(builder, op, "value", "ops.StrAttribute"));
  CHECK_ERROR("still in use", call("ops.Builder.erase")(builder, op));
  CHECK_ERROR("expected a ops.Builder",
              call("ops.Builder.freeze")(call("shape.SymbolicDimManager")(builder)));
  CHECK(print(call("ops.Builder.freeze")(builder)) ==
        "program {\n  %0 = builtin.constant() {value = 2.5:f64} : f64\n  t.print(%0)\n}");
}
