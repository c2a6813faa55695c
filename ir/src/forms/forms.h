// The print forms of expressions, types, statements and modules.
#pragma once

#include "noderef/c/type.h"

namespace noderef::ir {

// Gives a type the print form that is listed under its key, if there is one.
void attach_form(const nr_type* type);

}  // namespace noderef::ir
