// What the tests of operations share.
#pragma once

#include "noderef/ir/shape.h"
#include "support/check.h"

using namespace noderef;
using namespace noderef::ops;

// Each test case is a method of this, so that it finds the plugin loaded.
struct WithIr {
  WithIr() { check(nr_ir_load()); }

  static Ref<Type> f32() { return BuiltinType::get("f32"); }
  static Ref<Type> i32() { return BuiltinType::get("i32"); }

  // The result of a new op that is not registered.
  static Ref<Value> emit(const Builder& builder, const char* name, const Operands& operands = {}) {
    return builder.result(builder.build(name, operands, {}, {f32()}));
  }

  static std::string names(const Builder& builder) {
    std::string text;
    for (const OpId op : builder.find()) text += (text.empty() ? "" : " ") + builder.name(op).str();
    return text;
  }

  // A path that the build passes in.
  static std::string path_in(const char* variable) {
    const char* path = std::getenv(variable);
    INFO("run this through meson test, which sets " << variable);
    REQUIRE(path != nullptr);
    return path;
  }
};

#define OPS_TEST(name) TEST_CASE_METHOD(WithIr, name)
