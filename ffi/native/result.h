// Handing a result to a C caller.
#pragma once

#include "noderef/object.h"

namespace noderef::native {

template <class Layout>
void hand_over(Object result, Layout** out) {
  if (out == nullptr) throw Error(NR_ERROR_VALUE, "the result pointer is null");
  *out = const_cast<Layout*>(reinterpret_cast<const Layout*>(result.release()));
}

}  // namespace noderef::native
