// The parts of the module noderef._core. Each returns false with an exception set if it fails.
#pragma once

#include "support.h"

namespace noderef::python {

bool add_interpreter_hooks(PyObject* module);
bool add_object_class(PyObject* module);
bool add_array_class(PyObject* module);
bool add_function_class(PyObject* module);
bool add_handle_class(PyObject* module);
bool add_map_class(PyObject* module);
bool add_node_class(PyObject* module);
bool add_tensor_class(PyObject* module);

bool add_callback_functions(PyObject* module);
bool add_class_functions(PyObject* module);
bool add_file_functions(PyObject* module);
bool add_graph_functions(PyObject* module);
bool add_native_functions(PyObject* module);
bool add_print_functions(PyObject* module);
bool add_registry_functions(PyObject* module);
bool add_scalar_functions(PyObject* module);

}  // namespace noderef::python
