// Types, hooks, attribute tables and plugins.
//
// A thread that is registering may need the interpreter for a verifier, so whatever can wait for
// such a thread gives up the interpreter lock first.
#include "classes.h"
#include "convert.h"
#include "errors.h"
#include "fields.h"
#include "function.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

template <class Body>
PyObject* run_unlocked(const Body& body) {
  return succeeded(without_lock({}, body)) ? Py_NewRef(Py_None) : nullptr;
}

PyObject* describe_type(PyObject*, PyObject* args) {
  unsigned index = 0;
  if (!PyArg_ParseTuple(args, "I", &index)) return nullptr;
  const nr_type* type = nr_type_table[index];
  return Py_BuildValue("sssII", type->key, type->doc, type->origin, type->flags,
                       type->parent != nullptr ? type->parent->index : 0);
}

PyObject* describe_type_fields(PyObject*, PyObject* args) {
  unsigned index = 0;
  if (!PyArg_ParseTuple(args, "I", &index)) return nullptr;
  return describe_fields({nr_type_table[index]->fields, nr_type_table[index]->field_count});
}

// Unlike a description, this wraps no default, whose class may be the one that is being made.
PyObject* field_names(PyObject*, PyObject* args) {
  unsigned index = 0;
  if (!PyArg_ParseTuple(args, "I", &index)) return nullptr;
  const nr_type* type = nr_type_table[index];
  Ref names(PyList_New(0));
  for (const nr_field* field : std::span(type->fields, type->field_count)) {
    const Ref name(PyUnicode_FromString(field->name));
    if (!names || !name || PyList_Append(names.get(), name.get()) != 0) return nullptr;
  }
  return names.release();
}

PyObject* register_type(PyObject*, PyObject* args) {
  nr_type_desc desc{};
  desc.size = sizeof desc;
  FieldDescs fields;
  PyObject* retired_list = nullptr;
  if (!PyArg_ParseTuple(args, "sssIO&zO!", &desc.key, &desc.parent, &desc.doc, &desc.flags,
                        FieldDescs::parse, &fields, &desc.was, &PyList_Type, &retired_list)) {
    return nullptr;
  }
  std::vector<const char*> retired;
  for (Py_ssize_t index = 0; index < PyList_GET_SIZE(retired_list); ++index) {
    if (!PyArg_Parse(PyList_GET_ITEM(retired_list, index), "s", &retired.emplace_back())) {
      return nullptr;
    }
  }
  desc.fields = fields.descs.data();
  desc.field_count = fields.descs.size();
  desc.retired = retired.data();
  desc.retired_count = retired.size();
  const nr_type* type = nullptr;
  if (!succeeded(without_lock({}, [&] { return nr_type_register(&desc, &type); }))) return nullptr;
  return PyLong_FromLong(type->index);
}

PyObject* has_type(PyObject*, PyObject* argument) {
  const char* key = nullptr;
  const nr_type* type = nullptr;
  if (!PyArg_Parse(argument, "s", &key) ||
      !succeeded(without_lock({}, [&] { return nr_type_lookup(key, &type); }))) {
    return nullptr;
  }
  return PyBool_FromLong(type != nullptr);
}

PyObject* type_keys(PyObject*, PyObject*) {
  nr_array* keys = nullptr;
  if (!succeeded(without_lock({}, [&] { return nr_type_keys(&keys); }))) return nullptr;
  return wrap_owned(keys);
}

PyObject* set_hook(PyObject*, PyObject* args) {
  const nr_type* type = nullptr;
  unsigned hook = 0;
  PyObject* callable = nullptr;
  Value function;
  if (!PyArg_ParseTuple(args, "O&IO", parse_type, &type, &hook, &callable) ||
      (callable != Py_None && parse_function(callable, &function) == 0)) {
    return nullptr;
  }
  return run_unlocked(
      [&] { return nr_type_set_hook(type, static_cast<nr_hook>(hook), function_in(function)); });
}

int parse_table(PyObject* argument, void* out) {
  const char* name = nullptr;
  const auto open = [&] {
    return nr_attribute_table_open(name, static_cast<nr_attribute_table**>(out));
  };
  return PyArg_Parse(argument, "s", &name) && succeeded(without_lock({}, open));
}

PyObject* open_attribute_table(PyObject*, PyObject* name) {
  nr_attribute_table* table = nullptr;
  return parse_table(name, &table) != 0 ? PyCapsule_New(table, nullptr, nullptr) : nullptr;
}

int parse_capsule(PyObject* capsule, void* out) {
  return (*static_cast<void**>(out) = PyCapsule_GetPointer(capsule, nullptr)) != nullptr;
}

PyObject* set_attribute(PyObject*, PyObject* args) {
  nr_attribute_table* table = nullptr;
  unsigned index = 0;
  Value value;
  int replace = 0;
  if (!PyArg_ParseTuple(args, "O&IO&p", parse_capsule, &table, &index, parse_value, &value,
                        &replace)) {
    return nullptr;
  }
  return run_unlocked(
      [&] { return nr_attribute_set(table, nr_type_table[index], value.any, replace != 0); });
}

PyObject* get_attribute(PyObject*, PyObject* args) {
  nr_attribute_table* table = nullptr;
  unsigned index = 0;
  PyObject* fallback = nullptr;
  if (!PyArg_ParseTuple(args, "O&IO", parse_capsule, &table, &index, &fallback)) return nullptr;
  const nr_any* value = nr_attribute_get(table, nr_type_table[index]);
  return value != nullptr ? to_python(*value) : Py_NewRef(fallback);
}

template <nr_error* (*kLoad)(const char*)>
PyObject* load_path(PyObject*, PyObject* argument) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(argument, &bytes) == 0) return nullptr;
  const Ref path(bytes);
  return run_unlocked([&] { return kLoad(PyBytes_AS_STRING(bytes)); });
}

PyObject* live_objects(PyObject*, PyObject*) {
  release_postponed();
  return PyLong_FromLong(nr_live_objects());
}

}  // namespace

bool add_registry_functions(PyObject* module) {
  static PyMethodDef functions[] = {
      method("describe_type", describe_type, METH_VARARGS),
      method("describe_type_fields", describe_type_fields, METH_VARARGS),
      method("field_names", field_names, METH_VARARGS),
      method("register_type", register_type, METH_VARARGS),
      method("has_type", has_type, METH_O),
      method("type_keys", type_keys, METH_NOARGS),
      method("set_hook", set_hook, METH_VARARGS),
      method("open_attribute_table", open_attribute_table, METH_O),
      method("set_attribute", set_attribute, METH_VARARGS),
      method("get_attribute", get_attribute, METH_VARARGS),
      method("load_plugin", load_path<nr_plugin_load>, METH_O),
      method("load_schema", load_path<nr_schema_load>, METH_O),
      method("live_objects", live_objects, METH_NOARGS,
             "live_objects()\n--\n\nHow many objects of the runtime exist, immortal ones aside."),
      {}};
  return PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
