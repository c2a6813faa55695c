// What code is compiled for.
#pragma once

#include "noderef/declare.h"

namespace noderef::ir {

struct TargetKind {
  NR_NODE(TargetKind, "TargetKind", Node, "A code generator.", .uniqued = true);
  String NR_FIELD(name, "Such as \"llvm\" or \"cuda\".") = required;

  static Ref<TargetKind> coerce(const Any& value) {
    return value.is<String>() ? make<TargetKind>({.name = value.as<String>()}) : nullptr;
  }
};

struct Target {
  NR_NODE(Target, "Target", Node, "A code generator and its options.");
  Ref<TargetKind> NR_FIELD(kind, "The code generator.") = required;
  Optional<Target> NR_FIELD(host, "The target of the code that launches this one's.") = nullptr;
  String NR_FIELD(tag, "The name of a preset.") = "";
  Array<String> NR_FIELD(keys, "The families that it belongs to, such as \"cpu\".") = {};
  Map<String, Any> NR_FIELD(attrs, "Its options.") = {};
  Optional<Map<String, Any>> NR_FIELD(features, "What the options imply.",
                                      .ignored = true) = nullptr;
};

}  // namespace noderef::ir
