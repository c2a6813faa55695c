#include "module.h"

#include <initializer_list>

#include "errors.h"
#include "noderef/ir/load.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): CPython derives the name from the module's.
PyMODINIT_FUNC PyInit__core() {
  using namespace noderef::python;
  // The runtime is one a process, and so is this module's state.
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT,
                                   "noderef._core",
                                   "The native half of noderef.",
                                   -1,
                                   {},
                                   {},
                                   {},
                                   {},
                                   {}};
  if (!succeeded(nr_abi_check(NR_ABI_VERSION)) || !succeeded(nr_ir_load())) return nullptr;
  Ref module(PyModule_Create(&definition));
  if (!module || PyModule_AddStringConstant(module.get(), "version", nr_version()) != 0) {
    return nullptr;
  }
  for (const auto add :
       {add_interpreter_hooks, add_object_class, add_array_class, add_function_class,
        add_handle_class, add_map_class, add_node_class, add_tensor_class, add_callback_functions,
        add_class_functions, add_file_functions, add_graph_functions, add_native_functions,
        add_print_functions, add_registry_functions, add_scalar_functions}) {
    if (!add(module.get())) return nullptr;
  }
  return module.release();
}
