// noderef.Function: Python calls the runtime's functions.
#include "function.h"

#include <structmember.h>

#include <cstring>
#include <string>
#include <string_view>

#include "convert.h"
#include "errors.h"
#include "fields.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

constexpr size_t kUsualArguments = 8;

[[gnu::always_inline]] inline PyObject* finish_call(nr_error* error, nr_any result) {
  if (error != nullptr) return raise(error);
  return result.kind == NR_NONE ? Py_NewRef(Py_None) : take_value(result);
}

const nr_field* param_named(const nr_function* function, const char* name) {
  for (const nr_field* param : std::span(function->params, function->param_count)) {
    if (std::strcmp(param->name, name) == 0) return param;
  }
  return nullptr;
}

// `lambda_` stands for a parameter whose name is a keyword of Python.
const nr_field* param_for_keyword(const nr_function* function, const char* keyword) {
  if (const nr_field* param = param_named(function, keyword)) return param;
  const std::string_view name = keyword;
  if (!name.ends_with('_')) return nullptr;
  return param_named(function, std::string(name.substr(0, name.size() - 1)).c_str());
}

nr_error* convert_argument(const nr_function* function, const nr_field* param, size_t position,
                           PyObject* value, nr_any& out) {
  nr_error* error = from_python(value, {param != nullptr ? param->spec : nullptr, true}, out);
  if (error == nullptr) return nullptr;
  return param != nullptr ? error_at(error, "%s, argument '%s'", function->name, param->name)
                          : error_at(error, "%s, argument %zu", function->name, position + 1);
}

[[gnu::noinline]] PyObject* call_converting(const nr_function* function, PyObject* const* args,
                                            size_t count, PyObject* names) {
  const size_t keyword_count = names != nullptr ? PyTuple_GET_SIZE(names) : 0;
  Scratch<nr_any, kUsualArguments> values(count + keyword_count);
  Scratch<nr_keyword, kUsualArguments> keywords(keyword_count);
  if (!values || !keywords) return PyErr_NoMemory();
  nr_error* error = nullptr;
  size_t used = 0;
  for (; error == nullptr && used < count + keyword_count; ++used) {
    values[used] = nr_none();
    if (used < count) {
      const nr_field* param = used < function->param_count ? function->params[used] : nullptr;
      error = convert_argument(function, param, used, args[used], values[used]);
    } else if (const char* name = nullptr;
               PyArg_Parse(PyTuple_GET_ITEM(names, used - count), "s", &name)) {
      const nr_field* param = param_for_keyword(function, name);
      error = convert_argument(function, param, used, args[used], values[used]);
      keywords[used - count] = {param != nullptr ? param->name : name, values[used]};
    } else {
      error = capture_exception();
    }
  }
  nr_any result = nr_none();
  const auto call = [&] {
    return keyword_count == 0 ? function->entry(function, values.data(), count, &result)
                              : nr_call_with(function, values.data(), count, keywords.data(),
                                             keyword_count, &result);
  };
  const std::span inputs(values.data(), used);
  if (error == nullptr) {
    error = (function->flags & NR_FUNCTION_BLOCKING) != 0 ? without_lock(inputs, call) : call();
  }
  for (const nr_any& value : inputs) release(value);
  return finish_call(error, result);
}

[[gnu::noinline]] nr_error* call_blocking(const nr_function* function, const nr_any* args,
                                          size_t count, nr_any* result) {
  return without_lock({args, count},
                      [&] { return function->entry(function, args, count, result); });
}

PyObject* bind_to_instance(PyObject* self, PyObject* instance, PyObject*) {
  return instance == nullptr || instance == Py_None ? Py_NewRef(self)
                                                    : PyMethod_New(self, instance);
}

PyObject* describe_function(PyObject*, PyObject* value) {
  Value held;
  if (parse_function(value, &held) == 0) return nullptr;
  const nr_function* function = function_in(held);
  return Py_BuildValue("ssNzI", function->name, function->doc,
                       describe_fields({function->params, function->param_count}),
                       function->result != nullptr ? function->result->text : nullptr,
                       function->flags);
}

PyObject* find_function(PyObject*, PyObject* argument) {
  const char* name = nullptr;
  const nr_function* function = nullptr;
  if (!PyArg_Parse(argument, "s", &name) || !succeeded(nr_function_find(name, &function))) {
    return nullptr;
  }
  return wrap(&function->header);
}

PyObject* register_function(PyObject*, PyObject* args) {
  const char* name = nullptr;
  Value function;
  int replace = 0;
  if (!PyArg_ParseTuple(args, "sO&p", &name, parse_function, &function, &replace)) return nullptr;
  const auto work = [&] { return nr_function_register(name, function_in(function), replace != 0); };
  return succeeded(without_lock({}, work)) ? Py_NewRef(Py_None) : nullptr;
}

PyObject* function_names(PyObject*, PyObject*) {
  nr_array* names = nullptr;
  return succeeded(nr_function_names(&names)) ? wrap_owned(names) : nullptr;
}

}  // namespace

PyObject* call_function(PyObject* self, PyObject* const* args, size_t flags, PyObject* keywords) {
  const auto* function = unwrap<nr_function>(self);
  const size_t count = PyVectorcall_NARGS(flags);
  if (keywords != nullptr || count > kUsualArguments) [[unlikely]] {
    return call_converting(function, args, count, keywords);
  }
  nr_any values[kUsualArguments];
  for (size_t index = 0; index < count; ++index) {
    if (!borrow(args[index], values[index])) return call_converting(function, args, count, nullptr);
  }
  nr_any result = nr_none();
  nr_error* error = (function->flags & NR_FUNCTION_BLOCKING) != 0
                        ? call_blocking(function, values, count, &result)
                        : function->entry(function, values, count, &result);
  return finish_call(error, result);
}

bool add_function_class(PyObject* module) {
  static PyMethodDef functions[] = {
      method("function", find_function, METH_O,
             "function(name, /)\n--\n\nThe function that is registered under this name."),
      method("describe_function", describe_function, METH_O),
      method("register_function", register_function, METH_VARARGS),
      method("function_names", function_names, METH_NOARGS),
      {}};
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Wrapper, call), READONLY, nullptr}, {}};
  PyType_Slot slots[] = {slot(Py_tp_call, PyVectorcall_Call),
                         slot(Py_tp_members, members),
                         slot(Py_tp_descr_get, bind_to_instance),
                         {}};
  return add_builtin_class(module, "noderef.Function", NR_INDEX_FUNCTION, slots,
                           Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR) != nullptr &&
         PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
