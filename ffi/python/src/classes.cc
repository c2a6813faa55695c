#include "classes.h"

#include "convert.h"
#include "errors.h"
#include "interpreter.h"
#include "module.h"
#include "wrapper.h"

namespace noderef::python {

std::vector<const NodeClass*>& classes_by_index = *new std::vector<const NodeClass*>;
constinit IdentityTable<const NodeClass> classes_by_address;

namespace {

Imported make_class("noderef._classes", "make_class");
Imported finish_declarations("noderef._classes", "finish_declarations");
PyObject* indices_by_key = nullptr;

template <class Stored>
const Stored& stored(PyObject* self, void* field) {
  const char* base = unwrap<char>(self);
  return *reinterpret_cast<const Stored*>(base + static_cast<const nr_field*>(field)->offset);
}

template <class Stored>
PyObject* get_integer(PyObject* self, void* field) {
  return PyLong_FromLong(stored<Stored>(self, field));
}

PyObject* get_object(PyObject* self, void* field) {
  const nr_object* child = stored<const nr_object*>(self, field);
  return child != nullptr ? object_to_python(child) : Py_NewRef(Py_None);
}

PyObject* get_string(PyObject* self, void* field) {
  const auto& string = stored<nr_string>(self, field);
  return string.word != 0 ? string_to_python(string) : Py_NewRef(Py_None);
}

PyObject* get_other(PyObject* self, void* field) {
  nr_any value;
  if (!succeeded(nr_get_at(unwrap(self), static_cast<const nr_field*>(field)->index, &value))) {
    return nullptr;
  }
  return to_python(value);
}

getter getter_for(const nr_field* field) {
  switch (field->spec->stored_as) {
    case NR_KIND_I32: return get_integer<int32_t>;
    case NR_KIND_I64: return get_integer<int64_t>;
    case NR_KIND_OBJECT: return get_object;
    case NR_KIND_STRING: return get_string;
    default: return get_other;
  }
}

const NodeClass* class_for_key(PyObject* key) {
  if (PyObject* index = PyDict_GetItemWithError(indices_by_key, key)) {
    return known_class(PyLong_AsLong(index));
  }
  const char* text = nullptr;
  if (PyErr_Occurred() || !PyArg_Parse(key, "s", &text) ||
      !Ref(finish_declarations.call("(O)", key))) {
    return nullptr;
  }
  // Finding a deferred type registers it, and so waits for other threads that are registering.
  const nr_type* type = nullptr;
  if (!succeeded(without_lock({}, [&] { return nr_type_find(text, &type); }))) return nullptr;
  const NodeClass* found = class_for(type);
  const Ref index(found != nullptr ? PyLong_FromLong(type->index) : nullptr);
  return index && PyDict_SetItem(indices_by_key, key, index.get()) == 0 ? found : nullptr;
}

PyObject* python_class(const NodeClass* found) {
  return found != nullptr ? Py_NewRef(found->python) : nullptr;
}

PyObject* node_class(PyObject*, PyObject* key) { return python_class(class_named_by(key)); }

PyObject* class_at(PyObject*, PyObject* args) {
  unsigned index = 0;
  if (!PyArg_ParseTuple(args, "I", &index)) return nullptr;
  return python_class(class_for(nr_type_table[index]));
}

PyObject* type_index(PyObject*, PyObject* class_or_key) {
  const NodeClass* found = class_named_by(class_or_key);
  return found != nullptr ? PyLong_FromLong(found->type->index) : nullptr;
}

PyObject* field_descriptor(PyObject*, PyObject* args) {
  PyTypeObject* python = nullptr;
  unsigned index = 0;
  unsigned position = 0;
  if (!PyArg_ParseTuple(args, "O!II", &PyType_Type, &python, &index, &position)) return nullptr;
  const nr_field* field = nr_type_table[index]->fields[position];
  return PyDescr_NewGetSet(python, new PyGetSetDef{field->name, getter_for(field), nullptr,
                                                   field->doc, const_cast<nr_field*>(field)});
}

// If another thread was first, its class is the one that counts.
PyObject* bind_class(PyObject*, PyObject* args) {
  PyTypeObject* python = nullptr;
  unsigned index = 0;
  PyObject* names = nullptr;
  if (!PyArg_ParseTuple(args, "O!IO!", &PyType_Type, &python, &index, &PyTuple_Type, &names)) {
    return nullptr;
  }
  if (const NodeClass* first = known_class(index)) return python_class(first);
  const NodeClass* bound = remember_class(python, nr_type_table[index], names);
  if (bound == nullptr) return nullptr;
  python->tp_vectorcall = construct_node;
  if (bound->is_plain) {
    python->tp_dealloc = wrapper_dealloc;
    python->tp_traverse = wrapper_traverse;
  }
  return python_class(bound);
}

}  // namespace

const NodeClass* remember_class(PyTypeObject* python, const nr_type* type, PyObject* names) {
  if (!classes_by_address.make_room()) {
    PyErr_NoMemory();
    return nullptr;
  }
  const bool is_plain = python->tp_basicsize == sizeof(Wrapper) && python->tp_dictoffset == 0 &&
                        python->tp_weaklistoffset == 0 && python->tp_finalize == nullptr;
  Py_INCREF(python);
  const auto* added = new NodeClass{python, type, Py_XNewRef(names), is_plain};
  if (classes_by_index.size() <= type->index) classes_by_index.resize(type->index + 1);
  classes_by_index[type->index] = added;
  classes_by_address.fill(classes_by_address.probe(python), python, added);
  return added;
}

const NodeClass* class_for(const nr_type* type) {
  if (const NodeClass* known = known_class(type->index)) return known;
  return Ref(make_class.call("I", type->index)) ? known_class(type->index) : nullptr;
}

const NodeClass* class_named_by(PyObject* class_or_key) {
  if (PyUnicode_Check(class_or_key)) return class_for_key(class_or_key);
  if (const NodeClass* known = classes_by_address.find(class_or_key)) return known;
  if (!PyType_Check(class_or_key)) {
    return raise(make_error(NR_ERROR_TYPE, "expected a node class or a type key, not %s",
                            Py_TYPE(class_or_key)->tp_name));
  }
  if (!Ref(finish_declarations.call("(O)", class_or_key))) return nullptr;
  if (const NodeClass* known = classes_by_address.find(class_or_key)) return known;
  return raise(make_error(NR_ERROR_TYPE, "%s is not a node type: declare it with @noderef.node",
                          reinterpret_cast<PyTypeObject*>(class_or_key)->tp_name));
}

int parse_type(PyObject* class_or_key, void* type) {
  const NodeClass* found = class_or_key == Py_None ? nullptr : class_named_by(class_or_key);
  *static_cast<const nr_type**>(type) = found != nullptr ? found->type : nullptr;
  return found != nullptr || class_or_key == Py_None;
}

bool add_class_functions(PyObject* module) {
  static PyMethodDef functions[] = {
      method("node_class", node_class, METH_O,
             "node_class(key, /)\n--\n\nThe class of the type that has this key."),
      method("class_at", class_at, METH_VARARGS),
      method("type_index", type_index, METH_O),
      method("field_descriptor", field_descriptor, METH_VARARGS),
      method("bind_class", bind_class, METH_VARARGS),
      {}};
  indices_by_key = PyDict_New();
  return indices_by_key != nullptr && PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
