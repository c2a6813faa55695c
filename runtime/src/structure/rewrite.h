// The bottom-up traversal that every rewrite shares.
#pragma once

#include "structure/cursor.h"

namespace noderef::impl {

class Rewrite {
 public:
  // Whether to rewrite what is below the object.
  virtual bool enters(const nr_object*) { return true; }

  // What replaces `original`, whose children are rewritten in `object`: an owned value, or
  // NR_ABSENT for `object` itself. Called once for each distinct object that is reached.
  virtual nr_any replacement(const nr_object* object, const nr_object* original) = 0;

  Any run(nr_any root);

 protected:
  ~Rewrite() = default;
};

// A new node with the same fields.
Object copy_node(const nr_object* node);

}  // namespace noderef::impl
