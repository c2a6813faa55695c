// Rewrites that replace or rename variables.
#include "structure/rewrite.h"
#include "structure/scope.h"

namespace noderef::impl {
namespace {

// Replaces some nodes and makes fresh copies of others, in one pass.
class Substitution final : public Rewrite {
 public:
  void replace(const nr_object* node, nr_any value) { plans_[node] = value; }
  void copy(const nr_object* variable) {
    if (const auto [plan, added] = plans_.insert(variable); added) plan = nr_absent();
  }

  // Set if only variables, or nodes that hold them, are to change.
  bool only_variables = true;

  bool enters(const nr_object* object) override {
    if (only_variables && !has_variables(object)) return false;
    const nr_any* plan = plans_.find(object);
    return plan == nullptr || plan->kind == NR_ABSENT;
  }

  nr_any replacement(const nr_object* object, const nr_object* original) override {
    const nr_any* plan = plans_.find(original);
    if (plan == nullptr) return nr_absent();
    if (plan->kind != NR_ABSENT) return Any(share, *plan).release();
    return object == original ? Any(copy_node(object)).release() : nr_absent();
  }

 private:
  PointerMap<nr_any> plans_;  // A borrowed replacement, or NR_ABSENT for a copy.
};

PointerSet set_of(const std::vector<const nr_object*>& objects) {
  PointerSet set;
  for (const nr_object* object : objects) set.insert(object);
  return set;
}

// Copies the bound variables for which `wanted` holds. One that is also free somewhere must stay.
template <class Wanted>
void copy_bound(Substitution& substitution, nr_any root, Wanted wanted) {
  const Variables variables = find_variables(root);
  const PointerSet free = set_of(variables.free);
  for (const nr_object* variable : variables.bound) {
    if (wanted(variable) && free.find(variable) == nullptr) substitution.copy(variable);
  }
}

Any substitute_nodes(nr_any root, const nr_map* replacements) {
  Substitution substitution;
  std::vector<Any> values;
  for (const nr_entry& entry : entries_of(replacements)) {
    if (entry.key.kind != NR_OBJECT || !is_node(entry.key.as.object)) {
      fail(NR_ERROR_TYPE, "only nodes can be substituted, not {}", describe(entry.key));
    }
    substitution.replace(entry.key.as.object, entry.value);
    substitution.only_variables &= has_variables(entry.key.as.object);
    if ((flags_of(entry.value) & NR_HAS_VARIABLES) != 0) values.emplace_back(share, entry.value);
  }
  if (!values.empty() && (flags_of(need_value(root)) & NR_HAS_BINDERS) != 0) {
    const PointerSet incoming =
        set_of(find_variables(nr_any_object(make_array(values).raw())).free);
    copy_bound(substitution, root,
               [&](const nr_object* variable) { return incoming.find(variable) != nullptr; });
  }
  return substitution.run(root);
}

}  // namespace
}  // namespace noderef::impl

using namespace noderef::impl;

nr_error* nr_substitute(nr_any root, const nr_map* replacements, nr_any* out) {
  return noderef::guard([&] {
    need(out, "result pointer");
    *out = substitute_nodes(root, need_map(replacements)).release();
  });
}

nr_error* nr_freshen_variables(nr_any root, nr_any* out) {
  return noderef::guard([&] {
    need(out, "result pointer");
    Substitution substitution;
    copy_bound(substitution, root, [](const nr_object*) { return true; });
    *out = substitution.run(root).release();
  });
}
