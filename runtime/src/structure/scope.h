// Which variables a graph binds, and which it uses out of scope.
#pragma once

#include <vector>

#include "values/object.h"
#include "values/pointer_map.h"

namespace noderef::impl {

// Each list is in order of first sight. A variable can be in both.
struct Variables {
  std::vector<const nr_object*> bound;
  std::vector<const nr_object*> free;
};

Variables find_variables(nr_any root);

}  // namespace noderef::impl
