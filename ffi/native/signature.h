// A parsed C prototype, prepared for libffi.
#pragma once

#include <optional>

#include "c_type.h"

namespace noderef::native {

inline constexpr size_t kMaxParameters = 64;

struct Parameter {
  // For all but kPlain, `type` is a pointer, and the value is what it points to.
  enum class Direction { kPlain, kIn, kOut, kInOut };

  bool takes_argument() const { return direction != Direction::kOut; }
  bool gives_result() const {
    return direction == Direction::kOut || direction == Direction::kInOut;
  }
  bool has_length() const { return fixed_length || length_argument; }
  const CType& value_type() const { return direction == Direction::kPlain ? *type : *type->target; }

  std::string name;
  CTypeRef type;
  Direction direction = Direction::kPlain;
  // Of a parameter written as an array: a number, or the place of the argument that gives it.
  std::optional<size_t> fixed_length;
  std::optional<size_t> length_argument;
};

// `cif` points into it, so it stays where it was made.
struct Signature {
  Signature() = default;
  Signature(const Signature&) = delete;

  std::string name;  // Empty if the prototype has none.
  std::string text;
  CTypeRef result;
  std::vector<Parameter> parameters;
  std::optional<size_t> variadic_from;
  std::vector<ffi_type*> ffi_parameters;
  mutable ffi_cif cif;  // Calls only read it, but not through a const pointer.
};

// Errors name the column.
std::shared_ptr<const Signature> parse_prototype(std::string_view text);

}  // namespace noderef::native
