// The C types that a prototype can name, with their layouts.
#pragma once

#include <ffi.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "noderef/dtype.h"

namespace noderef::native {

struct CType;
struct Signature;
using CTypeRef = std::shared_ptr<const CType>;

struct CType {
  enum class Form {
    kVoid,
    kOpaque,  // Only known by name, like FILE.
    kScalar,
    kStruct,
    kArray,  // Only as a member of a struct.
    kPointer,
    kFunctionPointer,
  };

  bool is(Form wanted) const { return form == wanted; }
  bool has_layout() const { return !is(Form::kVoid) && !is(Form::kOpaque); }
  bool is_integer() const {
    return is(Form::kScalar) && spec->kind >= NR_KIND_I8 && spec->kind <= NR_KIND_U64;
  }
  size_t size() const { return ffi->size; }

  Form form = Form::kVoid;
  std::string name;               // As C spells it, for messages.
  const nr_spec* spec = nullptr;  // What the runtime checks a value against.
  ffi_type* ffi = &ffi_type_void;
  bool is_char = false;  // Plain char, of which text is made.
  DataType dtype{};      // Of a tensor of this scalar, or void.

  // Pointers.
  CTypeRef target;
  bool target_is_const = false;
  std::shared_ptr<const Signature> signature;

  // Structs and arrays.
  const nr_type* node_type = nullptr;
  std::vector<CTypeRef> members;
  std::vector<size_t> offsets;
  std::vector<ffi_type*> ffi_members;
  ffi_type ffi_aggregate{};
};

// A standard type such as "unsigned long", the struct of a node type's fields, or an opaque type.
CTypeRef named_type(const std::string& name);

CTypeRef pointer_to(CTypeRef target, bool is_const);
CTypeRef pointer_to(std::shared_ptr<const Signature> signature);

// How a value of that type is passed to a variadic function.
CTypeRef promoted(CTypeRef type);

// Whether a call that passes one of these types can be received as the other.
bool passed_alike(const ffi_type* left, const ffi_type* right);

}  // namespace noderef::native
