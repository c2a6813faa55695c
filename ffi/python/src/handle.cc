// noderef.Handle: something mutable that is not a node. Its attributes are its methods, so that
// they may have any name.
#include <string>

#include "convert.h"
#include "errors.h"
#include "module.h"

namespace noderef::python {
namespace {

PyObject* handle_getattr(PyObject* self, PyObject* name) {
  const char* text = PyUnicode_AsUTF8(name);
  if (text == nullptr) return nullptr;
  const std::string full_name = std::string(unwrap<nr_handle>(self)->kind) + "." + text;
  const nr_function* function = nr_function_lookup(full_name.c_str());
  if (function == nullptr) return PyObject_GenericGetAttr(self, name);
  const Ref wrapped(wrap(&function->header));
  return wrapped ? PyMethod_New(wrapped.get(), self) : nullptr;
}

PyObject* describe_handle(PyObject*, PyObject* value) {
  if (!is_wrapper(value) || nr_type_index(unwrap(value)) != NR_INDEX_HANDLE) {
    return raise(make_error(NR_ERROR_TYPE, "expected a handle, not %s", Py_TYPE(value)->tp_name));
  }
  const auto* handle = unwrap<nr_handle>(value);
  return Py_BuildValue("sN", handle->kind, to_python(nr_any_pointer(handle->pointer)));
}

}  // namespace

bool add_handle_class(PyObject* module) {
  static PyMethodDef functions[] = {method("describe_handle", describe_handle, METH_O), {}};
  PyType_Slot slots[] = {
      doc_slot("A native object that is not a node. Functions named KIND.name are its methods."),
      slot(Py_tp_getattro, handle_getattr),
      {}};
  return add_builtin_class(module, "noderef.Handle", NR_INDEX_HANDLE, slots) != nullptr &&
         PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
