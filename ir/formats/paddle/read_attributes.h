// Reads tagged attributes and types, such as {"#":"0.a_i32","D":1}.
#pragma once

#include "json_input.h"
#include "names.h"

namespace noderef::paddle {

Ref<ops::Attribute> read_attribute(Json json, int depth = 0);
Ref<ops::Type> read_type(Json json, int depth = 0);

}  // namespace noderef::paddle
