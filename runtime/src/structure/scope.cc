#include "structure/scope.h"

#include <algorithm>

#include "structure/path.h"
#include "values/stack.h"

namespace noderef::impl {
namespace {

// When each open scope, by depth, last had a variable bound or used. A tree of maxima finds the
// deepest recent one in logarithmic time.
class LastUses {
 public:
  void set(size_t depth, uint64_t time) {
    while (depth >= leaves_) grow();
    size_t at = leaves_ + depth;
    for (times_[at] = time; at > 1; at /= 2) times_[at / 2] = std::max(times_[at], times_[at ^ 1U]);
  }

  // Zero, the outermost scope, if no other was used since then.
  size_t deepest_since(uint64_t time) const {
    if (times_[1] < time) return 0;
    size_t at = 1;
    while (at < leaves_) at = 2 * at + (times_[2 * at + 1] >= time ? 1 : 0);
    return at - leaves_;
  }

 private:
  void grow() {
    std::vector<uint64_t> times(4 * leaves_);
    std::copy_n(&times_[leaves_], leaves_, &times[2 * leaves_]);
    leaves_ *= 2;
    for (size_t at = leaves_; at-- > 1;) times[at] = std::max(times[2 * at], times[2 * at + 1]);
    times_ = std::move(times);
  }

  size_t leaves_ = 1;
  std::vector<uint64_t> times_ = {0, 0};
};

// Open scopes form a stack. A shared object is checked once, and remembers the deepest scope
// outside itself that it needs: while that one is open, so are all the others.
class ScopeChecker {
 public:
  explicit ScopeChecker(bool fails_on_free) : fails_on_free_(fails_on_free) { open_scope(); }

  Variables run(nr_any root) {
    if ((flags_of(need_value(root)) & NR_HAS_VARIABLES) != 0) visit(root.as.object, kNotBinding, 0);
    while (!frames_.empty()) {
      Frame& frame = frames_.top();
      const nr_object* child = frame.next(NR_FIELD_IGNORED);
      if (child == nullptr) {
        close(frames_.pop());
      } else if (has_variables(child)) {
        visit(child, binding_for_child(frame), frame.defining_scope);
      }
    }
    return std::move(variables_);
  }

 private:
  static constexpr uint32_t kNotBinding = UINT32_MAX;

  // The time at which a scope opened tells it from others that have had its depth.
  struct Scope {
    uint64_t opened = 0;
    uint32_t depth = 0;
  };

  struct Seen {
    Scope needs;
    bool listed_bound = false;
    bool listed_free = false;
  };

  struct Frame : Cursor {
    uint64_t entered;
    uint32_t binding_scope;   // Where a new variable below is bound, or kNotBinding.
    uint32_t defining_scope;  // That of the nearest scope node.
    uint32_t own_scope;       // Zero until the node opens one.
  };

  uint32_t open_scope() {
    open_.push(++clock_);
    return static_cast<uint32_t>(open_.size() - 1);
  }

  bool is_open(Scope scope) {
    return scope.depth < open_.size() && open_[scope.depth] == scope.opened;
  }

  void use(uint32_t depth) {
    if (depth != 0) last_uses_.set(depth, ++clock_);
  }

  uint32_t binding_for_child(Frame& frame) {
    if ((frame.field_flags() & NR_FIELD_DEFINES) != 0) {
      // A scope node's own definitions belong to the scope around it.
      const size_t count = frames_.size();
      return count > 1 ? frames_[count - 2].defining_scope : 0;
    }
    if ((frame.field_flags() & NR_FIELD_BINDS) == 0) return frame.binding_scope;
    if (frame.own_scope == 0) frame.own_scope = open_scope();
    return frame.own_scope;
  }

  void visit(const nr_object* object, uint32_t binding_scope, uint32_t defining_scope) {
    const Type& type = type_of(object);
    if (type.is(NR_TYPE_VARIABLE) || is_shared(object)) {
      const auto [seen, added] = seen_.insert(object);
      if (is_open(seen.needs)) return use(seen.needs.depth);
      if (type.is(NR_TYPE_VARIABLE) && !introduce(object, seen, binding_scope)) return;
      if (!added) count_repeat();
    }
    const uint32_t own_scope = type.is(NR_TYPE_SCOPE) ? open_scope() : 0;
    frames_.push({{object},
                  ++clock_,
                  binding_scope,
                  own_scope != 0 ? own_scope : defining_scope,
                  own_scope});
  }

  // A variable that is not in scope. True if its fields are to be checked.
  bool introduce(const nr_object* variable, Seen& seen, uint32_t binding_scope) {
    if (binding_scope != kNotBinding) {
      seen.needs = {open_[binding_scope], binding_scope};
      use(binding_scope);
      if (!std::exchange(seen.listed_bound, true)) variables_.bound.push_back(variable);
      return true;
    }
    if (fails_on_free_) {
      const Error error(NR_ERROR_VALUE,
                        fmt::format("the variable {} is used {}", in_quotes(name_of(variable)),
                                    seen.listed_bound ? "after its scope has ended"
                                                      : "where nothing has bound it"));
      throw at_path(error, path_through(frames_.items()));
    }
    if (std::exchange(seen.listed_free, true)) return false;
    variables_.free.push_back(variable);
    return true;
  }

  // Variables that are bound again and again, level within level, would take exponential time.
  void count_repeat() {
    constexpr size_t kRepeatsPerObject = 256;
    if (++repeats_ > kRepeatsPerObject * (seen_.size() + 4096)) {
      fail(NR_ERROR_VALUE,
           "the graph binds the same variables too many times over: give each binder its own");
    }
  }

  void close(const Frame& frame) {
    if (frame.own_scope != 0) {
      last_uses_.set(frame.own_scope, 0);
      open_.pop();
    }
    Seen* seen = type_of(frame.object).is(NR_TYPE_VARIABLE) ? nullptr : seen_.find(frame.object);
    if (seen == nullptr) return;
    const auto depth = static_cast<uint32_t>(last_uses_.deepest_since(frame.entered));
    seen->needs = {open_[depth], depth};
  }

  bool fails_on_free_;
  uint64_t clock_ = 0;
  size_t repeats_ = 0;
  Stack<Frame> frames_;
  Stack<uint64_t> open_;  // When each open scope opened.
  LastUses last_uses_;
  PointerMap<Seen> seen_;
  Variables variables_;
};

}  // namespace

Variables find_variables(nr_any root) { return ScopeChecker(false).run(root); }

}  // namespace noderef::impl

using namespace noderef::impl;

nr_error* nr_free_variables(nr_any root, nr_array** out) {
  return noderef::guard([&] {
    need(out, "result pointer");
    const std::vector<const nr_object*> free = find_variables(root).free;
    *out = release_as<nr_array>(make_array(NR_STORE_OBJECTS, free.data(), free.size(), NR_BORROW));
  });
}

nr_error* nr_check_scopes(nr_any root) {
  return noderef::guard([&] { ScopeChecker(true).run(root); });
}
