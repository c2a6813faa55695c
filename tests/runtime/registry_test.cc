#include <algorithm>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

nr_field_desc field(const char* name, const char* spec, uint32_t offset = 0) {
  nr_field_desc desc{};
  desc.size = sizeof desc;
  desc.name = name;
  desc.spec = spec;
  desc.offset = offset;
  return desc;
}

const nr_type* declare(const char* key, const std::vector<nr_field_desc>& fields,
                       const char* parent = nullptr,
                       nr_error* (*enter)(const nr_type_desc*,
                                          const nr_type**) = nr_type_register) {
  nr_type_desc desc{};
  desc.size = sizeof desc;
  desc.key = key;
  desc.parent = parent;
  desc.fields = fields.data();
  desc.field_count = fields.size();
  const nr_type* type = nullptr;
  check(enter(&desc, &type));
  return type;
}

template <class Body>
void together(const char* origin, Body body) {
  check(nr_register_together(
      origin, [](void* context) { return guard(*static_cast<Body*>(context)); }, &body));
}

std::string canonical_spec(const char* text) {
  const nr_spec* spec = nullptr;
  check(nr_spec_parse(text, &spec));
  return spec->text;
}

}  // namespace

TEST_CASE("a declaration can be read back") {
  const nr_type* conv = find_type("test.Conv");
  const nr_field* groups = nullptr;
  check(nr_type_field(conv, "groups", &groups));
  CHECK(std::string(groups->doc) == "Partitions.");
  CHECK(std::string(groups->spec->text) == "i32");
  CHECK(groups->offset == offsetof(Conv, groups));
  CHECK((groups->min.as.integer == 1 && groups->max.kind == NR_NONE &&
         groups->default_value.as.integer == 1));
  CHECK(std::string(conv->fields[6]->spec->text) == "Enum<test.Rounding:up,down,nearest=5>");
  const std::vector<String> keys = type_keys().to_vector();
  CHECK(std::count(keys.begin(), keys.end(), "test.Conv") == 1);
}

TEST_CASE("C++, the C ABI and a schema declare the same thing") {
  CHECK(declare("test.Add", {field("a", "test.Expr"), field("b", "test.Expr")}, "test.Expr") ==
        type_of<Add>());
  load_schema_text(R"({"types": [{"key": "test.Add", "parent": "test.Expr", "fields": [
      {"name": "a", "type": "test.Expr"}, {"name": "b", "type": "test.Expr"}]}]})");
  CHECK(find_type("test.Add") == type_of<Add>());
}

TEST_CASE("fields are laid out as C lays out a struct whose first member is the parent") {
  const nr_type* parent = declare("layout.Parent", {field("small", "u8")});
  const nr_type* child = declare(
      "layout.Child", {field("a", "bool"), field("b", "dtype"), field("c", "i32?")}, parent->key);
  CHECK((child->fields[1]->offset == 24 && child->fields[2]->offset == 26 &&
         child->fields[3]->offset == 32));
  CHECK(child->instance_size == 48);
  CHECK_ERROR("field 'b': the client has it at offset 17, the library at 20",
              declare("layout.Wrong", {field("a", "u8", 16), field("b", "i32", 17)}));
}

TEST_CASE("another schema under a taken key is refused, naming the field") {
  declare("drift.T", {field("a", "i32"), field("b", "i32")});
  for (const auto enter : {nr_type_register, nr_type_expect}) {
    CHECK_ERROR("conflict: drift.T is registered by the program",
                declare("drift.T", {}, nullptr, enter));
    CHECK_ERROR("field 'b' is number 2 there and 1 here",
                declare("drift.T", {field("b", "i32"), field("a", "i32")}, nullptr, enter));
    CHECK_ERROR("field 'b' is there but not here",
                declare("drift.T", {field("a", "i32")}, nullptr, enter));
    CHECK_ERROR("field 'b' is i32 there and i64 here",
                declare("drift.T", {field("a", "i32"), field("b", "i64")}, nullptr, enter));
  }
  CHECK_ERROR("no type is called 'drift.Missing'",
              declare("drift.Missing", {}, nullptr, nr_type_expect));
}

TEST_CASE("bad declarations are refused") {
  CHECK_ERROR("is not a type key", declare("has space", {}));
  CHECK_ERROR("is not a type key", declare("i32", {}));
  CHECK_ERROR("is not an identifier", declare("bad.A", {field("a.b", "i32")}));
  CHECK_ERROR("has the field 'a' twice", declare("bad.A", {field("a", "test.Expr")}, "test.Add"));
  CHECK_ERROR("the parent of 'bad.A': no type is called", declare("bad.A", {}, "bad.Nothing"));
  CHECK_ERROR("cannot derive from Array", declare("bad.A", {}, "Array"));
  CHECK_ERROR("field 'a': 'Array<i32' is not a spec: expected '>' at position 9",
              declare("bad.A", {field("a", "Array<i32")}));
  nr_field_desc bounded = field("a", "i32");
  bounded.min = nr_int(1);
  bounded.default_value = nr_int(0);
  CHECK_ERROR("field 'a': its default: must be at least 1", declare("bad.A", {bounded}));

  std::string parent = "Node";
  CHECK_ERROR(
      "has more than 31 ancestors", for (int i = 0; i < 40; ++i) {
        parent = declare(("deep.T" + std::to_string(i)).c_str(), {}, parent.c_str())->key;
      });
}

TEST_CASE("specs have one spelling") {
  CHECK(canonical_spec(" Map< str , Array<i32?> >? ") == "Map<str,Array<i32?>>?");
  CHECK(canonical_spec("Array") == "Array<any>");
  CHECK(canonical_spec("any?") == "any");
  CHECK(canonical_spec("Enum<E: a = 0, b=1, c=-4, d,>") == "Enum<E:a,b,c=-4,d>");
  CHECK_ERROR("a new member's name", canonical_spec("Enum<E:a,a>"));
  std::string nested;
  for (int i = 0; i < 100'000; ++i) nested += "Array<";
  CHECK_ERROR("at most 16 levels", canonical_spec(nested.c_str()));
}

TEST_CASE("a failed group of registrations leaves nothing") {
  const AttributeTable cost("undo.cost");
  const auto body = [&] {
    declare("undo.T", {field("a", "i32")});
    register_function("undo.f", "", {}, [] { return 1; });
    load_schema_text(R"({"types": [{"key": "undo.FromSchema"}]})");
    cost.set(type_of<Add>(), 3);
    CHECK(get(make("undo.T", {{"a", 2}}), "a").as<int>() == 2);
  };
  CHECK_ERROR("gave up", together("first", [&] {
                body();
                together("inner", [] { declare("undo.Kept", {}); });
                throw Error(NR_ERROR_RUNTIME, "gave up");
              }));
  CHECK_ERROR("no type is called", find_type("undo.T"));
  CHECK_ERROR("no type is called", find_type("undo.FromSchema"));
  CHECK(nr_function_lookup("undo.f") == nullptr);
  CHECK(cost.find(type_of<Add>()) == nullptr);
  CHECK(std::string(find_type("undo.Kept")->origin) == "inner");

  together("second", body);
  CHECK(std::string(Function::find("undo.f").get()->origin) == "second");
  CHECK_ERROR("undo.f is registered by second, and again by third", together("third", body));
}

TEST_CASE("a deferred type is listed at once and registered on first look-up") {
  static int provided = 0;
  const char* keys[] = {"lazy.Child", "lazy.Parent"};
  check(nr_type_defer(
      keys, 2,
      [](void*, const char* key) {
        ++provided;
        return guard(
            [&] { declare(key, {}, std::string(key) == "lazy.Child" ? "lazy.Parent" : nullptr); });
      },
      nullptr));
  const std::vector<String> listed = type_keys().to_vector();
  CHECK(std::count(listed.begin(), listed.end(), "lazy.Child") == 1);
  CHECK(provided == 0);
  CHECK(find_type("lazy.Child")->parent == find_type("lazy.Parent"));
  CHECK(provided == 2);
}

TEST_CASE("attributes fall back to the nearest ancestor, also for later types") {
  const AttributeTable table("test.cost");
  table.set(type_of<Expr>(), 1);
  AttributeTable("test.cost").set(type_of<Add>(), "two");
  CHECK(table.find(type_of<Int>())->as<int>() == 1);
  CHECK(table.find(declare("test.LateAdd", {}, "test.Add"))->as<String>() == "two");
  CHECK(table.find(type_of<Conv>()) == nullptr);
  CHECK_ERROR("conflict: the attribute 'test.cost' of test.Add", table.set(type_of<Add>(), 3));
}

TEST_CASE("a verifier that is set later also guards existing subtypes") {
  const nr_type* parent = declare("late.Parent", {});
  declare("late.Child", {}, "late.Parent");
  const Function refuse = Function::make([](const Node&) { throw Error(NR_ERROR_VALUE, "never"); });
  check(nr_type_set_hook(parent, NR_HOOK_VERIFY, refuse.get()));
  CHECK_ERROR("late.Child: never", make("late.Child"));
}

TEST_CASE("a spec forgets a type whose registration was undone") {
  const nr_spec* spec = nullptr;
  check(nr_spec_parse("undone.Leaf", &spec));
  Any stale;
  CHECK_ERROR("undo", together("undone", [&] {
                stale = make(declare("undone.Leaf", {}));
                CHECK(nr_fits(spec, stale.raw()));
                throw Error(NR_ERROR_RUNTIME, "undo");
              }));
  declare("undone.Leaf", {field("wider", "i64")});
  CHECK_FALSE(nr_fits(spec, stale.raw()));
}
