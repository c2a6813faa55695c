// Careless C callers get errors.
#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

bool fails(nr_error* error) {
  nr_error_free(error);
  return error != nullptr;
}

}  // namespace

TEST_CASE("the version is checked") {
  CHECK(nr_abi_version() == NR_ABI_VERSION);
  CHECK_FALSE(fails(nr_abi_check(NR_ABI_VERSION)));
  CHECK_ERROR("built for noderef ABI 2.0, but this library has 1.", check(nr_abi_check(2U << 16U)));
  CHECK(fails(nr_abi_check(NR_ABI_VERSION + 1)));
}

TEST_CASE("wrong kinds, malformed values and bad indices are errors") {
  const Ref<Expr> node = number(100);
  const Array<int64_t> array = {1};
  nr_any out;
  const nr_entry* entry = nullptr;
  CHECK_ERROR("expected a node, got an Array", check(nr_get(array.raw(), "a", &out)));
  CHECK_ERROR("index: test.Int has 1 fields, so no field 1", check(nr_get_at(node.raw(), 1, &out)));
  CHECK_ERROR("expected an Array",
              check(nr_array_get(reinterpret_cast<const nr_array*>(node.raw()), 0, &out)));
  CHECK_ERROR("expected a Map",
              check(nr_map_find(reinterpret_cast<const nr_map*>(node.raw()), nr_int(1), &entry)));
  CHECK_ERROR("expected a Function",
              check(nr_call(reinterpret_cast<const nr_function*>(node.raw()), nullptr, 0, &out)));
  for (const nr_any malformed : {nr_any{99, {2}}, nr_any_of(NR_OBJECT, 0), nr_any_of(NR_STRING, 0),
                                 nr_any_of(NR_BOOL, 2), nr_any_of(NR_UINT, 1)}) {
    nr_object* made = nullptr;
    nr_array* list = nullptr;
    uint64_t hash = 0;
    for (const nr_type* type :
         {type_of<Box>(), type_of<Add>(), type_of<Conv>(), type_of<Scalars>()}) {
      CHECK(fails(nr_make_positional(type, &malformed, 1, NR_MOVE, &made)));
    }
    CHECK(fails(nr_make_positional(nullptr, &malformed, 1, NR_MOVE, &made)));
    CHECK(fails(nr_array_make(NR_STORE_ANYS, &malformed, 1, NR_MOVE, &list)));
    CHECK(fails(nr_hash(malformed, 0, &hash)));
  }
}

TEST_CASE("moved values are taken even when the call fails") {
  const LiveCount live;
  const nr_any values[] = {Any(number(100)).release(), Any("not an expression").release()};
  nr_object* made = nullptr;
  CHECK(fails(nr_make_positional(type_of<Add>(), values, 2, NR_MOVE, &made)));
  CHECK(live.growth() == 0);
}

TEST_CASE("a descriptor from an older or a newer client is read up to its size") {
  struct {
    nr_type_desc desc;
    uint64_t later_member;
  } newer = {{}, 1};
  newer.desc.size = sizeof newer;
  newer.desc.key = "sized.Newer";
  CHECK_FALSE(fails(nr_type_register(&newer.desc, nullptr)));

  nr_type_desc older{};
  older.key = "sized.Older";
  older.field_count = 99;
  CHECK_ERROR("the `size` of the type descriptor is not set",
              check(nr_type_register(&older, nullptr)));
  older.size = offsetof(nr_type_desc, fields);
  CHECK_FALSE(fails(nr_type_register(&older, nullptr)));
}

TEST_CASE("a message is UTF-8 whatever it quotes") {
  const Error error = Error(NR_ERROR_VALUE, "bad \xff").at("in \xc3", ".\x80");
  CHECK(std::string(error.what()) == R"(in \xc3: bad \xff)");
  CHECK(std::string(error.path()) == R"(.\x80)");
}
