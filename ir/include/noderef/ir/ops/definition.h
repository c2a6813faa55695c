// Defining ops. A definition is a node type whose key is the op's name and whose fields are its
// attributes, with their kinds, defaults, docs and bounds:
//
//   struct Scale {
//     NR_NODE(Scale, "demo.scale", ops::Definition, "Multiplies by a constant.");
//     float NR_FIELD(factor, "The constant.", .min = 0) = 1.0;
//
//     static constexpr ops::Signature signature{.operands = 1, .results = 1};
//     void verify_op(const ops::Operation& op) const;      optional; throws to refuse
//   };
//
// So it is listed, remembers its plugin, and is rolled back with it, like any other type.
#pragma once

#include "noderef/ir/ops/program.h"

namespace noderef::ops {

struct Definition {
  NR_NODE(Definition, "ops.Definition", Node,
          "The attributes of a registered op. A subtype's key is the op's name.", .abstract = true);
};

inline constexpr int32_t kAnyNumber = -1;

struct Signature {
  int32_t operands = kAnyNumber;
  int32_t results = kAnyNumber;
  int32_t regions = 0;
  bool extra_attributes = false;  // Whether attributes that are not fields are kept or refused.
};

// Gives a subtype of Definition its signature and its verifier, which takes the attributes, as a
// node of that type, and the Operation. A second call for one type is an error unless `replace` is
// set.
NR_API void define(const nr_type* definition, const Signature& signature,
                   const Optional<Function>& verifier = nullptr, bool replace = false);

// The attributes for the fields of a definition's node. Throws if the op is not registered.
NR_API Attributes attributes_of(const Ref<Definition>& fields);

// The sorted names of the registered ops.
NR_API Array<String> op_names();

// A registered op's name, doc, origin, signature and attributes, as plain data.
NR_API Map<String, Any> describe(const String& name);

template <class Def>
void register_op() {
  register_types<Def>();
  Optional<Function> verifier;
  if constexpr (requires { &Def::verify_op; }) {
    verifier = Function::make([](const Def& self, const Operation& op) { self.verify_op(op); });
  }
  define(type_of<Def>(), Def::signature, verifier);
}

template <class... Defs>
void register_ops() {
  (register_op<Defs>(), ...);
}

}  // namespace noderef::ops
