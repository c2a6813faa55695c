#include "noderef/plugin.h"
#include "support.h"

namespace {

NR_ENUM(Padding, "test.Padding", valid, same);

struct Pool {
  NR_NODE(Pool, "test.pool", Definition, "Pools windows.");
  Array<int32_t> NR_FIELD(window, "Its sizes.", .min = 1) = {2, 2};
  Padding NR_FIELD(padding, "What happens at the edge.") = Padding::valid;
  Optional<Type> NR_FIELD(accumulator, "The type of the sums.") = nullptr;
  float NR_FIELD(scale, "Multiplies the result.") = required;

  static constexpr Signature signature{.operands = 1, .results = 1};
};

}  // namespace

OPS_TEST("a registered op converts, completes and checks its attributes") {
  register_ops<Pool>();
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  const auto pool = [&](const PlainAttributes& attributes) {
    return builder.build("test.pool", {x}, attributes, {f32()});
  };
  const OpId op = pool({{"scale", 2}, {"accumulator", "f64"}});
  CHECK(print(builder.operation(op))
            .find(R"({window = [2, 2], padding = "valid", accumulator = f64, scale = 2.0})") !=
        std::string::npos);

  CHECK_ERROR("test.pool needs the attribute 'scale'", pool({}));
  CHECK_ERROR("no attribute 'widnow'. Did you mean 'window'?", pool({{"widnow", 1}}));
  CHECK_ERROR("test.pool, attribute 'scale': expected ops.FloatAttribute, got ops.Int32Attribute",
              pool({{"scale", Int32Attribute::get(1)}}));
  CHECK_ERROR("test.pool must have 1 operand, not 0",
              builder.build("test.pool", {}, {{"scale", 1}}, {f32()}));
  CHECK_ERROR("window", builder.set_attribute(op, "window", Array<int64_t>{0, 1}));
  CHECK_ERROR("padding", builder.set_attribute(op, "padding", "full"));
  CHECK_ERROR("no attribute 'extra'", builder.set_attribute(op, "extra", BoolAttribute::get(true)));
  CHECK_ERROR("needs the attribute", builder.set_attribute(op, "scale", nullptr));
  CHECK_ERROR("needs the attribute",
              replace(builder.operation(op), {{"attributes", Attributes()}}));

  const OpView<Pool> view = builder.view<Pool>(op);
  view.set(&Pool::padding, Padding::same);
  builder.set_attribute(op, "window", nullptr);
  CHECK(view.get(&Pool::padding) == Padding::same);
  CHECK(view.attribute<ArrayAttribute>("window")->size() == 2);
  CHECK(view.attribute<FloatAttribute>("scale")->data() == 2);
  CHECK_ERROR("attribute 'scale' of test.pool is an ops.FloatAttribute, not an ops.StrAttribute",
              view.attribute<StrAttribute>("scale"));
  CHECK_ERROR("key: test.pool has no attribute 'scael'. Did you mean 'scale'?",
              view.attribute("scael"));
  CHECK_FALSE(builder.view<Pool>(*builder.defining_op(x)));
  CHECK(builder.operation(op)->as<Pool>()->scale == 2);
  CHECK_FALSE(builder.operation(op)->as<SliceOp>());
  CHECK_ERROR("conflict: the op test.pool is already defined", register_ops<Pool>());
}

OPS_TEST("the built-in ops verify their types") {
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  const Ref<Value> pair =
      builder.build<CombineOp>({}, {x, x}, {VectorType::get({f32(), f32()})}).result();
  const auto slice = builder.build<SliceOp>({.index = 1}, {pair}, {f32()});
  builder.build<SplitOp>({}, {pair}, {f32(), f32()});
  builder.build<ModuleOp>({});
  const auto combine_tensor = [&](const Array<int64_t>& dims) {
    const OpId op = builder.build("t.tensor", {}, {}, {DenseTensorType::get(f32(), dims)});
    builder.build<CombineOp>({}, {builder.result(op)},
                             {VectorType::get({DenseTensorType::get(f32(), {2, 3})})});
  };
  combine_tensor({-1, 3});
  CHECK_ERROR("but its operand is tensor<4x3xf32>", combine_tensor({4, 3}));

  CHECK_ERROR("item 1 of the vector is i32, but its operand is f32",
              builder.build<CombineOp>({}, {x, x}, {VectorType::get({f32(), i32()})}));
  CHECK_ERROR("the result must be a vector", builder.build<CombineOp>({}, {x}, {f32()}));
  CHECK_ERROR("the operand must be a vector, not none",
              builder.build<SliceOp>({.index = 0}, {nullptr}, {f32()}));
  CHECK_ERROR("but its result is i32", builder.build<SliceOp>({.index = 0}, {pair}, {i32()}));
  CHECK_ERROR("has 2 items, but the op has 1 result", builder.build<SplitOp>({}, {pair}, {f32()}));
  builder.snapshot();
  slice.set(&SliceOp::index, 2);
  CHECK_ERROR("index 2 is out of range", builder.freeze());
}

OPS_TEST("a plugin registers an op, which remembers it") {
  const Builder builder;
  const Ref<Value> x = emit(builder, "t.x");
  builder.build("quant.fake_quantize", {x}, {{"anything", 1}});
  const Ref<Program> earlier = builder.snapshot();
  verify(earlier);

  load_plugin(path_in("OPS_QUANT_PLUGIN"));
  CHECK(std::ranges::count(op_names(), String("quant.fake_quantize")) == 1);
  const Any info = describe("quant.fake_quantize");
  CHECK(get_path(info, R"(["origin"])").as<String>().view().find("quant") != std::string::npos);
  CHECK(get_path(info, R"(["attributes"][1]["default"])").as<int>() == 8);
  CHECK_ERROR("Did you mean 'quant.fake_quantize'?", describe("quant.fake_quantise"));
  CHECK_ERROR("quant.fake_quantize: the result must have the type of the operand",
              builder.build("quant.fake_quantize", {x}, {{"step", 0.5}}, {i32()}));
  CHECK_ERROR("must have 1 result", verify(earlier));
}

OPS_TEST("an op can be defined through the C ABI, and rolls back with a failed plugin") {
  const auto add_op = [](void* fail) {
    return guard([&] {
      nr_type_desc desc{};
      desc.size = sizeof desc;
      desc.key = "test.shift";
      desc.parent = "ops.Definition";
      check(nr_type_register(&desc, nullptr));
      Function::find("ops.define").call_with({"test.shift"}, {{"operands", 1}});
      if (fail != nullptr) throw Error(NR_ERROR_RUNTIME, "the plugin gave up");
    });
  };
  int fail = 1;
  CHECK_ERROR("gave up", check(nr_register_together("doomed", add_op, &fail)));
  CHECK_ERROR("no op 'test.shift'", describe("test.shift"));
  Builder().build("test.shift");

  check(nr_register_together("sound", add_op, nullptr));
  CHECK_ERROR("must have 1 operand", Builder().build("test.shift"));
  CHECK_ERROR("not a subtype", define(type_of<Value>(), {}));
}

OPS_TEST("a verifier cannot edit the builder that runs it") {
  load_schema_text(
      R"({"noderef_schema":1,"types":[{"key":"test.meddle","parent":"ops.Definition"}]})");
  static const Builder* target = nullptr;
  define(find_type("test.meddle"), {},
         Function::make([](const Any&, const Any&) { target->freeze(); }));
  const Builder builder;
  target = &builder;
  CHECK_ERROR("is in use", builder.build("test.meddle"));
  CHECK(builder.find().empty());
}
