#include "errors.h"

#include <cstdarg>
#include <cstring>

#include "interpreter.h"

namespace noderef::python {
namespace {

// Its address marks the payloads of this binding: tuples of an exception and its message.
const char owner = 0;

Imported error_classes("noderef.errors", "BY_KIND");
Imported describe_exception("noderef.errors", "describe");
Imported note_place("noderef.errors", "note_place");

PyObject* decode(const char* text) {
  return PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), "replace");
}

void restore_exception(PyObject* payload, const nr_error* error) {
  PyObject* exception = PyTuple_GET_ITEM(payload, 0);
  PyObject* message = PyTuple_GET_ITEM(payload, 1);
  if (std::strcmp(PyBytes_AS_STRING(message), nr_error_message(error)) != 0 &&
      !Ref(note_place.call("OOy", exception, message, nr_error_message(error)))) {
    PyErr_Clear();
  }
  PyErr_Restore(Py_NewRef(Py_TYPE(exception)), Py_NewRef(exception),
                PyException_GetTraceback(exception));
}

void set_exception(const nr_error* error) {
  PyObject* classes = error_classes.get();
  if (classes == nullptr) return;
  const Py_ssize_t kind = nr_error_kind_of(error);
  PyObject* type = PyTuple_GET_ITEM(classes, kind < PyTuple_GET_SIZE(classes) ? kind : 0);
  const Ref message(decode(nr_error_message(error)));
  const Ref exception(message ? PyObject_CallOneArg(type, message.get()) : nullptr);
  if (!exception) return;
  if (*nr_error_path(error) != '\0') {
    const Ref path(decode(nr_error_path(error)));
    if (!path || PyObject_SetAttrString(exception.get(), "path", path.get()) != 0) return;
  }
  PyErr_SetObject(type, exception.get());
}

// Bytes, or null with no exception set.
Ref format_text(const char* format, va_list arguments) {
  const Ref text(PyUnicode_FromFormatV(format, arguments));
  Ref bytes(text ? PyUnicode_AsEncodedString(text.get(), "utf-8", "backslashreplace") : nullptr);
  if (!bytes) PyErr_Clear();
  return bytes;
}

}  // namespace

std::nullptr_t raise(nr_error* error) {
  if (void* payload = nr_error_payload(error, &owner)) {
    restore_exception(static_cast<PyObject*>(payload), error);
  } else {
    set_exception(error);
  }
  nr_error_free(error);
  return nullptr;
}

nr_error* capture_exception() {
  PyObject* parts[3] = {};
  PyErr_Fetch(&parts[0], &parts[1], &parts[2]);
  PyErr_NormalizeException(&parts[0], &parts[1], &parts[2]);
  const Ref type(parts[0]), exception(parts[1]), traceback(parts[2]);
  if (traceback) PyException_SetTraceback(exception.get(), traceback.get());

  int kind = NR_ERROR_RUNTIME;
  const char* message = Py_TYPE(exception.get())->tp_name;
  // Describing it runs Python code, which fails when the stack is what ran out.
  const Ref description(describe_exception.call("O", exception.get()));
  if (!description || !PyArg_ParseTuple(description.get(), "iy", &kind, &message)) PyErr_Clear();
  PyObject* payload = Py_BuildValue("Oy", exception.get(), message);
  if (payload == nullptr) {
    PyErr_Clear();
    return out_of_memory();
  }
  return nr_error_new_foreign(static_cast<nr_error_kind>(kind), message, &owner, payload,
                              release_reference);
}

nr_error* make_error(nr_error_kind kind, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Ref message = format_text(format, arguments);
  va_end(arguments);
  return nr_error_new(kind, message ? PyBytes_AS_STRING(message.get()) : format);
}

nr_error* error_at(nr_error* error, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Ref place = format_text(format, arguments);
  va_end(arguments);
  return place ? nr_error_at(error, PyBytes_AS_STRING(place.get()), nullptr) : error;
}

}  // namespace noderef::python
