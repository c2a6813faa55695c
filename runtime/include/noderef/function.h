// Packed functions, made from typed C++ callables.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "noderef/node.h"

namespace noderef {

// A parameter's name and default: "a" or {"b", 1}.
struct Param {
  Param(const char* name) : name(name), fallback(adopt, nr_absent()) {}
  Param(const char* name, Any fallback) : name(name), fallback(std::move(fallback)) {}

  const char* name;
  Any fallback;
};

namespace detail {

struct Signature {
  std::initializer_list<const nr_spec*> params;
  const nr_spec* result;
  nr_packed_fn body;
  nr_packed_fn shortcut;
};

// Takes `callable`, even on failure.
inline nr_function* make_function(const char* name, const char* doc,
                                  std::initializer_list<Param> params, uint32_t flags,
                                  const Signature& signature, void* callable,
                                  nr_release_fn release) {
  nr_function_desc desc{};
  std::vector<nr_field_desc> fields;
  std::vector<std::string> numbered;
  try {
    if (params.size() != 0 && params.size() != signature.params.size()) {
      throw Error(NR_ERROR_TYPE, std::string(name) + " takes " +
                                     std::to_string(signature.params.size()) +
                                     " arguments but names " + std::to_string(params.size()));
    }
    numbered.reserve(signature.params.size());
    for (const nr_spec* spec : signature.params) {
      const size_t index = fields.size();
      nr_field_desc& field = fields.emplace_back();
      field.size = sizeof field;
      field.spec = spec->text;
      if (params.size() == 0) {
        field.name = numbered.emplace_back("arg" + std::to_string(index)).c_str();
      } else {
        field.name = params.begin()[index].name;
        field.default_value = params.begin()[index].fallback.raw();
        field.flags = NR_FIELD_HAS_DEFAULT;
      }
    }
  } catch (...) {
    release(callable);
    throw;
  }
  desc.size = sizeof desc;
  desc.body = signature.body;
  desc.shortcut = signature.shortcut;
  desc.context = callable;
  desc.release = release;
  desc.name = name;
  desc.doc = doc;
  desc.params = fields.data();
  desc.param_count = fields.size();
  desc.result = signature.result != nullptr ? signature.result->text : "none";
  desc.flags = flags;
  nr_function* function = nullptr;
  check(nr_function_make(&desc, &function));
  return function;
}

// A parameter may also be a `const SomeNode&`.
template <class T>
struct Argument : Traits<T> {};

template <NodeStruct T>
struct Argument<T> : Traits<Ref<T>> {
  static const T& read(const nr_any& value) { return *Traits<Ref<T>>::read(value); }
};

template <class Callable, class Result, class Indices, class... Args>
struct Thunks;

template <class Callable, class Result, size_t... kIndex, class... Args>
struct Thunks<Callable, Result, std::index_sequence<kIndex...>, Args...> {
  [[gnu::always_inline]] static nr_error* body(const nr_function* self,
                                               [[maybe_unused]] const nr_any* args, size_t,
                                               [[maybe_unused]] nr_any* result) {
    return guard([&] {
      Callable& callable = *static_cast<Callable*>(self->context);
      if constexpr (std::is_void_v<Result>) {
        callable(Argument<Args>::read(args[kIndex])...);
      } else {
        *result = Any(callable(Argument<Args>::read(args[kIndex])...)).release();
      }
    });
  }

  static nr_error* shortcut(const nr_function* self, const nr_any* args, size_t count,
                            nr_any* result) {
    if (count == sizeof...(Args) && (Argument<Args>::holds(args[kIndex]) && ...)) [[likely]] {
      return body(self, args, count, result);
    }
    return nr_call_with(self, args, count, nullptr, 0, result);
  }

  static nr_function* make(const char* name, const char* doc, std::initializer_list<Param> params,
                           uint32_t flags, Callable callable) {
    const nr_spec* result = nullptr;
    if constexpr (!std::is_void_v<Result>) {
      result = spec_of<std::conditional_t<std::is_same_v<Result, const char*>, String, Result>>();
    }
    const Signature signature{{spec_of<Held<Args>>()...}, result, body, shortcut};
    return make_function(name, doc, params, flags, signature, new Callable(std::move(callable)),
                         [](void* context) { delete static_cast<Callable*>(context); });
  }
};

template <class Callable, class Result, class... Args>
Thunks<Callable, std::decay_t<Result>, std::index_sequence_for<Args...>, std::decay_t<Args>...>
    thunks_for(Result (*)(Args...));

template <class Callable, class Result, class Class, class... Args>
auto thunks_for(Result (Class::*)(Args...) const)
    -> decltype(thunks_for<Callable>(static_cast<Result (*)(Args...)>(nullptr)));

template <class Callable, class Result, class Class, class... Args>
auto thunks_for(Result (Class::*)(Args...))
    -> decltype(thunks_for<Callable>(static_cast<Result (*)(Args...)>(nullptr)));

template <class Callable>
struct ThunksOf : decltype(thunks_for<Callable>(&Callable::operator())) {};

template <class Pointee>
struct ThunksOf<Pointee*> : decltype(thunks_for<Pointee*>(static_cast<Pointee*>(nullptr))) {};

}  // namespace detail

class Function : public Object {
 public:
  Function(Adopt, const void* function) : Object(adopt, function) {}
  Function(Share, const void* function) : Object(share, function) {}

  // Parameter types come from the callable. With no `params` they are named arg0, arg1 and so on.
  template <class Callable>
  static Function make(const char* name, const char* doc, std::initializer_list<Param> params,
                       Callable callable, uint32_t flags = 0) {
    return {adopt, detail::ThunksOf<Callable>::make(name, doc, params, flags, std::move(callable))};
  }

  template <class Callable>
  static Function make(Callable callable) {
    return make("", "", {}, std::move(callable));
  }

  static Function find(const char* name) {
    const nr_function* function = nullptr;
    check(nr_function_find(name, &function));
    return {adopt, function};  // Registered functions are immortal.
  }

  static Function method(const nr_type* type, const char* name) {
    const nr_function* function = nullptr;
    check(nr_method_find(type, name, &function));
    return {adopt, function};
  }

  const nr_function* get() const { return reinterpret_cast<const nr_function*>(raw()); }

  template <class... Args>
  [[gnu::always_inline]] Any operator()(const Args&... args) const {
    return call({View(args).raw()...});
  }

  // f.call_with({1}, {{"b", 2}})
  Any call_with(const std::vector<Any>& args, Keywords keywords = {}) const {
    Any result;
    check(nr_call_with(get(), reinterpret_cast<const nr_any*>(args.data()), args.size(),
                       keywords.data(), keywords.size(), result.out()));
    return result;
  }

 private:
  [[gnu::always_inline]] Any call(std::initializer_list<nr_any> args) const {
    Any result;
    // Not through `check`: each frame that an exception passes adds a tenth to its cost.
    if (nr_error* error = get()->entry(get(), args.begin(), args.size(), result.out()))
      throw Error(error);
    return result;
  }
};

template <>
struct Traits<Function> : detail::BuiltinTraits<Function, NR_INDEX_FUNCTION> {};

// register_function("demo.add", "Adds two ints.", {"a", {"b", 1}},
//                   [](int64_t a, int64_t b) { return a + b; });
template <class Callable>
void register_function(const char* name, const char* doc, std::initializer_list<Param> params,
                       Callable callable, uint32_t flags = 0) {
  const Function function = Function::make(name, doc, params, std::move(callable), flags);
  check(nr_function_register(name, function.get(), false));
}

inline Array<String> function_names() {
  nr_array* names = nullptr;
  check(nr_function_names(&names));
  return {adopt, names};
}

}  // namespace noderef
