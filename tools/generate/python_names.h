// How Python spells the registry's names and specs.
#pragma once

#include <map>

#include "generate.h"

namespace noderef::generate {

// The names that the package gives to these fields or parameters: `lambda` is `lambda_`.
std::vector<std::string> python_field_names(std::span<const nr_field* const> fields);

bool is_python_keyword(std::string_view name);

// Text as a string literal, in which every character stays text.
std::string python_string(std::string_view text);

// The top-level names of one generated module. It refers to other modules as _b (builtins),
// _abc (collections.abc), _t (typing), _nr (noderef) and _ir (noderef.ir).
class PythonModule {
 public:
  explicit PythonModule(const Request& request);

  // Those to declare, parents first. The ir types that were not asked for come from noderef.ir.
  const Types& types() const { return types_; }
  bool imports_ir() const { return imports_ir_; }

  std::string class_name(const nr_type* type) const;
  std::string claim_function_name(const std::string& name, bool last_part_is_unique);

  // The type of what reading gives, and of what is accepted.
  std::string held(const nr_spec* spec) const { return annotation(spec, false); }
  std::string accepted(const nr_spec* spec) const { return annotation(spec, true); }

 private:
  void name_classes(const Types& group, const Types& declared);
  std::string annotation(const nr_spec* spec, bool is_input) const;
  std::string object_annotation(const nr_spec* spec, bool is_input) const;

  Types types_;
  bool imports_ir_ = false;
  std::map<const nr_type*, std::string> names_;
  Scope scope_ = {"_b", "_abc", "_t", "_nr", "_ir", "TYPE_CHECKING", "annotations", "globals"};
};

}  // namespace noderef::generate
