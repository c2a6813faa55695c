// The runtime calls Python's functions, from any thread.
#include "convert.h"
#include "errors.h"
#include "fields.h"
#include "function.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

nr_error* call_with_lock(PyObject* callable, const nr_any* args, size_t count, nr_any& result) {
  // The spare first slot lets a bound method add its instance without copying the rest.
  Scratch<PyObject*, 8> slots(count + 1);
  if (!slots) return out_of_memory();
  PyObject** objects = slots.data() + 1;
  size_t made = 0;
  for (; made < count; ++made) {
    objects[made] = to_python(args[made]);
    if (objects[made] == nullptr) break;
  }
  const size_t flags = count | PY_VECTORCALL_ARGUMENTS_OFFSET;
  // A plain function needs none of the checks that the general call makes.
  const vectorcallfunc call = PyFunction_Check(callable)
                                  ? reinterpret_cast<PyFunctionObject*>(callable)->vectorcall
                                  : PyObject_Vectorcall;
  const Ref returned(made == count ? call(callable, objects, flags, nullptr) : nullptr);
  for (size_t index = 0; index < made; ++index) Py_DECREF(objects[index]);
  if (!returned) return capture_exception();
  nr_error* error = from_python(returned.get(), {}, result);
  return error != nullptr ? error_at(error, "the result of %.100R", callable) : nullptr;
}

nr_error* call_python(const nr_function* self, const nr_any* args, size_t count, nr_any* result) {
  return with_lock(
      [&] { return call_with_lock(static_cast<PyObject*>(self->context), args, count, *result); });
}

nr_error* make_function(PyObject* callable, nr_function_desc& desc, nr_any& out) {
  desc.size = sizeof desc;
  desc.body = call_python;
  desc.context = Py_NewRef(callable);
  desc.release = release_reference;
  nr_function* function = nullptr;
  nr_error* error = nr_function_make(&desc, &function);
  if (error == nullptr) out = nr_any_object(function);
  return error;
}

PyObject* declare_function(PyObject*, PyObject* args) {
  PyObject* callable = nullptr;
  FieldDescs params;
  nr_function_desc desc{};
  if (!PyArg_ParseTuple(args, "OssO&sI", &callable, &desc.name, &desc.doc, FieldDescs::parse,
                        &params, &desc.result, &desc.flags)) {
    return nullptr;
  }
  desc.params = params.descs.data();
  desc.param_count = params.descs.size();
  nr_any function = nr_none();
  return succeeded(make_function(callable, desc, function)) ? take_value(function) : nullptr;
}

}  // namespace

nr_error* function_from_callable(PyObject* callable, nr_any& out) {
  nr_function_desc desc{};
  desc.flags = NR_FUNCTION_VARIADIC;
  desc.shortcut = call_python;
  return make_function(callable, desc, out);
}

PyObject* callable_of(const nr_object* object) {
  if (nr_type_index(object) != NR_INDEX_FUNCTION) return nullptr;
  const auto* function = reinterpret_cast<const nr_function*>(object);
  return function->body == call_python ? static_cast<PyObject*>(function->context) : nullptr;
}

int parse_function(PyObject* callable, void* out) {
  if (is_wrapper(callable) && nr_type_index(unwrap(callable)) == NR_INDEX_FUNCTION) {
    return parse_value(callable, out);
  }
  return succeeded(
      PyCallable_Check(callable)
          ? function_from_callable(callable, static_cast<Value*>(out)->any)
          : make_error(NR_ERROR_TYPE, "expected a callable, not %s", Py_TYPE(callable)->tp_name));
}

bool add_callback_functions(PyObject* module) {
  static PyMethodDef functions[] = {method("declare_function", declare_function, METH_VARARGS), {}};
  return PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
