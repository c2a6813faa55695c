// What the analyses of two struct infos share.
#pragma once

#include <set>

#include "arithmetic.h"
#include "noderef/compare.h"
#include "noderef/ir/struct_info_functor.h"

namespace noderef::ir::relax {

struct InfoPair {
  const StructInfo* left;
  const StructInfo* right;
  bool binds = false;  // Whether the left one's variables take the right one's values.

  bool operator==(const InfoPair&) const = default;

  struct Hash {
    size_t operator()(const InfoPair& pair) const {
      const std::hash<const void*> hash;
      return hash(pair.left) * 31 + hash(pair.right) + (pair.binds ? 1 : 0);
    }
  };
};

// The arrays have one size.
inline std::vector<InfoPair> pair_up(const Array<StructInfo>& left, const Array<StructInfo>& right,
                                     bool binds = false) {
  std::vector<InfoPair> pairs;
  pairs.reserve(left.size());
  for (size_t i = 0; i < left.size(); ++i) pairs.push_back({left[i].get(), right[i].get(), binds});
  return pairs;
}

// The ancestor directly below StructInfo.
inline const nr_type* kind_of(const Ref<StructInfo>& info) {
  return info.type()->ancestors[StructInfo::nr_depth + 1];
}

// Views the other info of a pair, once both are known to be of one kind.
template <class Kind>
const Kind& same_kind(const Kind&, const StructInfo& other) {
  return *downcast<Kind>(ref(other));
}

inline bool same_shape_variable(const Ref<RelayExpr>& left, const Ref<RelayExpr>& right) {
  return left.is<Var>() && right.is<Var>() &&
         left.get_if<Var>()->vid.same_as(right.get_if<Var>()->vid);
}

// Functions that differ only in the names of their variables are the same function. Finding that
// out reads all that is below them, once for each function around it, hence the limit.
class FunctionComparer {
 public:
  static constexpr size_t kMaxNesting = 64;

  // Unless they are the same, call `leave` when their parts are done.
  bool same_but_for_names(const FuncStructInfo& left, const FuncStructInfo& right) {
    const bool has_variables =
        (ref(left).raw()->tag & ref(right).raw()->tag & NR_HAS_VARIABLES) != 0;
    if (!has_variables || open_.contains({&left, &right})) return false;
    if (equal(ref(left), ref(right))) return true;
    open_.insert({&left, &right});
    if (open_.size() > kMaxNesting) {
      throw Error(NR_ERROR_VALUE, "functions with symbolic shapes are nested more than " +
                                      std::to_string(kMaxNesting) + " deep");
    }
    return false;
  }

  void leave(const FuncStructInfo& left, const FuncStructInfo& right) {
    open_.erase({&left, &right});
  }

 private:
  std::set<std::pair<const FuncStructInfo*, const FuncStructInfo*>> open_;
};

}  // namespace noderef::ir::relax
