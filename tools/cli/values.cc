#include "values.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "errors.h"
#include "files.h"
#include "json.h"

namespace noderef::cli {
namespace {

bool is_none(std::string_view text) { return text == "null" || text == "none" || text == "None"; }

bool takes_text(const nr_spec* spec) {
  return spec != nullptr && (spec->kind == NR_KIND_STRING || spec->kind == NR_KIND_DTYPE ||
                             spec->kind == NR_KIND_DEVICE);
}

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

// Also reads what JSON does not: "+1", "007", "0xff", ".5", "inf" and "nan". NR_ABSENT for text
// that is no number.
Any parse_number(const std::string& text, const nr_spec* spec) {
  const auto is_whole = [&](const char* end) { return !text.empty() && *end == '\0'; };
  const bool wants_float =
      spec != nullptr && (spec->kind == NR_KIND_F32 || spec->kind == NR_KIND_F64);
  const int base = text.find_first_of("xX") != std::string::npos ? 16 : 10;
  char* end = nullptr;
  errno = 0;
  Any integer = text.starts_with('-') ? Any(int64_t{std::strtoll(text.c_str(), &end, base)})
                                      : Any(uint64_t{std::strtoull(text.c_str(), &end, base)});
  if (is_whole(end) && !wants_float) {
    if (errno == ERANGE) fail("{} does not fit in 64 bits", text);
    return integer;
  }
  errno = 0;
  const double real = std::strtod(text.c_str(), &end);
  if (!is_whole(end)) return {adopt, nr_absent()};
  if (errno == ERANGE && (real > 1 || real < -1)) fail("{} is too large for a float", text);
  return real;
}

// A file that is named twice gives one node, so that a variable can be used twice.
Any load_once(const std::string& path) {
  static std::map<std::string, Any> loaded;
  const auto known = loaded.find(path);
  return known != loaded.end() ? known->second : loaded[path] = load_file(path);
}

// What a character adds to the depth of brackets.
int nesting_of(char c) {
  if (c == '[' || c == '(' || c == '{') return 1;
  return c == ']' || c == ')' || c == '}' ? -1 : 0;
}

// Whether one pair of brackets holds all the rest, as in "(1, 2)" but not in "[1],[2]".
bool is_enclosed(std::string_view text) {
  if (!text.starts_with('[') && !text.starts_with('(')) return false;
  size_t end = 1;
  for (int depth = 1; depth > 0; depth += nesting_of(text[end++])) {
    if (end == text.size()) return false;
  }
  return end == text.size();
}

// "1,2", "(1,)" or "[a, b]", split at the commas that no inner brackets enclose.
Any parse_list(std::string_view text, const nr_spec* item) {
  if (is_enclosed(text)) text = text.substr(1, text.size() - 2);
  if (text.ends_with(',')) text.remove_suffix(1);
  std::vector<Any> items;
  int depth = 0;
  for (size_t start = 0, at = 0; !text.empty() && at <= text.size(); ++at) {
    if (at == text.size() || (text[at] == ',' && depth == 0)) {
      items.push_back(parse_value(trimmed(text.substr(start, at - start)), item));
      start = at + 1;
    } else {
      depth += nesting_of(text[at]);
    }
  }
  return Array<Any>(std::move(items));
}

// A bound C function's pointers have the spec "any", and their C type as their doc.
bool is_c_string(const nr_field* field) {
  return field != nullptr && field->spec->kind == NR_KIND_ANY &&
         std::string_view(field->doc) == "const char*";
}

Any parse_argument(const std::string& text, const nr_field* field, const std::string& place) {
  return at_place(place, [&] {
    if (is_c_string(field)) return text == "null" ? Any() : Any(text);
    return parse_value(text, field != nullptr ? field->spec : nullptr);
  });
}

}  // namespace

std::string keyword_in(const std::string& word) {
  const size_t equals = word.find('=');
  std::string name = word.substr(0, equals == std::string::npos ? 0 : equals);
  const auto is_in_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  };
  return std::ranges::all_of(name, is_in_name) ? name : "";
}

Any parse_value(const std::string& text, const nr_spec* spec) {
  if (takes_text(spec)) return spec->nullable && text == "null" ? Any() : Any(text);
  if (spec != nullptr && spec->kind == NR_KIND_ENUM && nr_fits(spec, Any(text).raw())) return text;
  if (is_none(text)) return nullptr;
  const bool wants_list = spec != nullptr && spec->item != nullptr && spec->map_key == nullptr;
  if (text.starts_with('@') && !(wants_list && text.find(",@") != std::string::npos)) {
    const Any value = load_once(text.substr(1));
    return wants_list && value.is<Node>() ? Array<Any>{value} : value;
  }
  if (wants_list) {
    Any list = text.starts_with('[') ? parse_json(text) : Any();
    return list.kind() == NR_OBJECT ? list : parse_list(text, spec->item);
  }
  if (text == "True" || text == "False") return text == "True";
  if (Any number = parse_number(text, spec); number.kind() != NR_ABSENT) return number;
  if (Any json = parse_json(text); json.kind() != NR_ABSENT) return json;
  if (text.starts_with('{') || text.starts_with('['))
    check(nr_json_check(text.data(), text.size()));
  return text;
}

Arguments::Arguments(std::span<const std::string> words, std::span<const nr_field* const> fields) {
  names_.reserve(words.size());
  for (const std::string& word : words) {
    const std::string& name = names_.emplace_back(keyword_in(word));
    const auto named = std::ranges::find(fields, name, &nr_field::name);
    const nr_field* next = positional.size() < fields.size() ? fields[positional.size()] : nullptr;
    // A prototype need not name its parameters, so there "a=b" may well be the text itself.
    if (name.empty() || (named == fields.end() && is_c_string(next))) {
      const std::string place = fmt::format("argument {}", positional.size() + 1);
      positional.push_back(parse_argument(word, next, place));
    } else {
      const nr_field* field = named != fields.end() ? *named : nullptr;
      keywords.emplace_back(name.c_str(),
                            parse_argument(word.substr(name.size() + 1), field, name));
    }
  }
}

}  // namespace noderef::cli
