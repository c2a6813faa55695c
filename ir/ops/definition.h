// What the registry knows of an op, and the checks and conversions that follow from it.
#pragma once

#include "nodes.h"

namespace noderef::ops {

class OpInfo {
 public:
  // An op that is not registered has no type, and any attributes are fine for it.
  explicit OpInfo(const String& name);
  explicit OpInfo(const nr_type* type);

  const nr_type* type() const { return type_; }
  const Signature& signature() const { return signature_; }

  // Whether `define` was called for the type or for an ancestor.
  bool is_defined() const { return defined_; }

  // The attribute for a value that a user gave, or null to have none.
  Ref<Attribute> to_attribute(const String& key, const Any& value) const;

  // Converts every value and fills in the defaults. Declared attributes come first.
  Attributes complete(const PlainAttributes& given) const;

  // The attributes as a node of the op's type, which runs all of that type's checks.
  Ref<Definition> decode(const Attributes& attributes) const;

  void verify(const Operation& op) const;

  // The checks that an op can pass before its regions are filled. `op` need not be a node yet.
  // Returns the decoded attributes of a registered op.
  Ref<Definition> verify_without_verifier(const Operation& op) const;

  // The default of an attribute, or null.
  Ref<Attribute> default_of(std::string_view key) const;

  // An error for a name that is neither declared nor among `present`.
  Error no_such_attribute(std::string_view op, std::string_view key,
                          std::vector<std::string> present = {}) const;

 private:
  const nr_field* field(std::string_view key) const;

  const nr_type* type_ = nullptr;
  Signature signature_{.regions = kAnyNumber, .extra_attributes = true};
  const Function* verifier_ = nullptr;
  bool defined_ = false;
};

// Operation::attribute, for an op that is in pieces.
Ref<Attribute> find_attribute(const String& op, const Attributes& attributes,
                              const Attributes& result_attributes, std::string_view key,
                              const nr_type* type);

}  // namespace noderef::ops
