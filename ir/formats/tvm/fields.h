// Tells what the string in one field of a row stands for.
#pragma once

#include "formats/tvm/document.h"
#include "formats/tvm/wire.h"

namespace noderef::ir::tvm {

// Turns a kind that TVM changed into the plain kind that this text has. Throws if the text could be
// either. Plain kinds are returned as they are.
Wire settle(Wire wire, std::string_view text, const Row& row, const Document& document);

// The row that a reference names. Throws if there is none.
uint32_t referenced_row(std::string_view text, const Document& document);

}  // namespace noderef::ir::tvm
