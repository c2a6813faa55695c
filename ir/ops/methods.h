// Registers the member functions of a handle as "KIND.name", with the handle first.
#pragma once

#include "noderef/function.h"

namespace noderef::ops {

template <class Class, class Result, class... Args>
void register_method(const char* name, const char* doc, std::initializer_list<Param> params,
                     Result (Class::*method)(Args...) const) {
  register_function(name, doc, params,
                    [method](const Class& self, Args... args) { return (self.*method)(args...); });
}

}  // namespace noderef::ops
