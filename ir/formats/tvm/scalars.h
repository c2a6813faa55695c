// How TVM spells the values that are not nodes. Each function throws if the text is malformed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "noderef/array.h"
#include "noderef/tensor.h"

namespace noderef::ir::tvm {

[[noreturn]] void fail(const std::string& message);

// Text from the file, made short and safe for a message.
std::string quoted(std::string_view text);

// The number that a reference or a tensor's index spells, if it is one.
std::optional<uint32_t> as_index(std::string_view text);

Any parse_integer(std::string_view text);
double parse_double(std::string_view text);
bool parse_bool(std::string_view text);
DataType parse_dtype(std::string_view text);

// These three take base64.
std::string parse_sized_bytes(std::string_view text);
Array<int64_t> parse_shape(std::string_view text);
Tensor parse_tensor(std::string_view text);

// TVM's strings may hold any bytes. Those that are not UTF-8 become Bytes.
Any text_or_bytes(std::string_view content);

}  // namespace noderef::ir::tvm
