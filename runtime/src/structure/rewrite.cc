#include "structure/rewrite.h"

#include "structure/path.h"
#include "types/node.h"
#include "values/pointer_map.h"
#include "values/stack.h"

namespace noderef::impl {
namespace {

// A child's replacement, which is owned.
struct Change {
  nr_any value;
  size_t slot;
};

// Takes the changes. `values` is room for every slot, all NR_ABSENT.
Object rebuild(const nr_object* object, std::span<const Change> changes, std::span<nr_any> values) {
  for (const Change& change : changes) values[change.slot] = change.value;
  for (size_t slot = 0; slot < values.size(); ++slot) {
    if (values[slot].kind == NR_ABSENT) retain(values[slot] = slot_value(object, slot));
  }
  if (is_node(object)) return make_node(type_of(object), values, NR_MOVE);
  Object items = make_array(NR_STORE_ANYS, values.data(), values.size(), NR_MOVE);
  if (nr_type_index(object) == NR_INDEX_ARRAY) return items;
  // `items` keeps the keys and values alive. A view among them has been swapped for its copy there.
  for (size_t slot = 0; slot < values.size(); ++slot) values[slot] = slot_value(items.raw(), slot);
  return make_map_of_distinct(values);
}

class Rewriter {
 public:
  explicit Rewriter(Rewrite& rewrite) : rewrite_(rewrite) {}
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;
  ~Rewriter() {
    for (const Change& change : changes_.items()) release(change.value);
  }

  // Returns NR_ABSENT if nothing changed.
  nr_any run(const nr_object* root) {
    const nr_object* object = root;
    while (true) {
      nr_any result = nr_absent();
      if (object == nullptr) {
        result = finish(frames_.pop());
      } else if (const Any* known = is_shared(object) ? results_.find(object) : nullptr) {
        retain(result = known->raw());
      } else if (has_child_slots(object) && rewrite_.enters(object)) {
        frames_.push({{object}, changes_.size()});
      } else {
        prefetch_past(object);
        result = finish({{object}, changes_.size()});
      }
      if (frames_.empty()) return result;
      if (result.kind != NR_ABSENT) {
        Any owned(adopt, result);
        changes_.push({result, frames_.top().slot()});
        owned.release();
      }
      object = frames_.top().next();
    }
  }

 private:
  struct Frame : Cursor {
    size_t first_change;
  };

  [[gnu::always_inline]] nr_any finish(const Frame& frame) {
    // Read first, since the replacement may add references to the original.
    const bool shared = is_shared(frame.object);
    Any result(adopt, nr_absent());
    if (changes_.size() != frame.first_change) {
      const std::span<const Change> changes = changes_.items().subspan(frame.first_change);
      try {
        ValueList values(slot_count(frame.object));
        changes_.truncate(frame.first_change);
        result = rebuild(frame.object, changes, values.all());
      } catch (const Error& error) {
        throw at_path(error, path_through(frames_.items()));
      }
    }
    const nr_object* current = result.kind() == NR_OBJECT ? result.raw().as.object : frame.object;
    const nr_any replacement = rewrite_.replacement(current, frame.object);
    if (replacement.kind != NR_ABSENT) result = Any(adopt, replacement);
    if (same_bits(result.raw(), nr_any_object(frame.object))) result = Any(adopt, nr_absent());
    if (shared) results_[frame.object] = result;
    return result.release();
  }

  Rewrite& rewrite_;
  Stack<Frame> frames_;
  Stack<Change> changes_;
  PointerMap<Any> results_;
};

class CallbackRewrite final : public Rewrite {
 public:
  CallbackRewrite(const nr_type* of, nr_rewrite_fn callback, void* context)
      : of_(of), callback_(callback), context_(context) {}

  nr_any replacement(const nr_object* object, const nr_object* original) override {
    nr_any result = nr_absent();
    if (nr_is_instance(object, of_)) check(callback_(context_, object, original, &result));
    return result.kind == NR_ABSENT ? result : need_value(result);
  }

 private:
  const nr_type* of_;
  nr_rewrite_fn callback_;
  void* context_;
};

}  // namespace

Any Rewrite::run(nr_any root) {
  const nr_any result =
      need_value(root).kind == NR_OBJECT ? Rewriter(*this).run(root.as.object) : nr_absent();
  return result.kind == NR_ABSENT ? Any(share, root) : Any(adopt, result);
}

Object copy_node(const nr_object* node) {
  ValueList values(slot_count(node));
  return rebuild(node, {}, values.all());
}

}  // namespace noderef::impl

nr_error* nr_rewrite(nr_any root, const nr_type* of, nr_rewrite_fn rewrite, void* context,
                     nr_any* out) {
  using namespace noderef::impl;
  return noderef::guard([&] {
    need(out, "result pointer");
    const nr_type* wanted = of != nullptr ? of : nr_type_table[NR_INDEX_NODE];
    *out = CallbackRewrite(wanted, need(rewrite, "callback"), context).run(root).release();
  });
}
