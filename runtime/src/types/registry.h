// The registry of type keys.
#pragma once

#include <string_view>

#include "types/name_table.h"
#include "types/type.h"

namespace noderef::impl {

// Null if the key is unknown. A deferred key is registered first.
const Type* lookup_type(std::string_view key);

// The same, but an unknown key is an error with a suggestion.
const Type& find_type(std::string_view key);

// The registered type whose `was` is this key, or null.
const Type* lookup_renamed(std::string_view former_key);

const Type& register_type(const nr_type_desc& desc);

// A type outside the registry. The same schema under the same parent gives the same type.
const Type& intern_stand_in(const nr_type_desc& desc, const Type& parent);

}  // namespace noderef::impl
