// noderef.Map: a read-only mapping.
#include "convert.h"
#include "errors.h"
#include "module.h"

namespace noderef::python {
namespace {

// Sets `entry` to null if there is none. Returns false with an exception set if it fails.
bool find(PyObject* self, PyObject* key, const nr_entry*& entry) {
  const auto* map = unwrap<nr_map>(self);
  if (PyUnicode_CheckExact(key)) {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(key, &size);
    if (text != nullptr) entry = nr_map_find_text(map, text, size);
    return text != nullptr;
  }
  Value wanted;
  return parse_value(key, &wanted) != 0 && succeeded(nr_map_find(map, wanted.any, &entry));
}

// Takes pairs, and not a dict, because 1, 1.0 and True are three keys here and one there.
PyObject* map_from_pairs(PyObject*, PyObject* pairs) {
  Value flat;
  if (parse_value(pairs, &flat) == 0) return nullptr;
  const auto* items = reinterpret_cast<const nr_array*>(flat.any.as.object);
  const size_t count = items->size / 2;
  Scratch<nr_entry, 8> entries(count);
  if (!entries) return PyErr_NoMemory();
  for (size_t index = 0; index < count; ++index) {
    entries[index] = {nr_array_item(items, 2 * index), nr_array_item(items, 2 * index + 1)};
  }
  nr_map* map = nullptr;
  return succeeded(nr_map_make(entries.data(), count, NR_BORROW, &map)) ? wrap_owned(map) : nullptr;
}

Py_ssize_t map_length(PyObject* self) { return unwrap<nr_map>(self)->size; }

int map_contains(PyObject* self, PyObject* key) {
  const nr_entry* entry = nullptr;
  return find(self, key, entry) ? entry != nullptr : -1;
}

PyObject* map_subscript(PyObject* self, PyObject* key) {
  const nr_entry* entry = nullptr;
  if (!find(self, key, entry)) return nullptr;
  if (entry == nullptr) return raise(make_error(NR_ERROR_KEY, "the map has no key %.100R", key));
  return to_python(entry->value);
}

PyObject* map_get(PyObject* self, PyObject* args) {
  PyObject* key = nullptr;
  PyObject* fallback = Py_None;
  const nr_entry* entry = nullptr;
  if (!PyArg_ParseTuple(args, "O|O:get", &key, &fallback) || !find(self, key, entry))
    return nullptr;
  return entry != nullptr ? to_python(entry->value) : Py_NewRef(fallback);
}

PyObject* map_entry(PyObject* self, PyObject* position) {
  const Py_ssize_t index = PyLong_AsSsize_t(position);
  if (index < 0 || index >= map_length(self)) {
    return PyErr_Occurred() ? nullptr : raise(make_error(NR_ERROR_INDEX, "no entry %zd", index));
  }
  const nr_entry& entry = nr_map_entries(unwrap<nr_map>(self))[index];
  const Ref key(to_python(entry.key));
  return key ? Py_BuildValue("ON", key.get(), to_python(entry.value)) : nullptr;
}

}  // namespace

bool add_map_class(PyObject* module) {
  static PyMethodDef functions[] = {method("map_from_pairs", map_from_pairs, METH_O), {}};
  static PyMethodDef methods[] = {
      method("get", map_get, METH_VARARGS,
             "get($self, key, default=None, /)\n--\n\nThe key's value, or the default."),
      method("_entry", map_entry, METH_O),
      {}};
  PyType_Slot slots[] = {
      doc_slot("Map(entries=(), /)\n--\n\nA read-only mapping that keeps insertion order."),
      slot(Py_tp_methods, methods),
      slot(Py_mp_length, map_length),
      slot(Py_mp_subscript, map_subscript),
      slot(Py_sq_contains, map_contains),
      {}};
  return add_builtin_class(module, "noderef.Map", NR_INDEX_MAP, slots, Py_TPFLAGS_MAPPING) !=
             nullptr &&
         PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
