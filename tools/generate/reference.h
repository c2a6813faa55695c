// Types, fields and functions in words, for the manual and for `noderef describe`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "noderef/c_api.h"

namespace noderef::generate {

// "abstract", "variable" and so on.
std::vector<std::string> traits_of(const nr_type* type);

// "ignored", "binds" or "defines".
std::vector<std::string> traits_of(const nr_field* field);

// Its traits, bounds, choices, lengths and former name: ">= 1", "2 to 4 items".
std::vector<std::string> rules_of(const nr_field* field);

// "" if the field is required.
std::string default_of(const nr_field* field);

// Its text, with the members of enums left to rules_of.
std::string short_spec(const nr_spec* spec);

// "demo.add(a: i64, b: i64 = 1) -> i64"
std::string signature_of(std::string_view name, const nr_function* function);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace noderef::generate
