// Ordering types, and finding the types and enums that they name.
#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_set>

#include "generate.h"
#include "noderef/error.h"

namespace noderef::generate {
namespace {

// Specs nest at most NR_MAX_SPEC_DEPTH deep.
template <class Visit>
void for_each_part(const nr_spec* spec, const Visit& visit) {
  if (spec == nullptr) return;
  visit(spec);
  for_each_part(spec->map_key, visit);
  for_each_part(spec->item, visit);
}

template <class Visit>
void for_each_part(const nr_function* function, const Visit& visit) {
  for (const nr_field* param : std::span(function->params, function->param_count)) {
    for_each_part(param->spec, visit);
  }
  for_each_part(function->result, visit);
}

bool same_members(const nr_spec* left, const nr_spec* right) {
  return std::ranges::equal(std::span(left->members, left->member_count),
                            std::span(right->members, right->member_count),
                            [](const nr_enum_member& a, const nr_enum_member& b) {
                              return a.value == b.value && std::strcmp(a.name, b.name) == 0;
                            });
}

bool is_lower_key(const nr_type* left, const nr_type* right) {
  return std::strcmp(left->key, right->key) < 0;
}

}  // namespace

std::span<const nr_field* const> own_fields(const nr_type* type) {
  return std::span(type->fields, type->field_count)
      .subspan(type->parent != nullptr ? type->parent->field_count : 0);
}

Types parents_first(Types types) {
  std::erase_if(types, is_built_in);
  std::ranges::sort(types, is_lower_key);
  std::unordered_set<const nr_type*> waiting(types.begin(), types.end());
  Types ordered;
  for (const nr_type* type : types) {
    for (const nr_type* ancestor : std::span(type->ancestors, type->depth + 1)) {
      if (waiting.erase(ancestor) != 0) ordered.push_back(ancestor);
    }
  }
  return ordered;
}

const nr_type* type_named_by(const nr_spec* spec) {
  const nr_type* type = nullptr;
  if (spec->kind == NR_KIND_OBJECT) check(nr_type_lookup(spec->key, &type));
  return type;
}

Types closure(const Request& request) {
  Types found;
  std::unordered_set<const nr_type*> seen;
  const auto add = [&](const nr_type* type) {
    if (type != nullptr && seen.insert(type).second) found.push_back(type);
  };
  const auto add_named = [&](const nr_spec* spec) { add(type_named_by(spec)); };
  for (const nr_type* type : request.types) add(type);
  for (const NamedFunction& named : request.functions) for_each_part(named.function, add_named);
  for (size_t next = 0; next < found.size(); ++next) {
    const nr_type* type = found[next];
    add(type->parent);
    for (const nr_field* field : own_fields(type)) for_each_part(field->spec, add_named);
  }
  return parents_first(std::move(found));
}

std::vector<const nr_spec*> enums_of(const Types& types,
                                     const std::vector<NamedFunction>& functions) {
  std::map<std::string_view, const nr_spec*> by_key;
  const auto add = [&](const nr_spec* spec) {
    if (spec->kind != NR_KIND_ENUM) return;
    const nr_spec* first = by_key.emplace(spec->key, spec).first->second;
    if (!same_members(first, spec)) {
      throw Error(NR_ERROR_CONFLICT, std::string("two enums are called ") + spec->key + ": " +
                                         first->text + " and " + spec->text);
    }
  };
  for (const nr_type* type : types) {
    for (const nr_field* field : std::span(type->fields, type->field_count)) {
      for_each_part(field->spec, add);
    }
  }
  for (const NamedFunction& named : functions) for_each_part(named.function, add);
  std::vector<const nr_spec*> enums;
  enums.reserve(by_key.size());
  for (const auto& [key, spec] : by_key) enums.push_back(spec);
  return enums;
}

}  // namespace noderef::generate
