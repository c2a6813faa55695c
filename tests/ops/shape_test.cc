#include <random>

#include "support.h"

using shape::Product;
using shape::SymbolicDim;
using shape::SymbolicDimManager;

namespace {

bool is(const Ref<Product>& product, int64_t factor, const Array<String>& symbols = {}) {
  return equal(product, Product::of(factor, symbols));
}

bool allows(const SymbolicDim& dim, int64_t size) {
  return (dim.is_dynamic() || dim.value == size) && (!dim.knownNonNegative || size >= 0) &&
         (!dim.knownNegativeOne || size == -1) && (!dim.knownNonSizeOne || size != 1) &&
         (!dim.knownNonSizeZero || size != 0);
}

}  // namespace

OPS_TEST("a symbolic dim has a getter and an updater for each attribute") {
  const Builder builder;
  const auto dim = builder.build<SymbolicDim>({.sym_name = "S0"});
  CHECK(shape::is_dynamic(builder, dim));
  CHECK(builder.attributes(dim).size() == 6);
  dim.set(&SymbolicDim::sym_name, "batch");
  dim.set(&SymbolicDim::value, -1);
  CHECK(dim.get(&SymbolicDim::sym_name) == "batch");
  CHECK(dim.attribute<Int64Attribute>("value")->data() == -1);
  CHECK_FALSE(shape::is_dynamic(builder, dim));
  for (const auto flag : {&SymbolicDim::knownNonNegative, &SymbolicDim::knownNegativeOne,
                          &SymbolicDim::knownNonSizeOne, &SymbolicDim::knownNonSizeZero}) {
    CHECK_FALSE(dim.get(flag));
    dim.set(flag, true);
    CHECK(dim.get(flag));
  }
  CHECK_ERROR("needs the attribute 'sym_name'", builder.build("shape.SymbolicDim"));
  CHECK_ERROR("expected a shape.SymbolicDim, got t.op",
              shape::merge(builder, dim, builder.build("t.op")));
}

OPS_TEST("a merge succeeds exactly if some size fits both, and else changes nothing") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const std::vector<int64_t> sizes{-2, -1, 0, 1, 2};
  const auto any_dim = [&] {
    const auto flag = [&] { return random() % 4 == 0; };
    return SymbolicDim{{},     "S",    random() % 2 != 0 ? shape::kDynamic : sizes[random() % 5],
                       flag(), flag(), flag(),
                       flag()};
  };
  for (int i = 0; i < 1000; ++i) {
    const Builder builder;
    const SymbolicDim a = any_dim();
    const SymbolicDim b = any_dim();
    const auto left = builder.build(a);
    const auto right = builder.build(b);
    const Ref<Program> before = builder.snapshot();
    const auto fits = [&](int64_t size) { return allows(a, size) && allows(b, size); };
    const bool merged = shape::merge(builder, left, right);
    REQUIRE(merged == std::ranges::any_of(sizes, fits));
    if (merged) {
      REQUIRE(left.get(&SymbolicDim::value) == right.get(&SymbolicDim::value));
      for (const int64_t size : sizes) REQUIRE(allows(*left.fields(), size) == fits(size));
    } else {
      REQUIRE(builder.snapshot().same_as(before));
    }
  }
}

OPS_TEST("the manager names symbols and keeps equality classes") {
  const Builder builder;
  builder.build<SymbolicDim>({.sym_name = "S1"});
  builder.insert_before(builder.build("t.mine"));
  const SymbolicDimManager dims(builder);
  CHECK(equal(dims.symbols_for(DenseTensorType::get(f32(), {-1, 3, -1, 3})),
              Array<String>{"S0", "C3", "S2", "C3"}));
  CHECK(builder.name(*builder.insertion_op()) == "t.mine");
  dims.new_symbol("S10");
  CHECK(equal(dims.symbols(), Array<String>{"C3", "S0", "S1", "S2", "S10"}));
  CHECK_ERROR("already a symbol 'S1'", dims.new_symbol("S1"));
  CHECK_ERROR("no symbol 'S9'", dims.root("S9"));
  CHECK_FALSE(dims.lookup("S9"));
  CHECK_FALSE(
      builder.attribute<BoolAttribute>(*dims.lookup(dims.constant(0)), "knownNonSizeZero")->data());

  CHECK(dims.make_equal("S10", "S2"));
  CHECK(dims.root("S10") == "S2");
  CHECK_FALSE(dims.is_equal("S10", "C3"));
  CHECK(dims.make_equal("S2", "C3"));
  CHECK(dims.root("S10") == "C3");
  const Ref<Program> before = builder.snapshot();
  CHECK_FALSE(dims.make_equal("S10", "C0"));
  CHECK_FALSE(dims.make_products_equal(Product::of(1, {"S10"}), Product::of(7)));
  CHECK_FALSE(dims.make_products_equal(Product::of(2, {"S0"}), Product::of(7)));
  CHECK(builder.snapshot().same_as(before));
}

OPS_TEST("products simplify, cancel and divide") {
  const SymbolicDimManager dims{Builder()};
  const String any = dims.new_symbol();
  const String positive = dims.new_symbol(nullptr, true);
  CHECK(is(dims.simplify(Product::of(2, {positive, dims.constant(3), any})), 6, {any, positive}));
  CHECK(is(dims.simplify(Product::of(2, {any, dims.constant(0)})), 0));
  const auto pair =
      dims.simplify_pair(Product::of(-4, {any, positive}), Product::of(6, {any, positive}));
  CHECK(is(pair[0], 2, {any}));
  CHECK(is(pair[1], -3, {any}));
  CHECK(is(*shape::divide(Product::of(6, {"a", "b", "a"}), Product::of(3, {"a"})), 2, {"a", "b"}));
  CHECK_FALSE(shape::divide(Product::of(6, {"a", "b"}), Product::of(3, {"a", "a"})));
  CHECK_FALSE(shape::divide(Product::of(6), Product::of(4)));
  CHECK_FALSE(shape::divide(Product::of(6), Product::of(0)));
  CHECK_ERROR("overflow:", dims.simplify(Product::of(INT64_MAX, {"C3"})));
}

OPS_TEST("product equalities chain, scale, and survive a save") {
  const Builder builder;
  const SymbolicDimManager dims(builder);
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g"}) dims.new_symbol(name);
  CHECK(dims.make_products_equal(Product::of(2, {"a", "b"}), Product::of(1, {"c"})));
  CHECK(dims.make_products_equal(Product::of(2, {"d", "e"}), Product::of(1, {"c"})));
  CHECK(dims.make_products_equal(Product::of(3, {"f"}), Product::of(12)));
  CHECK(dims.make_equal("e", "g"));

  const SymbolicDimManager reopened{Builder(loads(dumps(builder.snapshot())).as<Program>())};
  for (const SymbolicDimManager& manager : {dims, reopened}) {
    CHECK(manager.root("f") == "C4");
    CHECK(manager.are_products_equal(Product::of(1, {"a", "b"}), Product::of(1, {"d", "g"})));
    CHECK(manager.are_products_equal(Product::of(1, {"c", "f", "e"}),
                                     Product::of(8, {"a", "b", "e"})));
    CHECK_FALSE(manager.are_products_equal(Product::of(1, {"a", "b"}), Product::of(1, {"c"})));
    CHECK_FALSE(manager.is_equal("a", "d"));
  }
  CHECK(dims.make_equal("b", dims.constant(1)));
  CHECK(dims.make_equal("e", "b"));
  CHECK(dims.is_equal("a", "d"));
  CHECK(dims.make_equal("c", dims.constant(5)));
  CHECK_ERROR("2 * a * b == c has become impossible", dims.is_equal("a", "f"));
}

OPS_TEST("the manager claims only equalities that hold") {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  const std::vector<String> symbols{"a", "b", "c", "d"};
  int shown = 0;
  for (int round = 0; round < 60; ++round) {
    const SymbolicDimManager dims{Builder()};
    std::vector<int64_t> sizes;
    for (const String& name : symbols) {
      sizes.push_back(static_cast<int64_t>(random() % 5) - 1);
      dims.new_symbol(name, sizes.back() != 0 && random() % 2 != 0);
    }
    const auto any_product = [&](int64_t& value) {
      const int64_t factor = value = static_cast<int64_t>(random() % 5) - 1;
      std::vector<String> chosen(random() % 3);
      for (String& name : chosen) {
        const size_t index = random() % symbols.size();
        name = symbols[index];
        value *= sizes[index];
      }
      return Product::of(factor, chosen);
    };
    for (int step = 0; step < 100; ++step) {
      int64_t x = 0;
      int64_t y = 0;
      const Ref<Product> left = any_product(x);
      const Ref<Product> right = any_product(y);
      if (x != y) {
        REQUIRE_FALSE(dims.are_products_equal(left, right));
      } else if (step % 3 == 0) {
        REQUIRE(dims.make_products_equal(left, right));
        REQUIRE(dims.are_products_equal(left, right));
        ++shown;
      }
    }
  }
  CHECK(shown > 100);
}
