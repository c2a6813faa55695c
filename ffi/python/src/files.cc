// Saving and loading.
#include <vector>

#include "classes.h"
#include "convert.h"
#include "errors.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

constexpr Py_ssize_t kLongText = 16384;

// Pickle wants bytes, which also saves decoding them.
template <bool kAsBytes>
PyObject* dumps(PyObject*, PyObject* args) {
  Value root;
  const char* format = nullptr;
  nr_string text;
  if (!PyArg_ParseTuple(args, "O&s:dumps", parse_value, &root, &format) ||
      !succeeded(on_graph(root.any, [&] { return nr_dumps(root.any, format, &text); }))) {
    return nullptr;
  }
  const Value owned(nr_any_string(text));
  if (!kAsBytes) return string_to_python(text);
  return PyBytes_FromStringAndSize(nr_string_data(&text),
                                   static_cast<Py_ssize_t>(nr_string_size(&text)));
}

PyObject* loads(PyObject*, PyObject* args) {
  const char* text = nullptr;
  Py_ssize_t size = 0;
  unsigned flags = 0;
  if (!PyArg_ParseTuple(args, "s#I:loads", &text, &size, &flags)) return nullptr;
  nr_any root = nr_none();
  const auto work = [&] { return nr_loads(text, size, flags, &root); };
  return succeeded(size >= kLongText ? without_lock({}, work) : work()) ? take_value(root)
                                                                        : nullptr;
}

// Paths come as bytes, from os.fsencode.
PyObject* save(PyObject*, PyObject* args) {
  Value root;
  const char* format = nullptr;
  const char* path = nullptr;
  const auto work = [&] { return nr_save(root.any, format, path); };
  if (!PyArg_ParseTuple(args, "O&sy:save", parse_value, &root, &format, &path) ||
      !succeeded(without_lock({&root.any, 1}, work))) {
    return nullptr;
  }
  Py_RETURN_NONE;
}

PyObject* load(PyObject*, PyObject* args) {
  const char* path = nullptr;
  unsigned flags = 0;
  nr_any root = nr_none();
  if (!PyArg_ParseTuple(args, "yI:load", &path, &flags) ||
      !succeeded(without_lock({}, [&] { return nr_load(path, flags, &root); }))) {
    return nullptr;
  }
  return take_value(root);
}

PyObject* format_names(PyObject*, PyObject*) {
  nr_array* names = nullptr;
  return succeeded(nr_format_names(&names)) ? wrap_owned(names) : nullptr;
}

PyObject* dumps_schema(PyObject*, PyObject* classes) {
  std::vector<const nr_type*> types;
  for (Py_ssize_t index = 0; index < PyTuple_Size(classes); ++index) {
    const NodeClass* found = class_named_by(PyTuple_GET_ITEM(classes, index));
    if (found == nullptr) return nullptr;
    types.push_back(found->type);
  }
  nr_string text;
  if (PyErr_Occurred() || !succeeded(nr_schema_dumps(types.data(), types.size(), &text))) {
    return nullptr;
  }
  return take_string(text);
}

PyObject* diff_schemas(PyObject*, PyObject* args) {
  const char* texts[2] = {};
  Py_ssize_t sizes[2] = {};
  nr_array* changes = nullptr;
  if (!PyArg_ParseTuple(args, "s#s#", &texts[0], &sizes[0], &texts[1], &sizes[1]) ||
      !succeeded(nr_schema_diff(texts[0], sizes[0], texts[1], sizes[1], &changes))) {
    return nullptr;
  }
  return wrap_owned(changes);
}

}  // namespace

bool add_file_functions(PyObject* module) {
  static PyMethodDef functions[] = {method("dumps", dumps<false>, METH_VARARGS),
                                    method("dumps_to_bytes", dumps<true>, METH_VARARGS),
                                    method("loads", loads, METH_VARARGS),
                                    method("save", save, METH_VARARGS),
                                    method("load", load, METH_VARARGS),
                                    method("format_names", format_names, METH_NOARGS),
                                    method("dumps_schema", dumps_schema, METH_O),
                                    method("diff_schemas", diff_schemas, METH_VARARGS),
                                    {}};
  return PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
