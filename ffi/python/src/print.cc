// Printing, and print forms.
#include "convert.h"
#include "errors.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

PyObject* to_text(PyObject*, PyObject* args) {
  Value root;
  unsigned flags = 0;
  Py_ssize_t limit = 0;
  nr_string text;
  if (!PyArg_ParseTuple(args, "O&In", parse_value, &root, &flags, &limit) ||
      !succeeded(on_graph(root.any, [&] { return nr_print(root.any, flags, limit, &text); }))) {
    return nullptr;
  }
  return take_string(text);
}

int parse_form(PyObject* pointer, void* out) {
  return (*static_cast<void**>(out) = PyLong_AsVoidPtr(pointer)) != nullptr;
}

// A string is text, and any other part is a child.
PyObject* add_to_form(PyObject*, PyObject* args) {
  nr_form* form = nullptr;
  Value part;
  if (!PyArg_ParseTuple(args, "O&O&", parse_form, &form, parse_value, &part)) return nullptr;
  if (part.any.kind == NR_STRING) {
    nr_form_text(form, nr_string_data(&part.any.as.string), nr_string_size(&part.any.as.string));
  } else {
    nr_form_value(form, part.any, 0);
  }
  Py_RETURN_NONE;
}

}  // namespace

bool add_print_functions(PyObject* module) {
  static PyMethodDef functions[] = {method("to_text", to_text, METH_VARARGS),
                                    method("add_to_form", add_to_form, METH_VARARGS),
                                    {}};
  return PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
