#include "query.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "errors.h"
#include "fields.h"
#include "noderef/compare.h"
#include "noderef/pass.h"
#include "noderef/print.h"
#include "reference.h"
#include "registry.h"
#include "values.h"

namespace noderef::cli {
namespace {

// The first of `marks` that no quotes enclose, or the size of the text.
size_t find_unquoted(std::string_view text, std::string_view marks, size_t from = 0) {
  bool quoted = false;
  for (size_t at = from; at < text.size(); ++at) {
    if (!quoted && marks.find(text[at]) != std::string_view::npos) return at;
    if (text[at] == '"') quoted = !quoted;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

std::vector<std::string> keys_in(const Any& root) {
  std::unordered_set<const nr_type*> seen;
  std::set<std::string> keys;
  walk(root, [&](const Ref<Node>& node) {
    const nr_type* type = node.type();
    for (; type->depth > 0 && seen.insert(type).second; type = type->parent)
      keys.emplace(type->key);
  });
  return {keys.begin(), keys.end()};
}

// Spaces after commas, and the brackets of a list or the quotes of a text, may be left out.
bool prints_as(const nr_any& value, const std::string& text) {
  const auto squeezed = [](std::string_view spaced) {
    std::string tight;
    for (const char c : spaced) {
      if (c != ' ' || !tight.ends_with(',')) tight += c;
    }
    return tight;
  };
  // A line that is cut at this limit is still too long to match.
  const std::string printed = squeezed(print(value, NR_PRINT_ONE_LINE, 2 * text.size() + 8));
  const std::string wanted = squeezed(text);
  return printed == wanted || printed == "[" + wanted + "]" || printed == '"' + text + '"';
}

std::string path_in(const std::string& condition) {
  const size_t equals = find_unquoted(condition, "=");
  std::string path = condition.substr(0, equals);
  if (path.ends_with('!')) path.pop_back();
  if (equals == condition.size() || path.empty()) {
    fail("expected FIELD=VALUE, got '{}'. A type goes after --type.", condition);
  }
  return path;
}

// What has variables is an operand, and is left out unless it is short.
std::string operand_text(const nr_any& value, size_t limit) {
  constexpr size_t kLongestOperand = 40;
  constexpr size_t kMostItems = 3;
  const auto short_or_dots = [](const nr_any& operand) {
    std::string text = print(operand, NR_PRINT_ONE_LINE, kLongestOperand);
    return text.size() <= kLongestOperand ? text : "...";
  };
  if (value.kind != NR_OBJECT || (value.as.object->tag & NR_HAS_VARIABLES) == 0) {
    return print(value, NR_PRINT_ONE_LINE, limit);
  }
  // In one piece, unnamed variables get different numbers.
  std::string whole = short_or_dots(value);
  if (whole != "..." || nr_type_index(value.as.object) != NR_INDEX_ARRAY) return whole;
  std::vector<std::string> items;
  for (const Any& item : Traits<Array<Any>>::read(value)) {
    items.push_back(items.size() == kMostItems ? "..." : short_or_dots(item.raw()));
    if (items.size() > kMostItems) break;
  }
  return "[" + generate::join(items) + "]";
}

}  // namespace

std::string bare_text(const nr_any& value, size_t limit) {
  if (value.kind == NR_STRING) return Traits<String>::read(value).str();
  return print(value, NR_PRINT_ONE_LINE, limit);
}

bool is_telling(const nr_object* node, const nr_field* field) {
  return (field->flags & NR_FIELD_IGNORED) == 0 &&
         (field->default_value.kind == NR_ABSENT ||
          !equal(value_of(node, field), field->default_value));
}

std::string preview(const nr_object* node) {
  constexpr size_t kLongest = 120;
  std::string text = print(nr_any_object(node), NR_PRINT_ONE_LINE, kLongest);
  if (text.size() <= kLongest) return text;
  text = nr_type_of(node)->key;
  const char* separator = "(";
  for (const nr_field* field : fields_of(nr_type_of(node))) {
    if (!is_telling(node, field)) continue;
    text += std::exchange(separator, ", ");
    if (text.size() > kLongest) return text + "...)";
    text += fmt::format("{}={}", field->name, operand_text(value_of(node, field), kLongest));
  }
  return *separator == '(' ? text : text + ")";
}

TypeFilter::TypeFilter(const Invocation& invocation, const Any& root) {
  if (!invocation.has(kType)) return;
  const std::string typed = invocation.text(kType);
  const nr_type* registered = nullptr;
  check(nr_type_lookup(typed.c_str(), &registered));
  if (registered != nullptr) {
    key_ = typed;
    return;
  }
  std::vector<std::string> keys = keys_in(root);
  key_ = resolve_name(typed, keys);
  if (key_.empty()) key_ = resolve_name(typed, registered_keys());
  if (key_.empty()) {
    fail("no type is called '{}', in the file or in the registry.{}", typed,
         did_you_mean(typed, keys, did_you_mean(typed, registered_keys())));
  }
}

bool TypeFilter::accepts(const nr_type* type) const {
  return key_.empty() ||
         std::ranges::any_of(std::span(type->ancestors, type->depth + 1),
                             [&](const nr_type* ancestor) { return key_ == ancestor->key; });
}

FieldPath::FieldPath(const std::string& path) {
  for (size_t start = path.starts_with('.') ? 1 : 0; start < path.size();) {
    const size_t items = find_unquoted(path, ".[", start);
    const size_t end = find_unquoted(path, ".", items);
    steps_.push_back({path.substr(start, items - start), path.substr(items, end - items), {}});
    start = end + 1;
  }
}

nr_any FieldPath::take_name(Step& step, const nr_object* object) {
  const nr_type* type = nr_type_of(object);
  const auto [entry, is_new] = step.fields.try_emplace(type, nullptr);
  if (is_new) {
    const auto fields = fields_of(type);
    const auto field = std::ranges::find(fields, step.name, &nr_field::name);
    if (field != fields.end()) entry->second = *field;
  }
  spec_ = entry->second != nullptr ? entry->second->spec : nullptr;
  if (entry->second != nullptr) return value_of(object, entry->second);
  if (type->index != NR_INDEX_MAP) return nr_absent();
  const nr_entry* item =
      nr_map_find_text(reinterpret_cast<const nr_map*>(object), step.name.data(), step.name.size());
  return item != nullptr ? item->value : nr_absent();
}

nr_any FieldPath::follow(const nr_object* node) {
  nr_any value = nr_any_object(node);
  for (Step& step : steps_) {
    value = value.kind == NR_OBJECT ? take_name(step, value.as.object) : nr_absent();
    if (value.kind == NR_ABSENT) break;
    if (step.items.empty()) continue;
    spec_ = nullptr;
    if (nr_error* error = nr_path_get(value, step.items.c_str(), &value)) {
      nr_error_free(error);
      return nr_absent();
    }
  }
  return value;
}

void FieldPath::require_some_field() const {
  for (const Step& step : steps_) {
    std::set<std::string> names;
    for (const auto& [type, field] : step.fields) {
      for (const nr_field* other : fields_of(type)) names.emplace(other->name);
    }
    const bool met_a_map = step.fields.contains(nr_type_table[NR_INDEX_MAP]);
    if (step.fields.empty() || met_a_map || names.contains(step.name)) continue;
    fail("none of the nodes searched has a field '{}'.{}", step.name,
         did_you_mean(step.name, {names.begin(), names.end()}));
  }
}

Condition::Condition(const std::string& word) : path_(path_in(word)) {
  const size_t equals = find_unquoted(word, "=");
  text_ = word.substr(equals + 1);
  negated_ = word[equals - 1] == '!';
}

const Any& Condition::wanted(const nr_spec* spec) {
  const auto [entry, is_new] = wanted_.try_emplace(spec, adopt, nr_absent());
  if (!is_new) return entry->second;
  try {
    Any value = parse_value(text_, spec);
    if (spec != nullptr) {
      Any converted;
      check(nr_convert(spec, value.raw(), converted.out()));
      value = std::move(converted);
    }
    entry->second = std::move(value);
    makes_sense_ = true;
  } catch (const Error& error) {
    if (text_.starts_with('@') && text_.ends_with(".json")) throw;
    // The text may be a node's printed form, or be meant for a field of another type.
    makes_sense_ |= spec == nullptr || spec->kind >= NR_KIND_OBJECT;
    refusal_ = error.what();
  }
  return entry->second;
}

bool Condition::holds(const nr_object* node) {
  const nr_any value = path_.follow(node);
  if (value.kind == NR_ABSENT) return false;
  const Any& other = wanted(path_.spec());
  bool same = other.kind() != NR_ABSENT && equal(value, other, NR_FREE_VARS_BY_NAME);
  if (!same && value.kind == NR_STRING) same = Traits<String>::read(value) == text_;
  if (!same && value.kind != NR_STRING && value.kind > NR_FLOAT) same = prints_as(value, text_);
  return same != negated_;
}

void Condition::require_sense() const {
  path_.require_some_field();
  if (!makes_sense_ && !refusal_.empty()) fail("no such field can hold '{}': {}", text_, refusal_);
}

}  // namespace noderef::cli
