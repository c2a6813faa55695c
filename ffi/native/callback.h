// Packed functions as C function pointers.
#pragma once

#include "noderef/function.h"
#include "noderef/handle.h"
#include "signature.h"

namespace noderef::native {

// Throws unless a packed function can stand behind that signature.
void check_callable_from_c(const Signature& signature);

Handle make_callback(std::shared_ptr<const Signature> signature, Function function);

bool is_callback(const nr_handle& handle);

// Throws unless the handle is a callback that C can call through that signature.
void check_callback_fits(const nr_handle& handle, const Signature& wanted);

}  // namespace noderef::native
