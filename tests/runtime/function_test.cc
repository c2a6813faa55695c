#include <stdexcept>

#include "support/check.h"
#include "support/dialect.h"

using namespace test;

TEST_CASE("a typed lambda is called by position or keyword, and reads back") {
  register_function("test.scale", "Multiplies.", {"value", {"by", 2}},
                    [](int32_t value, double by) { return value * by; });
  const Function scale = Function::find("test.scale");
  CHECK(scale(3, 0.5).as<double>() == 1.5);
  CHECK(scale(3).as<double>() == 6.0);
  CHECK(scale(3, 3).as<double>() == 9.0);
  CHECK(scale.call_with({}, {{"by", 4}, {"value", 1}}).as<double>() == 4.0);

  const nr_function* info = scale.get();
  CHECK(std::string(info->doc) == "Multiplies.");
  CHECK((std::string(info->params[1]->name) == "by" &&
         info->params[1]->default_value.as.real == 2.0));
  CHECK((std::string(info->params[0]->spec->text) == "i32" &&
         std::string(info->result->text) == "f64"));

  CHECK_ERROR("type: test.scale, parameter 'value': it is required", scale());
  CHECK_ERROR("test.scale takes 2 arguments, but got 3", scale(1, 2, 3));
  CHECK_ERROR("parameter 'value': expected int32, got the string", scale("x"));
  CHECK_ERROR("overflow: test.scale, parameter 'value'", scale(int64_t{1} << 40));
  CHECK_ERROR("has no parameter 'bye'. Did you mean 'by'?", scale.call_with({1}, {{"bye", 1}}));
  CHECK_ERROR("got the parameter 'value' twice", scale.call_with({1}, {{"value", 1}}));
  CHECK_ERROR("no function is called 'test.scal'. Did you mean 'test.scale'?",
              Function::find("test.scal"));
  CHECK_ERROR("conflict: the function test.scale", register_function("test.scale", "", {}, [] {}));
  CHECK_ERROR("takes 1 arguments but names 2", Function::make("f", "", {"a", "b"}, [](int) {}));
}

TEST_CASE("arguments are converted as fields are") {
  const Function sum =
      Function::make([](const Array<Expr>& items, const Optional<Int>& last, Rounding rounding) {
        return items.size() + (last ? last->value : 0) + static_cast<int>(rounding);
      });
  CHECK(sum(Array<int64_t>{1, 2}, nullptr, "nearest").as<int>() == 7);
  CHECK(sum(Array<Any>(), number(10), Rounding::down).as<int>() == 11);
}

TEST_CASE("a function named after a type is a method of it and its subtypes") {
  register_function("test.Expr.kind", "", {"self"},
                    [](const Ref<Expr>& self) { return self.type_key(); });
  CHECK(Function::method(type_of<Add>(), "kind")(add(1, 2)).as<String>() == "test.Add");
  CHECK_ERROR("test.Add has no method 'kinds'. Did you mean 'kind'?",
              Function::method(type_of<Add>(), "kinds"));
  CHECK_ERROR("has no method", Function::method(type_of<Conv>(), "kind"));
  nr_array* names = nullptr;
  check(nr_method_names(type_of<Int>(), &names));
  CHECK(print(Array<String>(adopt, names)) == R"(["kind"])");
}

TEST_CASE("no exception crosses the C ABI") {
  const auto message_of = [](const Function& function) {
    nr_any result;
    return std::string(Error(nr_call(function.get(), nullptr, 0, &result)).what());
  };
  CHECK(message_of(Function::make([] { throw std::out_of_range("too far"); })) == "too far");
  CHECK(message_of(Function::make([] { throw std::bad_alloc(); })) == "out of memory");
  // NOLINTNEXTLINE(bugprone-std-exception-baseclass)
  CHECK(message_of(Function::make([] { throw 42; })) ==
        "a C++ exception that is not a std::exception");
}

TEST_CASE("a foreign payload survives the places that are added to its error") {
  static int owner = 0;
  int releases = 0;
  const auto fail = [&](const Ref<Int>&) -> Any {
    throw Error(nr_error_new_foreign(NR_ERROR_RUNTIME, "mine", &owner, &releases,
                                     [](void* count) { ++*static_cast<int*>(count); }));
  };
  try {
    rewrite<Int>(add(1, 2), fail);
  } catch (const Error& error) {
    CHECK(nr_error_payload(error.at("somewhere").raw(), &owner) == &releases);
    CHECK(nr_error_payload(error.raw(), &releases) == nullptr);
    CHECK(releases == 0);
  }
  CHECK(releases == 1);
}

TEST_CASE("calls and callbacks leak nothing, whatever they do with an argument") {
  const LiveCount live;
  {
    Any kept;
    const Function callbacks[] = {
        Function::make([&](const Any& value) { kept = value; }),
        Function::make([](const Any&) {}),
        Function::make([](const Any& value) { return value; }),
        Function::make([](const Array<Expr>&) { throw Error(NR_ERROR_VALUE, "no"); }),
        Function::make([](int) {}),
    };
    const Function apply =
        Function::make([](const Function& callback, const Any& value) { return callback(value); });
    int failures = 0;
    for (int i = 0; i < bulk(100'000); ++i) {
      nr_error* error = guard([&] { apply(callbacks[i % 5], Array<Any>{number(i), i + 10'000}); });
      failures += error != nullptr ? 1 : 0;
      nr_error_free(error);
    }
    CHECK(failures == bulk(40'000));
  }
  CHECK(live.growth() == 0);
}
