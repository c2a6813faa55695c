#include "functions/function.h"

#include <cstring>

#include "types/name_table.h"
#include "types/node.h"

namespace noderef::impl {
namespace {

struct FunctionObject : nr_function {
  FunctionObject() : nr_function{} {}

  nr_release_fn release = nullptr;
  FieldList param_list;
  std::string name_text;
  std::string doc_text;

  const char* title() const { return name_text.empty() ? "the function" : name; }
};

const FunctionObject& internal(const nr_function* function) {
  return *static_cast<const FunctionObject*>(function);
}

nr_error* check_then_call(const nr_function* self, const nr_any* args, size_t count,
                          nr_any* result) {
  const auto params = internal(self).param_list.all();
  bool as_they_are = count == params.size();
  for (size_t i = 0; as_they_are && i < count; ++i) {
    as_they_are = !params[i]->has_limits && (params[i]->spec->kind == NR_KIND_ANY
                                                 ? is_well_formed(args[i])
                                                 : fits_at_once(params[i]->rules(), args[i]));
  }
  return as_they_are ? self->body(self, args, count, result)
                     : nr_call_with(self, args, count, nullptr, 0, result);
}

Object make_function(const nr_function_desc& desc) {
  auto* function = new (allocate(sizeof(FunctionObject))) FunctionObject;
  function->header = make_header(NR_INDEX_FUNCTION, NR_HAS_FOREIGN);
  Object owned(adopt, static_cast<nr_function*>(function));
  function->body = need(desc.body, "function's body");
  function->name = function->name_text.assign(desc.name != nullptr ? desc.name : "").c_str();
  function->doc = function->doc_text.assign(desc.doc != nullptr ? desc.doc : "").c_str();
  if (!is_utf8(function->name_text) || !is_utf8(function->doc_text)) {
    fail(NR_ERROR_VALUE, "the name or doc of the function {} is not UTF-8",
         in_quotes(function->name));
  }
  function->origin = current_origin();
  function->flags = desc.flags;
  if (desc.result == nullptr || std::strcmp(desc.result, "none") != 0) {
    function->result = &parse_spec(desc.result != nullptr ? desc.result : "any");
  }
  for (const nr_field_desc& param : read_field_descs(desc.params, desc.param_count)) {
    function->param_list.add(param, false, function->title(), "parameter");
  }
  function->params = function->param_list.raw();
  function->param_count = desc.param_count;
  const bool unchecked = desc.param_count == 0 && (desc.flags & NR_FUNCTION_VARIADIC) != 0;
  function->entry = desc.shortcut != nullptr ? desc.shortcut
                    : unchecked              ? desc.body
                                             : check_then_call;
  function->context = desc.context;
  function->release = desc.release;
  return owned;
}

// Turns what the caller gave into what the body takes. `converted` keeps new values alive.
void bind(const FunctionObject& function, ValueList& values, std::vector<Any>& converted) {
  for (const Field* param : function.param_list.all()) {
    nr_any& value = values[param->index];
    try {
      if (value.kind == NR_ABSENT) {
        if (param->is_required()) fail(NR_ERROR_TYPE, "it is required, but was not given");
        value = param->default_value;
      } else if (fits(param->rules(), value)) {
        param->check_limits(value);
      } else {
        value = converted.emplace_back(param->admit(value)).raw();
      }
    } catch (const Error& error) {
      throw inside(error, fmt::format("{}, parameter '{}'", function.title(), param->name),
                   "." + param->name_text);
    }
  }
}

}  // namespace

void keep_for_ever(const nr_function* function) {
  // Replaced functions stay reachable, so that leak checkers do not report them.
  static auto& kept = *new std::vector<const nr_function*>;
  kept.push_back(function);
  make_immortal(nr_any_object(function));
  for (const Field* param : internal(function).param_list.all()) {
    make_immortal(param->owned_default.raw());
    make_immortal(param->owned_choices.raw());
  }
}

void free_function(const nr_function* function) {
  auto* object = const_cast<FunctionObject*>(&internal(function));
  if (object->release != nullptr) object->release(object->context);
  object->~FunctionObject();
  deallocate(object, sizeof(FunctionObject));
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_function_make(const nr_function_desc* desc, nr_function** out) {
  nr_function_desc copy{};
  nr_error* error = guard([&] {
    copy = read_descriptor(desc, "function descriptor");
    need(out, "result pointer");
    *out = release_as<nr_function>(make_function(copy));
  });
  if (error != nullptr && copy.release != nullptr) copy.release(copy.context);
  return error;
}

nr_error* nr_call(const nr_function* function, const nr_any* args, size_t count, nr_any* result) {
  if (function == nullptr || result == nullptr || (args == nullptr && count != 0) ||
      nr_type_index(&function->header) != NR_INDEX_FUNCTION) [[unlikely]] {
    return nr_call_with(function, args, count, nullptr, 0, result);  // Words the error.
  }
  *result = nr_none();
  return function->entry(function, args, count, result);
}

nr_error* nr_call_with(const nr_function* function, const nr_any* args, size_t count,
                       const nr_keyword* keywords, size_t keyword_count, nr_any* result) {
  nr_error* failure = nullptr;
  nr_error* error = guard([&] {
    const FunctionObject& callee = internal(need_function(function));
    *need(result, "result pointer") = nr_none();
    if (count > callee.param_count && (callee.flags & NR_FUNCTION_VARIADIC) == 0) {
      fail(NR_ERROR_TYPE, "{} takes {} arguments, but got {}", callee.title(), callee.param_count,
           count);
    }
    ValueList values(std::max(count, callee.param_count));
    std::copy_n(need(args, count, "list of arguments"), count, values.all().begin());
    values.place(callee.param_list,
                 {need(keywords, keyword_count, "list of keywords"), keyword_count}, callee.title(),
                 "parameter");
    std::vector<Any> converted;
    bind(callee, values, converted);
    failure = callee.body(function, values.all().data(), values.all().size(), result);
  });
  return error != nullptr ? error : failure;
}
