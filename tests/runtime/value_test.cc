#include <unistd.h>

#include <cmath>
#include <fstream>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

TEST_CASE("strings keep their text on both sides of the inline size") {
  const LiveCount live;
  for (const std::string& text :
       {std::string(), std::string("1234567"), std::string("12345678"), std::string("a\0b", 3),
        std::string("café 😀"), std::string(5000, 'x')}) {
    const String string = text;
    CHECK(string.view() == text);
    CHECK(live.growth() == (text.size() > 7 ? 1 : 0));
  }
  CHECK_ERROR("value: 'a\\xff' is not UTF-8", String("a\xff"));
  CHECK_ERROR("is not UTF-8", String(std::string(100, 'a') + "\xed\xa0\x80"));
}

TEST_CASE("an Any keeps bools, ints and floats apart") {
  CHECK_FALSE(equal(true, 1));
  CHECK_FALSE(equal(1, 1.0));
  CHECK_FALSE(equal(0.0, -0.0));
  CHECK(equal(std::nan("1"), -std::nan("2")));
  CHECK(Any(uint64_t{1} << 63U).kind() == NR_UINT);
  CHECK(Any(uint64_t{5}).kind() == NR_INT);
  CHECK(Any(3).as<double>() == 3.0);
  CHECK_ERROR("type: expected int32, got the bool true", Any(true).as<int32_t>());
  CHECK_ERROR("overflow", Any((int64_t{1} << 53) + 1).as<double>());
  CHECK(Any(Rounding::nearest).as<String>() == "nearest");
  CHECK(Any(5).as<Rounding>() == Rounding::nearest);
}

TEST_CASE("every dtype and device has a text that reads back") {
  for (const char* text :
       {"int32", "uint1", "float16x4", "bfloat16", "bool", "handle", "void", "complex64",
        "float8_e4m3fn", "float8_e5m2fnuz", "float4_e2m1fnx2", "int32xvscalex4"}) {
    CHECK(DataType::parse(text).str() == text);
  }
  CHECK(DataType::parse("float8_e4m3fn") == DataType{10, 8, 1});
  size_t wrong = 0;
  for (int code = 0; code < 256; code += code < 20 ? 1 : 47) {
    for (const uint8_t bits : {0, 1, 8, 64, 255}) {
      for (const uint16_t lanes : {0, 1, 4, 32767, 32768, 65535}) {
        const DataType dtype{static_cast<uint8_t>(code), bits, lanes};
        wrong += DataType::parse(dtype.str()) != dtype ? 1 : 0;
      }
    }
  }
  CHECK(wrong == 0);
  for (const char* text : {"int", "float32x", "int256", "int32x0", " int8", "float32 "}) {
    CHECK_ERROR("is not a dtype", DataType::parse(text));
  }
  for (const char* text : {"cpu:0", "cuda:3", "device5:0", "device-2:-1"})
    CHECK(Device::parse(text).str() == text);
  CHECK_ERROR("is not a device", Device::parse("gpu:0"));
  CHECK_ERROR("is not a device", Device::parse("devicecpu"));
}

TEST_CASE("an array's storage follows from its items") {
  CHECK(Array<Any>({1, 2}).get()->storage == NR_STORE_INTS);
  CHECK(Array<Any>({1.0}).get()->storage == NR_STORE_FLOATS);
  CHECK(Array<Any>({"a", "longer than seven"}).get()->storage == NR_STORE_STRINGS);
  CHECK(Array<Any>({number(1), nullptr}).get()->storage == NR_STORE_OBJECTS);
  CHECK(Array<Any>({1, 1.0}).get()->storage == NR_STORE_ANYS);
  CHECK(equal(Array<int32_t>({1, 2}), Array<Any>({1, 2})));
  CHECK(Array<bool>({true, false}).to_vector() == std::vector{true, false});
  CHECK_ERROR("index: index 2 is out of range for an array of 2", Array<int64_t>({1, 2})[2]);
}

TEST_CASE("a map keeps insertion order and takes any key") {
  const Ref<Var> x = var("x");
  const Map<Any, int64_t> map = {
      {"b", 1}, {1, 2}, {1.0, 3}, {add(x, 1), 4}, {"a long string key", 5}, {"b", 6}};
  CHECK(print(map, NR_PRINT_ONE_LINE).starts_with(R"({"b": 6, 1: 2, 1.0: 3, test.Add()"));
  CHECK(map.size() == 5);
  CHECK(map.at(add(x, 1)) == 4);
  CHECK(map.at("a long string key") == 5);
  CHECK(map.at(String("a long string key")) == 5);
  CHECK_FALSE(map.contains(add(var("x"), 1)));
  CHECK_FALSE(map.contains(true));
  CHECK_ERROR("key: the map has no key \"c\"", map.at("c"));
}

TEST_CASE("a tensor checks its size and copies strided data") {
  const std::vector<int32_t> data = {1, 2, 3, 4, 5, 6};
  CHECK_ERROR("shape [2, 2] takes 16 bytes, but 24 were given",
              Tensor(dtypes::int32, {2, 2}, data));
  CHECK_ERROR("not a possible shape", Tensor(dtypes::int32, {INT64_MAX, 4}, data));
  CHECK_ERROR("not a possible shape", Tensor(dtypes::int32, {-2, -3}, data));

  const int64_t shape[] = {3, 2};
  const int64_t strides[] = {4, 12};
  const nr_tensor_desc desc = {
      sizeof desc, dtypes::int32.raw(), 2, shape, data.data(), 24, strides, {}, false};
  nr_tensor* transposed = nullptr;
  check(nr_tensor_make(&desc, &transposed));
  CHECK(equal(Tensor(adopt, transposed),
              Tensor(dtypes::int32, {3, 2}, std::vector{1, 4, 2, 5, 3, 6})));
}

TEST_CASE("a view is passed as it is and stored as a copy") {
  int32_t element = 1;
  const nr_tensor_desc desc = {
      sizeof desc, dtypes::int32.raw(), 0, nullptr, &element, 4, nullptr, {}, true};
  nr_tensor* raw = nullptr;
  check(nr_tensor_view(&desc, nullptr, nullptr, &raw));
  const Tensor view(adopt, raw);
  CHECK(Function::make([&](const Tensor& seen) { return seen.get()->data == &element; })(view)
            .as<bool>());

  const Array<Any> holders = {box(view), Array<Tensor>{view}, Map<int64_t, Tensor>{{0, view}}};
  const uint64_t hash = structural_hash(view);
  element = 2;
  CHECK(structural_hash(view) != hash);
  for (const char* path : {"[0].content", "[1][0]", "[2][0]"}) {
    CHECK(get_path(holders, path).as<Tensor>().elements<int32_t>()[0] == 1);
  }
}

TEST_CASE("base64 matches the standard at every length") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", ""},        {"f", "Zg=="},        {"fo", "Zm8="},
      {"foo", "Zm9v"}, {"foob", "Zm9vYg=="}, {"\xfb\xff", "+/8="}};
  for (const auto& [bytes, text] : cases) {
    String encoded;
    check(nr_base64_encode(bytes.data(), bytes.size(), encoded.out()));
    CHECK(encoded == text);
    nr_bytes* decoded = nullptr;
    check(nr_base64_decode(text.data(), text.size(), &decoded));
    CHECK(Bytes(adopt, decoded).view() == bytes);
  }
  nr_bytes* decoded = nullptr;
  CHECK_ERROR("has '!' at position 2", check(nr_base64_decode("Zm!vYg==", 8, &decoded)));
  CHECK_ERROR("not a multiple of 4", check(nr_base64_decode("Zm9", 3, &decoded)));
}

TEST_CASE("only what a root alone keeps alive is visited as foreign") {
  const auto count_foreign = [](const Object& root) {
    int count = 0;
    check(nr_visit_foreign(
        root.raw(), [](void* seen, const nr_object*) { ++*static_cast<int*>(seen); }, &count));
    return count;
  };
  Any function = Function::make([] {});
  const Ref<Box> root = make<Box>({.content = function, .note = Array<Any>{function}});
  CHECK(count_foreign(root) == 0);
  function = nullptr;
  CHECK(count_foreign(root) == 1);
  const Any second_owner = root;
  CHECK(count_foreign(root) == 0);
}

TEST_CASE("freed nodes give their memory back") {
  if (is_sanitized()) return;  // There is no pool.
  const auto resident_mib = [] {
    size_t total = 0;
    size_t resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return resident * sysconf(_SC_PAGESIZE) >> 20U;
  };
  const Ref<Expr> one = 1;
  Ref<Expr> chain = one;
  for (int i = 0; i < 6'000'000; ++i) chain = add(std::move(chain), one);
  const size_t full = resident_mib();
  chain = nullptr;
  CHECK(resident_mib() + 100 < full);
}
