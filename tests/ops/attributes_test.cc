#include <atomic>
#include <cmath>
#include <thread>

#include "support.h"

OPS_TEST("equal attributes are one pointer, and kinds stay apart") {
  CHECK(StrAttribute::get("a longer text").same_as(StrAttribute::get("a longer text")));
  CHECK(Int32Attribute::get(4).same_as(make("ops.Int32Attribute", {{"value", 4}})));
  CHECK_FALSE(Int32Attribute::get(4).same_as(Int64Attribute::get(4)));
  CHECK_FALSE(equal(Int32Attribute::get(4), Int64Attribute::get(4)));
  CHECK(DoubleAttribute::get(NAN).same_as(DoubleAttribute::get(NAN)));
  CHECK_FALSE(FloatAttribute::get(0.0F).same_as(FloatAttribute::get(-0.0F)));
  CHECK(IntArrayAttribute::get({1, 2}).same_as(IntArrayAttribute::get({1, 2})));
  CHECK(PlaceAttribute::get(2, 1).same_as(PlaceAttribute::get(2, 1)));
  CHECK(DenseTensorType::get(f32(), {-1, 3}).same_as(DenseTensorType::get(f32(), {-1, 3})));
  CHECK(VectorType::get({f32(), i32()}).same_as(VectorType::get({f32(), i32()})));
  CHECK_FALSE(VectorType::get({f32(), i32()}).same_as(VectorType::get({i32(), f32()})));
}

OPS_TEST("each attribute gives its data back") {
  int target = 0;
  CHECK(BoolAttribute::get(true)->data());
  CHECK(FloatAttribute::get(0.1F)->data() == 0.1F);
  CHECK(DoubleAttribute::get(0.1)->data() == 0.1);
  CHECK(Int64Attribute::get(INT64_MIN)->data() == INT64_MIN);
  CHECK(PointerAttribute::get(&target)->data() == &target);
  CHECK(TypeAttribute::get(f32())->data().same_as(f32()));
  CHECK(DataTypeAttribute::get(dtypes::int8)->data() == dtypes::int8);
  CHECK(StrAttribute::get(std::string_view("a\0b", 3))->size() == 3);
  CHECK(*StrAttribute::get("apple") < *StrAttribute::get("banana"));
  CHECK_FALSE(*StrAttribute::get("banana") < *StrAttribute::get("apple"));

  const auto array = ArrayAttribute::get({Int32Attribute::get(1), StrAttribute::get("x")});
  CHECK(array->size() == 2);
  CHECK(ArrayAttribute::get({})->empty());
  CHECK(array->at(1).same_as(StrAttribute::get("x")));
  CHECK_ERROR("index:", array->at(2));
  CHECK_ERROR("index:", Function::method(array.type(), "at")(array, 2));
  CHECK(equal(Function::method(array.type(), "data")(array), Array<Any>{1, "x"}));
  CHECK_ERROR("overflow:", make("ops.Int32Attribute", {{"value", int64_t{1} << 40}}));
  CHECK_ERROR("value:", BuiltinType::get("f33"));
}

OPS_TEST("a saved attribute loads as the same pointer, and a pointer is not saved") {
  const auto array = Attribute::coerce(Array<Any>{1, 2.5, "text", f32()});
  CHECK(loads(dumps(array)).as<Attribute>().same_as(array));
  CHECK_ERROR("pointer", dumps(PointerAttribute::get(nullptr)));
}

OPS_TEST("threads agree on an attribute, and unused ones are freed") {
  const int64_t before = live_objects();
  {
    const auto kept = StrAttribute::get("kept by the main thread");
    std::atomic<int> wrong = 0;
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 5000; ++i) {
          const auto passing = Int64Attribute::get(100000 + i % 3);
          wrong += !StrAttribute::get("kept by the main thread").same_as(kept) ||
                   !Int64Attribute::get(passing->data()).same_as(passing);
        }
      });
    }
    threads.clear();
    CHECK(wrong == 0);
  }
  CHECK(live_objects() == before);
}

OPS_TEST("nested plain values convert in linear time, up to the limit") {
  Any doubled = 1;
  for (int i = 0; i < kMaxAttributeDepth; ++i) doubled = Array<Any>{doubled, doubled};
  const Ref<Attribute> attribute = Attribute::coerce(doubled);
  CHECK(equal(plain_value(attribute), doubled));
  CHECK_ERROR("deeper than 64", Attribute::coerce(Array<Any>(std::vector{doubled})));

  if (test::is_sanitized()) return;  // It takes 256 MiB of text to reach the limit.
  const Builder builder;
  builder.build("t.huge", {}, {{"value", attribute}});
  CHECK_ERROR("repeats more than", dumps(builder.freeze(), "paddle"));
}
