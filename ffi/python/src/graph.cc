// Comparing, walking and rewriting whole graphs. The Python half gives these their signatures.
#include <vector>

#include "classes.h"
#include "convert.h"
#include "errors.h"
#include "interpreter.h"
#include "module.h"

namespace noderef::python {
namespace {

template <class Body>
nr_error* on_graphs(const Value& first, const Value& second, const Body& body) {
  const nr_any both[] = {first.any, second.any};
  return is_large(first.any) ? without_lock(both, body) : body();
}

PyObject* equal(PyObject*, PyObject* args) {
  Value left, right;
  unsigned flags = 0;
  bool result = false;
  const auto work = [&] { return nr_equal(left.any, right.any, flags, &result); };
  if (!PyArg_ParseTuple(args, "O&O&I", parse_value, &left, parse_value, &right, &flags) ||
      !succeeded(on_graphs(left, right, work))) {
    return nullptr;
  }
  return PyBool_FromLong(result);
}

PyObject* diff(PyObject*, PyObject* args) {
  Value left, right;
  unsigned flags = 0;
  Py_ssize_t limit = 0;
  nr_array* result = nullptr;
  const auto work = [&] { return nr_diff(left.any, right.any, flags, limit, &result); };
  if (!PyArg_ParseTuple(args, "O&O&In", parse_value, &left, parse_value, &right, &flags, &limit) ||
      !succeeded(on_graphs(left, right, work))) {
    return nullptr;
  }
  return wrap_owned(result);
}

PyObject* structural_hash(PyObject*, PyObject* args) {
  Value root;
  unsigned flags = 0;
  uint64_t hash = 0;
  if (!PyArg_ParseTuple(args, "O&I", parse_value, &root, &flags) ||
      !succeeded(on_graph(root.any, [&] { return nr_hash(root.any, flags, &hash); }))) {
    return nullptr;
  }
  return PyLong_FromUnsignedLong(hash);
}

PyObject* get_path(PyObject*, PyObject* args) {
  Value root;
  const char* path = nullptr;
  nr_any found;
  if (!PyArg_ParseTuple(args, "O&s", parse_value, &root, &path) ||
      !succeeded(nr_path_get(root.any, path, &found))) {
    return nullptr;
  }
  return to_python(found);
}

PyObject* collect(PyObject*, PyObject* args) {
  Value root;
  const nr_type* of = nullptr;
  unsigned flags = 0;
  nr_array* nodes = nullptr;
  if (!PyArg_ParseTuple(args, "O&O&I", parse_value, &root, parse_type, &of, &flags) ||
      !succeeded(on_graph(root.any, [&] { return nr_collect(root.any, of, flags, &nodes); }))) {
    return nullptr;
  }
  return wrap_owned(nodes);
}

struct Visitor {
  PyObject* callable;
  int wants_path;
};

// The callable returns an nr_walk_action.
nr_error* visit_node(void* context, const nr_object* node, const nr_walker* walker,
                     nr_walk_action* action) {
  const auto& [callable, wants_path] = *static_cast<Visitor*>(context);
  nr_string path{};
  if (nr_error* error = wants_path != 0 ? nr_walker_path(walker, &path) : nullptr) return error;
  const Ref text(take_string(path));
  const Ref wrapper(text ? object_to_python(node) : nullptr);
  const Ref returned(
      wrapper ? PyObject_CallFunctionObjArgs(callable, wrapper.get(), text.get(), nullptr)
              : nullptr);
  int chosen = 0;
  if (!returned || !PyArg_Parse(returned.get(), "i", &chosen)) return capture_exception();
  *action = static_cast<nr_walk_action>(chosen);
  return nullptr;
}

PyObject* visit(PyObject*, PyObject* args) {
  Value root;
  const nr_type* of = nullptr;
  unsigned flags = 0;
  Visitor visitor{};
  if (!PyArg_ParseTuple(args, "O&O&IOp", parse_value, &root, parse_type, &of, &flags,
                        &visitor.callable, &visitor.wants_path) ||
      !succeeded(nr_walk(root.any, of, flags, visit_node, &visitor))) {
    return nullptr;
  }
  Py_RETURN_NONE;
}

nr_error* rewrite_node(void* callable, const nr_object* node, const nr_object*, nr_any* result) {
  const Ref wrapper(object_to_python(node));
  const Ref returned(wrapper ? PyObject_CallOneArg(static_cast<PyObject*>(callable), wrapper.get())
                             : nullptr);
  if (!returned) return capture_exception();
  if (returned.get() == Py_None || returned.get() == wrapper.get()) return nullptr;
  nr_error* error = from_python(returned.get(), {}, *result);
  return error != nullptr ? error_at(error, "the replacement for a %s", nr_type_of(node)->key)
                          : nullptr;
}

PyObject* rewrite(PyObject*, PyObject* args) {
  Value root, result;
  const nr_type* of = nullptr;
  PyObject* callable = nullptr;
  if (!PyArg_ParseTuple(args, "O&O&O", parse_value, &root, parse_type, &of, &callable) ||
      !succeeded(nr_rewrite(root.any, of, rewrite_node, callable, &result.any))) {
    return nullptr;
  }
  return take_value(result.take());
}

PyObject* substitute(PyObject*, PyObject* args) {
  Value root, replacements, result;
  const auto work = [&] {
    return nr_substitute(root.any, reinterpret_cast<const nr_map*>(replacements.any.as.object),
                         &result.any);
  };
  if (!PyArg_ParseTuple(args, "O&O&", parse_value, &root, parse_value, &replacements) ||
      !succeeded(on_graphs(root, replacements, work))) {
    return nullptr;
  }
  return take_value(result.take());
}

// A function of a graph and some flags.
template <nr_error* (*kPass)(nr_any root, uint32_t flags, nr_any* out)>
PyObject* run_pass(PyObject*, PyObject* args) {
  Value root, result;
  unsigned flags = 0;
  if (!PyArg_ParseTuple(args, "O&|I", parse_value, &root, &flags) ||
      !succeeded(on_graph(root.any, [&] { return kPass(root.any, flags, &result.any); }))) {
    return nullptr;
  }
  return take_value(result.take());
}

nr_error* free_variables(nr_any root, uint32_t, nr_any* out) {
  nr_array* variables = nullptr;
  nr_error* error = nr_free_variables(root, &variables);
  *out = nr_any_object(variables);
  return error;
}

nr_error* check_scopes(nr_any root, uint32_t, nr_any*) { return nr_check_scopes(root); }

nr_error* freshen_variables(nr_any root, uint32_t, nr_any* out) {
  return nr_freshen_variables(root, out);
}

// The index of each type that has a node in the graph.
nr_error* types_in(nr_any root, uint32_t, nr_any* out) {
  struct Found {
    std::vector<bool> seen;
    std::vector<int64_t> indices;
  } found;
  const auto note = [](void* context, const nr_object* node, const nr_walker*,
                       nr_walk_action*) -> nr_error* {
    auto& [seen, indices] = *static_cast<Found*>(context);
    const uint32_t index = nr_type_index(node);
    if (index >= seen.size()) seen.resize(index + 1);
    if (!seen[index]) indices.push_back(index);
    seen[index] = true;
    return nullptr;
  };
  if (nr_error* error = nr_walk(root, nullptr, 0, note, &found)) return error;
  nr_array* array = nullptr;
  nr_error* error =
      nr_array_make(NR_STORE_INTS, found.indices.data(), found.indices.size(), NR_BORROW, &array);
  *out = nr_any_object(array);
  return error;
}

}  // namespace

bool add_graph_functions(PyObject* module) {
  static PyMethodDef functions[] = {
      method("equal", equal, METH_VARARGS),
      method("diff", diff, METH_VARARGS),
      method("structural_hash", structural_hash, METH_VARARGS),
      method("get_path", get_path, METH_VARARGS),
      method("collect", collect, METH_VARARGS),
      method("visit", visit, METH_VARARGS),
      method("rewrite", rewrite, METH_VARARGS),
      method("substitute", substitute, METH_VARARGS),
      method("free_variables", run_pass<free_variables>, METH_VARARGS),
      method("check_scopes", run_pass<check_scopes>, METH_VARARGS),
      method("freshen_variables", run_pass<freshen_variables>, METH_VARARGS),
      method("merge_equal", run_pass<nr_merge_equal>, METH_VARARGS),
      method("types_in", run_pass<types_in>, METH_VARARGS),
      {}};
  return PyModule_AddFunctions(module, functions) == 0;
}

}  // namespace noderef::python
