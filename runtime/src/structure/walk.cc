#include "structure/path.h"
#include "values/pointer_map.h"
#include "values/stack.h"

struct nr_walker {
  // The ancestors of the object being visited.
  noderef::impl::Stack<noderef::impl::Cursor> ancestors;
};

namespace noderef::impl {
namespace {

// `visit(object, walker)` returns an nr_walk_action.
template <class Visit>
void walk_graph(nr_any root, const nr_type* of, uint32_t flags, Visit visit) {
  if (need_value(root).kind != NR_OBJECT) return;
  const nr_type* wanted = of != nullptr ? of : nr_type_table[NR_INDEX_NODE];
  const bool pre_order = (flags & NR_WALK_PRE_ORDER) != 0;
  const uint32_t skipped = (flags & NR_WALK_SKIP_IGNORED) != 0 ? NR_FIELD_IGNORED : 0;
  nr_walker walker;
  PointerSet seen;
  const auto offer = [&](const nr_object* object) __attribute__((always_inline)) {
    return nr_is_instance(object, wanted) ? visit(object, &walker) : NR_WALK_CONTINUE;
  };

  const nr_object* object = root.as.object;
  while (true) {
    if (object == nullptr) {
      const nr_object* finished = walker.ancestors.pop().object;
      if (!pre_order && offer(finished) == NR_WALK_STOP) return;
    } else if (!is_shared(object) || seen.insert(object).second) {
      const bool enters = has_child_slots(object);
      const nr_walk_action action = pre_order || !enters ? offer(object) : NR_WALK_CONTINUE;
      if (action == NR_WALK_STOP) return;
      if (enters && action != NR_WALK_SKIP) walker.ancestors.push({object});
    }
    if (walker.ancestors.empty()) return;
    object = walker.ancestors.top().next(skipped);
  }
}

}  // namespace
}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_walk(nr_any root, const nr_type* of, uint32_t flags, nr_visit_fn visit,
                  void* context) {
  return guard([&] {
    need(visit, "visitor");
    walk_graph(root, of, flags, [&](const nr_object* object, const nr_walker* walker) {
      nr_walk_action action = NR_WALK_CONTINUE;
      check(visit(context, object, walker, &action));
      return action;
    });
  });
}

nr_error* nr_walker_path(const nr_walker* walker, nr_string* out) {
  return guard([&] {
    need(out, "result pointer");
    *out = trusted_string(path_through(need(walker, "walker")->ancestors.items()));
  });
}

nr_error* nr_collect(nr_any root, const nr_type* of, uint32_t flags, nr_array** out) {
  return guard([&] {
    need(out, "result pointer");
    Stack<const nr_object*> found;
    walk_graph(root, of, flags, [&](const nr_object* object, const nr_walker*) {
      found.push(object);
      return NR_WALK_CONTINUE;
    });
    *out = release_as<nr_array>(
        make_array(NR_STORE_OBJECTS, found.items().data(), found.size(), NR_BORROW));
  });
}
