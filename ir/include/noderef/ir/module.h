// Modules, and the names that they define.
#pragma once

#include "noderef/ir/relay.h"

namespace noderef::ir {

struct GlobalVar {
  NR_NODE(GlobalVar, "GlobalVar", RelayExpr, "Names a function of the module.");
  String NR_FIELD(name_hint, "The name, by which it compares.") = required;
  NR_IR_ANNOTATIONS;
  Optional<StructInfo> NR_FIELD(struct_info_, "What Relax knows of the function.",
                                .ignored = true) = nullptr;

  static Ref<GlobalVar> coerce(const Any& value) {
    return value.is<String>() ? make<GlobalVar>({.name_hint = value.as<String>()}) : nullptr;
  }
};

struct IRModule {
  NR_NODE(IRModule, "IRModule", Node, "Named functions and types.");
  Map<GlobalVar, BaseFunc> NR_FIELD(functions, "The functions.") = required;
  Map<GlobalTypeVar, Type> NR_FIELD(type_definitions, "The data types.") = {};
  Optional<DictAttrs> NR_FIELD(attrs, "Notes for passes.") = nullptr;
  Map<String, Array<GlobalInfo>> NR_FIELD(global_infos, "Devices and meshes, by kind.") = {};
  // These two only repeat the keys above, so a module that leaves them out is the same module.
  Map<String, GlobalVar> NR_FIELD(global_var_map_, "TVM's index of `functions` by name.",
                                  .ignored = true) = {};
  Map<String, GlobalTypeVar> NR_FIELD(global_type_var_map_,
                                      "TVM's index of `type_definitions` by name.",
                                      .ignored = true) = {};
  Optional<SourceMap> NR_FIELD(source_map, "The texts that spans point into.",
                               .ignored = true) = nullptr;
};

}  // namespace noderef::ir
