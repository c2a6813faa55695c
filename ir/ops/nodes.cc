#include "nodes.h"

#include "register.h"

namespace noderef::detail {

#define NR_INSTANTIATE(T) template const nr_type* register_declared_type<ops::T>();
NR_OPS_NODES(NR_INSTANTIATE)

}  // namespace noderef::detail

void noderef::ops::register_nodes() {
#define NR_REGISTER(T) type_of<T>();
  NR_OPS_NODES(NR_REGISTER)
}

void noderef::ops::register_operations() {
  register_nodes();
  register_print_forms();
  register_builtin_ops();
  register_functions();
  shape::register_shapes();
  paddle::register_format();
}
