#include "python_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "noderef/array.h"

namespace noderef::generate {
namespace {

// An origin is "NAME (PATH)".
bool is_from_ir(const nr_type* type) { return std::string_view(type->origin).starts_with("ir ("); }

bool contains(const Types& types, const nr_type* type) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

bool starts_like_a_name(const std::string& text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9');
}

Types all_ir_types() {
  nr_array* keys = nullptr;
  check(nr_type_keys(&keys));
  Types types;
  for (const String& key : Array<String>(adopt, keys)) {
    const nr_type* type = nullptr;
    check(nr_type_find(std::string(std::string_view(key)).c_str(), &type));
    if (is_from_ir(type)) types.push_back(type);
  }
  return types;
}

// From the shortest: Var, RelaxVar, RelaxExprVar.
std::vector<std::string> candidate_names(const std::string& key) {
  const size_t last_dot = key.rfind('.');
  if (last_dot == std::string::npos) return {key};
  const std::string last = key.substr(last_dot + 1);
  return {last, pascal_case(words_of(key.substr(0, key.find('.')))) + last,
          pascal_case(words_of(key.substr(0, last_dot))) + last};
}

// Whether the target type's own coercion turns this value into a node.
bool coerces(const nr_spec* spec, const Any& sample) {
  Any converted;
  nr_error* error = nr_convert(spec, sample.raw(), converted.out());
  nr_error_free(error);
  return error == nullptr;
}

}  // namespace

bool is_python_keyword(std::string_view name) {
  static const std::set<std::string_view> keywords = {
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  return keywords.contains(name);
}

std::vector<std::string> python_field_names(std::span<const nr_field* const> fields) {
  std::set<std::string> taken;
  for (const nr_field* field : fields) taken.emplace(field->name);
  std::vector<std::string> names;
  for (const nr_field* field : fields) {
    std::string& name = names.emplace_back(field->name);
    if (is_python_keyword(name) || (name.starts_with("__") && name.ends_with("__"))) {
      name.erase(name.find_last_not_of('_') + 1).erase(0, name.find_first_not_of('_'));
      if (!starts_like_a_name(name)) name.insert(name.begin(), 'f');
      while (is_python_keyword(name) || !taken.insert(name).second) name += '_';
    }
  }
  return names;
}

std::string python_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
      literal += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      if (c == '"' || c == '\\') literal += '\\';
      literal += c;
    }
  }
  return literal + '"';
}

PythonModule::PythonModule(const Request& request) {
  Types others;
  for (const nr_type* type : closure(request)) {
    const bool is_imported = is_from_ir(type) && !contains(request.types, type);
    imports_ir_ |= is_imported;
    if (!is_imported) types_.push_back(type);
    if (!is_from_ir(type)) others.push_back(type);
  }
  // An ir type has one name in every module, so that one module can find it in another.
  name_classes(all_ir_types(), types_);
  name_classes(others, types_);
}

void PythonModule::name_classes(const Types& group, const Types& declared) {
  std::map<std::string, int> uses;
  for (const nr_type* type : group) {
    const std::vector<std::string> names = candidate_names(type->key);
    for (const std::string& name : std::set(names.begin(), names.end())) ++uses[name];
  }
  for (const nr_type* type : group) {
    const std::vector<std::string> names = candidate_names(type->key);
    std::string name = *std::find_if(names.begin(), names.end() - 1,
                                     [&](const std::string& each) { return uses[each] == 1; });
    // Relax repeats the names of many of Relay's attrs.
    if (std::string_view(type->key).starts_with("relay.attrs.")) name = names.front();
    if (is_python_keyword(name)) name += '_';
    names_[type] = contains(declared, type) ? scope_.claim(name) : "_ir." + name;
  }
}

std::string PythonModule::class_name(const nr_type* type) const {
  return is_built_in(type) ? std::string("_nr.") + type->key : names_.at(type);
}

std::string PythonModule::claim_function_name(const std::string& name, bool last_part_is_unique) {
  std::string chosen = name.substr(name.rfind('.') + 1);
  const auto is_taken = [&](const auto& entry) { return entry.second == chosen; };
  if (!last_part_is_unique || std::any_of(names_.begin(), names_.end(), is_taken)) chosen = name;
  const auto is_punctuation = [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; };
  std::replace_if(chosen.begin(), chosen.end(), is_punctuation, '_');
  if (!starts_like_a_name(chosen)) {
    chosen = "f_" + chosen;
  }
  return scope_.claim(is_python_keyword(chosen) ? chosen + '_' : chosen);
}

std::string PythonModule::object_annotation(const nr_spec* spec, bool is_input) const {
  const std::string_view key = spec->key;
  const auto part = [&](const nr_spec* inner, bool as_input) {
    return inner != nullptr ? annotation(inner, as_input) : "_t.Any";
  };
  if (key == "Array") {
    return fmt::format("{}[{}]", is_input ? "_abc.Sequence" : "_nr.Array",
                       part(spec->item, is_input));
  }
  if (key == "Map") {
    return fmt::format("{}[{}, {}]", is_input ? "_abc.Mapping" : "_nr.Map",
                       part(spec->map_key, false), part(spec->item, is_input));
  }
  if (key == "Bytes") return "_b.bytes";
  if (key == "Function") return "_abc.Callable[..., _t.Any]";
  // Lists, bytes and the arrays of any library become objects on the way in.
  if (key == "Object" || (key == "Tensor" && is_input)) return "_t.Any";
  const nr_type* type = type_named_by(spec);
  if (type == nullptr) return "_nr.Node";
  std::string text = class_name(type);
  if (is_input) {
    text += coerces(spec, 0.5) ? " | _b.float" : coerces(spec, 1) ? " | _b.int" : "";
    if (coerces(spec, "a")) text += " | _b.str";
    if (coerces(spec, Array<int64_t>{1})) text += " | _abc.Sequence[_t.Any]";
  }
  return text;
}

std::string PythonModule::annotation(const nr_spec* spec, bool is_input) const {
  std::string text = "_b.int";
  switch (spec->kind) {
    case NR_KIND_ANY: return "_t.Any";
    case NR_KIND_BOOL: text = "_b.bool"; break;
    case NR_KIND_F32:
    case NR_KIND_F64: text = "_b.float"; break;
    case NR_KIND_STRING: text = "_b.str"; break;
    case NR_KIND_DTYPE: text = is_input ? "_b.str" : "_nr.DType"; break;
    case NR_KIND_DEVICE: text = is_input ? "_b.str" : "_nr.Device"; break;
    case NR_KIND_POINTER: text = "_nr.Pointer"; break;
    case NR_KIND_OBJECT: text = object_annotation(spec, is_input); break;
    case NR_KIND_ENUM:
      text = "_t.Literal[";
      for (const nr_enum_member& member : std::span(spec->members, spec->member_count)) {
        text +=
            fmt::format("{}{}", &member != spec->members ? ", " : "", python_string(member.name));
      }
      text += ']';
      break;
    default: break;
  }
  return spec->nullable ? text + " | None" : text;
}

}  // namespace noderef::generate
