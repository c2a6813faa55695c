// Making nodes. Every way in ends here, so every way in runs the same checks.
#pragma once

#include <span>

#include "types/type.h"

namespace noderef::impl {

// Values are in declared order. Those that are missing or NR_ABSENT take their defaults.
Object make_node(const Type& type, std::span<const nr_any> values, nr_ownership ownership);

// Room for the values of one node or call, on the stack when they are few. They start as NR_ABSENT.
class ValueList {
 public:
  explicit ValueList(size_t count) : count_(count) {
    if (count > std::size(few_)) many_ = std::make_unique<nr_any[]>(count);
    for (nr_any& value : all()) value = nr_absent();
  }

  std::span<nr_any> all() { return {many_ != nullptr ? many_.get() : few_, count_}; }
  nr_any& operator[](size_t index) { return all()[index]; }

  // Puts each keyword in the place of its field, which must still be NR_ABSENT.
  void place(const FieldList& fields, std::span<const nr_keyword> keywords, const char* owner,
             const char* noun) {
    for (const nr_keyword& keyword : keywords) {
      const Field* field = fields.find(need(keyword.name, "keyword's name"));
      if (field == nullptr) fields.fail_unknown(keyword.name, owner, noun);
      if ((*this)[field->index].kind != NR_ABSENT) {
        fail(NR_ERROR_TYPE, "{} got the {} '{}' twice", owner, noun, field->name);
      }
      (*this)[field->index] = keyword.value;
    }
  }

 private:
  nr_any few_[16];
  std::unique_ptr<nr_any[]> many_;
  size_t count_;
};

}  // namespace noderef::impl
