#include "fields.h"

#include "convert.h"
#include "errors.h"

namespace noderef::python {

PyObject* describe_fields(std::span<const nr_field* const> fields) {
  Ref list(PyList_New(0));
  for (const nr_field* field : fields) {
    const bool has_default = field->default_value.kind != NR_ABSENT;
    const Ref tuple(Py_BuildValue("sssINNNNIIz", field->name, field->spec->text, field->doc,
                                  field->flags | (has_default ? NR_FIELD_HAS_DEFAULT : 0),
                                  to_python(has_default ? field->default_value : nr_none()),
                                  to_python(field->min), to_python(field->max),
                                  to_python(nr_any_object(field->choices)), field->min_size,
                                  field->max_size == UINT32_MAX ? 0 : field->max_size, field->was));
    if (!list || !tuple || PyList_Append(list.get(), tuple.get()) != 0) return nullptr;
  }
  return list.release();
}

bool FieldDescs::add(PyObject* tuple) {
  nr_field_desc desc{};
  desc.size = sizeof desc;
  PyObject* given[4] = {};
  const nr_spec* spec = nullptr;
  if (!PyArg_ParseTuple(tuple, "sssIOOOOIIz", &desc.name, &desc.spec, &desc.doc, &desc.flags,
                        &given[0], &given[1], &given[2], &given[3], &desc.min_size, &desc.max_size,
                        &desc.was)) {
    return false;
  }
  nr_error* error = nr_spec_parse(desc.spec, &spec);
  nr_any choices = nr_none();
  nr_any* const places[] = {&desc.default_value, &desc.min, &desc.max, &choices};
  for (size_t index = 0; index < std::size(places) && error == nullptr; ++index) {
    Value& value = values_.emplace_back();
    error = from_python(given[index], {index == 0 ? spec : nullptr}, value.any);
    *places[index] = value.any;
  }
  if (error != nullptr) return succeeded(error_at(error, "field '%s'", desc.name));
  // The Python half passes a list or None.
  desc.choices = reinterpret_cast<const nr_array*>(choices.as.object);
  descs.push_back(desc);
  return true;
}

int FieldDescs::parse(PyObject* list, void* out) {
  for (Py_ssize_t index = 0; index < PyList_Size(list); ++index) {
    if (!static_cast<FieldDescs*>(out)->add(PyList_GET_ITEM(list, index))) return 0;
  }
  return PyErr_Occurred() == nullptr;
}

}  // namespace noderef::python
