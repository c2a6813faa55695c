// What must hold of every value that loads, and of every error.
#pragma once

#include <string_view>

#include "noderef/any.h"

namespace fuzz {

// Ends the process unless it holds, which makes libFuzzer keep the input.
void require(bool holds, const char* what, std::string_view detail = "");

// Takes an error, which must be one clear line that blames the input. True if there was none.
bool succeeded(nr_error* error);

template <class Body>
bool attempt(Body body) {
  return succeeded(noderef::guard(body));
}

// The value prints, hashes, rewrites, and comes back equal from graph and tree form.
void check_value(const noderef::Any& value);

// If the format can hold the value, the value comes back equal from it.
void check_round_trip(const noderef::Any& value, const char* format);

}  // namespace fuzz
