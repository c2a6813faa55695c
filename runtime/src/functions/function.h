// Packed functions.
#pragma once

#include <initializer_list>

#include "values/object.h"

namespace noderef::impl {

inline Any call(const nr_function* function, std::initializer_list<nr_any> args) {
  Any result;
  check(function->entry(function, args.begin(), args.size(), result.out()));
  return result;
}

inline const nr_function* need_function(const nr_function* function) {
  if (nr_type_index(&need(function, "function")->header) != NR_INDEX_FUNCTION) [[unlikely]] {
    fail(NR_ERROR_TYPE, "expected a Function, got {}", describe(nr_any_object(function)));
  }
  return function;
}

// Makes a function immortal, with its parameters' defaults. Needs the registry's lock.
void keep_for_ever(const nr_function* function);

void free_function(const nr_function* function);

}  // namespace noderef::impl
