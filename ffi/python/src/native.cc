// Plain C functions and function pointers.
#include "noderef/c/native.h"

#include "convert.h"
#include "errors.h"
#include "function.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

PyObject* c_function(PyObject*, PyObject* args) {
  const char* library = nullptr;
  const char* prototype = nullptr;
  nr_function* function = nullptr;
  const auto work = [&] { return nr_c_function(library, prototype, &function); };
  if (!PyArg_ParseTuple(args, "ys:c_function", &library, &prototype) ||
      !succeeded(without_lock({}, work))) {
    return nullptr;
  }
  return wrap_owned(function);
}

PyObject* c_function_at(PyObject*, PyObject* args) {
  unsigned long address = 0;
  const char* prototype = nullptr;
  nr_function* function = nullptr;
  if (!PyArg_ParseTuple(args, "ks:c_function", &address, &prototype) ||
      !succeeded(nr_c_function_at(reinterpret_cast<const void*>(address), prototype, &function))) {
    return nullptr;
  }
  return wrap_owned(function);
}

PyObject* c_callback(PyObject*, PyObject* args) {
  const char* prototype = nullptr;
  Value function;
  nr_handle* callback = nullptr;
  if (!PyArg_ParseTuple(args, "sO&:c_callback", &prototype, parse_function, &function) ||
      !succeeded(nr_c_callback(prototype, function_in(function), &callback))) {
    return nullptr;
  }
  return wrap_owned(callback);
}

PyObject* raise_callback_error(PyObject*, PyObject* callback) {
  if (!is_wrapper(callback) || nr_type_index(unwrap(callback)) != NR_INDEX_HANDLE) {
    return raise(make_error(NR_ERROR_TYPE, "expected what c_callback returned, not %s",
                            Py_TYPE(callback)->tp_name));
  }
  if (!succeeded(nr_c_callback_take_error(unwrap<nr_handle>(callback)))) return nullptr;
  Py_RETURN_NONE;
}

}  // namespace

bool add_native_functions(PyObject* module) {
  static PyMethodDef functions[] = {
      method("c_function", c_function, METH_VARARGS),
      method("c_function_at", c_function_at, METH_VARARGS),
      method("c_callback", c_callback, METH_VARARGS),
      method("raise_callback_error", raise_callback_error, METH_O,
             "raise_callback_error(callback, /)\n--\n\n"
             "Raises what a C callback raised while no bound call was running, if anything."),
      {}};
  return PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
