// How Paddle's files spell things, for both the reader and the writer.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "../../ops/nodes.h"

namespace noderef::paddle {

// Attributes of a program that came from a file.
inline constexpr const char* kVersion = "paddle.version";
inline constexpr const char* kTrainable = "paddle.trainable";
// Older files have no DA or QA list in their parameters. This names those that are missing.
inline constexpr const char* kOmittedLists = "paddle.omitted_lists";

// A parameter, "p", has these as 0 or 1 by position: before its name in A, and in OA.
inline constexpr std::array kParameterFlags{"is_distributed", "is_parameter", "need_clip"};
inline constexpr std::array kParameterResultFlags{"persistable", "stop_gradient", "trainable"};
inline constexpr const char* kParameterName = "parameter_name";

// The tag of a null type or attribute, and the name of the DialectAttribute for the latter.
inline constexpr std::string_view kNullTag = "NULL";
inline constexpr std::string_view kNullAttribute = "builtin.null";

// "1.conv2d" is "pd_op.conv2d", and with the infix "a_", "1.a_scalar" is "pd_op.scalar".
std::string name_of_tag(std::string_view tag, std::string_view infix = "");
std::string tag_of_name(std::string_view name, std::string_view infix = "");

// Whether Paddle has a type or an attribute of this tag, which we keep as a name and parameters.
bool is_dialect_type(std::string_view tag);
bool is_dialect_attribute(std::string_view tag);

// Both throw for a dtype that Paddle does not have.
DataType dtype_of_name(std::string_view name);
std::string_view name_of_dtype(DataType dtype);

Any read_program(std::string_view text);
String write_program(const Ref<ops::Program>& program);

}  // namespace noderef::paddle
