// A module that type checkers read as stubs, and that finds the real classes when it is run.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "python_names.h"

namespace noderef::generate {
namespace {

using Fields = std::span<const nr_field* const>;

constexpr size_t kLineWidth = 100;

constexpr std::string_view kPreamble = R"("""Typed classes and functions for noderef.

Written by `noderef generate python`: do not edit. Load their plugin or schema before using them.
"""

# mypy: disable-error-code="override"
# ruff: noqa
# fmt: off

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins as _b
    import collections.abc as _abc
    import typing as _t

    import noderef as _nr
)";

// A docstring, or "..." if there is no text.
std::string body(std::string_view doc, size_t depth) {
  const std::string indent(depth * 4, ' ');
  const std::vector<std::string> lines = wrap(doc, kLineWidth - indent.size() - 6);
  if (lines.empty()) return indent + "...\n";
  std::string text = indent + R"(""")";
  for (const std::string& line : lines) {
    const std::string literal = python_string(line);
    if (&line != lines.data()) text += line.empty() ? "\n" : "\n" + indent;
    text += literal.substr(1, literal.size() - 2);
  }
  return text + "\"\"\"\n";
}

class Writer {
 public:
  explicit Writer(const Request& request) : request_(request), module_(request) {}

  std::string write() {
    text_ = kPreamble;
    if (module_.imports_ir()) text_ += "    import noderef.ir as _ir\n";
    std::string classes, functions;
    for (const nr_type* type : module_.types()) {
      add_class(type);
      classes += table_row(module_.class_name(type), type->key);
    }
    for (const auto& [name, function] : request_.functions) {
      if (methods_.contains(name)) continue;
      const auto has_same_end = [&, &name = name](const NamedFunction& other) {
        return last_part(other.name) == last_part(name);
      };
      const bool is_unique =
          std::count_if(request_.functions.begin(), request_.functions.end(), has_same_end) == 1;
      const std::string python_name = module_.claim_function_name(name, is_unique);
      add_function(python_name, *function, false);
      functions += table_row(python_name, name);
    }
    return text_ + fmt::format(
                       "\nelse:\n    import noderef.generated as _nr\n\n"
                       "    _nr.export(globals(), classes={{\n{}    }}, functions={{\n{}    }})\n",
                       classes, functions);
  }

 private:
  static std::string last_part(const std::string& name) { return name.substr(name.rfind('.') + 1); }

  static std::string table_row(const std::string& name, const std::string& registered) {
    return fmt::format("        {}: {},\n", python_string(name), python_string(registered));
  }

  // A method's first parameter is its node.
  void add_def(const std::string& name, bool is_method, Fields params, bool is_variadic,
               const std::string& result, std::string_view doc) {
    const size_t depth = is_method ? 2 : 1;
    const std::string indent(depth * 4, ' ');
    const std::vector<std::string> names = python_field_names(params);
    Scope scope;
    for (const std::string& each : names) scope.reserve(each);
    std::vector<std::string> parts;
    if (is_method) parts.push_back(scope.claim("self"));
    bool optional = false;
    bool keyword_only = false;
    for (size_t index = 0; index < params.size(); ++index) {
      const bool has_default = params[index]->default_value.kind != NR_ABSENT;
      if (optional && !has_default && !std::exchange(keyword_only, true)) parts.emplace_back("*");
      optional |= has_default;
      parts.push_back(fmt::format("{}: {}{}", names[index], module_.accepted(params[index]->spec),
                                  has_default ? " = ..." : ""));
    }
    if (is_variadic && !keyword_only)
      parts.push_back(fmt::format("*{}: _t.Any", scope.claim("args")));
    text_ += fmt::format("\n{}def {}(\n", indent, name);
    for (const std::string& part : parts) text_ += fmt::format("{}    {},\n", indent, part);
    text_ += fmt::format("{}) -> {}:\n{}", indent, result, body(doc, depth + 1));
  }

  void add_function(const std::string& name, const nr_function& function, bool is_method) {
    const size_t skipped = is_method && function.param_count != 0 ? 1 : 0;
    add_def(name, is_method, Fields(function.params, function.param_count).subspan(skipped),
            (function.flags & NR_FUNCTION_VARIADIC) != 0,
            function.result != nullptr ? module_.held(function.result) : "None", function.doc);
  }

  void add_class(const nr_type* type) {
    const std::string key = type->key;
    const Fields fields(type->fields, type->field_count);
    const std::vector<std::string> names = python_field_names(fields);
    text_ += fmt::format("\n    class {}({}):\n{}\n        __match_args__ = (",
                         module_.class_name(type), module_.class_name(type->parent),
                         body(key + (*type->doc != '\0' ? ": " : "") + type->doc, 2));
    for (const std::string& name : names) text_ += python_string(name) + ", ";
    text_ += ")\n";
    if ((type->flags & NR_TYPE_ABSTRACT) == 0) add_def("__init__", true, fields, false, "None", "");
    for (const nr_field* field : own_fields(type)) {
      text_ += fmt::format("\n        @_b.property\n        def {}(self) -> {}:\n{}",
                           names[field->index], module_.held(field->spec), body(field->doc, 3));
    }
    if (key == "IntImm") add_def("__index__", true, {}, false, "_b.int", "");
    if (key == "FloatImm") add_def("__float__", true, {}, false, "_b.float", "");
    for (const auto& [name, function] : request_.functions) {
      std::string method = last_part(name);
      if (name.size() != key.size() + 1 + method.size() || !name.starts_with(key + '.') ||
          std::find(names.begin(), names.end(), method) != names.end()) {
        continue;
      }
      if (is_python_keyword(method)) method += '_';
      add_function(method, *function, true);
      methods_.insert(name);
    }
  }

  const Request& request_;
  PythonModule module_;
  std::set<std::string> methods_;
  std::string text_;
};

}  // namespace

std::string python(const Request& request) { return Writer(request).write(); }

}  // namespace noderef::generate
