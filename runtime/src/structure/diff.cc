#include "noderef/compare.h"
#include "structure/comparer.h"
#include "structure/path.h"

namespace noderef::impl {
namespace {

std::string kind_of(nr_any value) {
  if (value.kind == NR_OBJECT) return nr_type_of(value.as.object)->key;
  std::string text = describe(value);
  if (!text.starts_with("the ")) return text;
  return (text[4] == 'i' ? "an " : "a ") + text.substr(4, text.find(' ', 4) - 4);
}

std::string tensor_reason(const nr_tensor* left, const nr_tensor* right) {
  if (DataType::of(left->dtype) != DataType::of(right->dtype)) return "the tensors' dtypes differ";
  if (!std::equal(left->shape, left->shape + left->rank, right->shape,
                  right->shape + right->rank)) {
    return "the tensors' shapes differ";
  }
  if (!is_on_cpu(left) || !is_on_cpu(right)) return "they are different tensors";
  const std::string_view a = bytes_of(left);
  const size_t byte = std::mismatch(a.begin(), a.end(), bytes_of(right).begin()).first - a.begin();
  return fmt::format("the tensors differ, first at element {}",
                     byte / ((size_t{left->dtype.bits} * left->dtype.lanes + 7) / 8));
}

std::string reason(Mismatch kind, nr_any left, nr_any right) {
  switch (kind) {
    case Mismatch::kLength:
      return fmt::format("the lengths differ: {} and {}", slot_count(left.as.object),
                         slot_count(right.as.object));
    case Mismatch::kOnlyLeft: return "only the left has it";
    case Mismatch::kOnlyRight: return "only the right has it";
    case Mismatch::kVariable: return "the variables do not correspond";
    case Mismatch::kFreeVariable: return "they are different free variables";
    case Mismatch::kSharing: return "the nodes are shared differently";
    case Mismatch::kValue: break;
  }
  if (kind_of(left) != kind_of(right)) {
    return fmt::format("the types differ: {} and {}", kind_of(left), kind_of(right));
  }
  if (is_object_of(left, NR_INDEX_TENSOR)) {
    return tensor_reason(cast<nr_tensor>(left.as.object), cast<nr_tensor>(right.as.object));
  }
  return "the values differ";
}

class AllMismatches {
 public:
  using Place = size_t;  // One past the index of its step, so the root is zero.
  static constexpr bool kWantsDetail = true;

  explicit AllMismatches(size_t limit) : limit_(limit) {}

  Place below(Place parent, const nr_object* object, size_t slot) {
    steps_.push({parent, object, slot});
    return steps_.size();
  }

  void mismatch(Place place, Mismatch kind, nr_any left, nr_any right) {
    if (!done()) add(place, left, right, reason(kind, left, right));
  }

  bool done() const { return found.size() >= limit_; }

  void add(Place place, nr_any left, nr_any right, const std::string& why) {
    std::vector<const Step*> steps;
    for (; place != 0; place = steps_[place - 1].parent) steps.push_back(&steps_[place - 1]);
    std::string path;
    for (size_t i = steps.size(); i-- > 0;) path += step_text(steps[i]->object, steps[i]->slot);
    found.emplace_back(make<Difference>(
        {.path = path, .left = {share, left}, .right = {share, right}, .reason = why}));
  }

  std::vector<Any> found;

 private:
  struct Step {
    Place parent;
    const nr_object* object;
    size_t slot;
  };

  size_t limit_;
  Stack<Step> steps_;
};

Object list_differences(nr_any left, nr_any right, uint32_t flags, size_t limit) {
  AllMismatches report(limit);
  if (limit == 0 || values_equal(left, right, flags)) return make_array(report.found);
  if (left.kind == NR_OBJECT && right.kind == NR_OBJECT) {
    Comparer(flags, report).run(left.as.object, right.as.object);
  } else {
    report.mismatch(0, Mismatch::kValue, left, right);
  }
  if (report.found.empty()) {
    report.add(0, left, right,
               "the values agree, but the two sides have different versions of a type");
  }
  return make_array(report.found);
}

}  // namespace
}  // namespace noderef::impl

nr_error* nr_diff(nr_any left, nr_any right, uint32_t flags, size_t limit, nr_array** out) {
  using namespace noderef::impl;
  return noderef::guard([&] {
    need(out, "result pointer");
    *out =
        release_as<nr_array>(list_differences(need_value(left), need_value(right), flags, limit));
  });
}
