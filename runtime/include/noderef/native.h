// Plain C both ways. See c/native.h for prototypes and for the rules.
#pragma once

#include "noderef/function.h"
#include "noderef/handle.h"

namespace noderef {

// c_function("libm.so.6", "double cos(double)")(0.0)
inline Function c_function(const char* library, const char* prototype) {
  nr_function* function = nullptr;
  check(nr_c_function(library, prototype, &function));
  return {adopt, function};
}

inline Function c_function_at(const void* address, const char* prototype) {
  nr_function* function = nullptr;
  check(nr_c_function_at(address, prototype, &function));
  return {adopt, function};
}

// The handle's `get()->pointer` is a C function for as long as the handle lives.
inline Handle c_callback(const char* prototype, const Function& function) {
  nr_handle* callback = nullptr;
  check(nr_c_callback(prototype, function.get(), &callback));
  return {adopt, callback};
}

// Throws the error of a callback that failed outside any bound call.
inline void check_callback(const Handle& callback) {
  check(nr_c_callback_take_error(callback.get()));
}

}  // namespace noderef
