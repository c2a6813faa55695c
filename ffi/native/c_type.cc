#include "c_type.h"

#include <fmt/format.h>
#include <sys/types.h>

#include <algorithm>

namespace noderef::native {
namespace {

using Form = CType::Form;

constexpr int kMaxStructDepth = 16;
constexpr size_t kMaxStructMembers = 4096;

struct StandardType {
  std::string_view name;
  const char* spec;
};

template <class T>
constexpr StandardType integer(std::string_view name) {
  constexpr const char* kSpecs[2][4] = {{"u8", "u16", "u32", "u64"}, {"i8", "i16", "i32", "i64"}};
  return {name, kSpecs[std::is_signed_v<T>][__builtin_ctz(sizeof(T))]};
}

#define NR_INTEGER(T) integer<T>(#T)
constexpr StandardType kStandardTypes[] = {
    {"bool", "bool"},
    {"_Bool", "bool"},
    {"float", "f32"},
    {"double", "f64"},
    {"nr_dtype", "dtype"},
    {"nr_device", "device"},
    NR_INTEGER(char),
    NR_INTEGER(signed char),
    NR_INTEGER(unsigned char),
    NR_INTEGER(short),
    NR_INTEGER(unsigned short),
    NR_INTEGER(int),
    NR_INTEGER(unsigned int),
    NR_INTEGER(long),
    NR_INTEGER(unsigned long),
    NR_INTEGER(long long),
    NR_INTEGER(unsigned long long),
    NR_INTEGER(int8_t),
    NR_INTEGER(int16_t),
    NR_INTEGER(int32_t),
    NR_INTEGER(int64_t),
    NR_INTEGER(uint8_t),
    NR_INTEGER(uint16_t),
    NR_INTEGER(uint32_t),
    NR_INTEGER(uint64_t),
    NR_INTEGER(size_t),
    NR_INTEGER(ssize_t),
    NR_INTEGER(ptrdiff_t),
    NR_INTEGER(intptr_t),
    NR_INTEGER(uintptr_t),
    NR_INTEGER(intmax_t),
    NR_INTEGER(uintmax_t),
    NR_INTEGER(wchar_t),
    NR_INTEGER(off_t),
    NR_INTEGER(time_t),
    NR_INTEGER(pid_t),
    NR_INTEGER(uid_t),
    NR_INTEGER(gid_t),
    NR_INTEGER(mode_t),
};
#undef NR_INTEGER

// Laid out here, since libffi would write the sizes on first use, on any thread.
ffi_type* dtype_members[] = {&ffi_type_uint8, &ffi_type_uint8, &ffi_type_uint16, nullptr};
ffi_type* device_members[] = {&ffi_type_sint32, &ffi_type_sint32, nullptr};
ffi_type ffi_dtype{sizeof(nr_dtype), alignof(nr_dtype), FFI_TYPE_STRUCT, dtype_members};
ffi_type ffi_device{sizeof(nr_device), alignof(nr_device), FFI_TYPE_STRUCT, device_members};

// By nr_kind.
constexpr struct {
  ffi_type* ffi;
  DataType dtype{};
} kScalars[] = {
    {&ffi_type_uint8, dtypes::boolean},
    {&ffi_type_sint8, dtypes::int8},
    {&ffi_type_sint16, dtypes::int16},
    {&ffi_type_sint32, dtypes::int32},
    {&ffi_type_sint64, dtypes::int64},
    {&ffi_type_uint8, dtypes::uint8},
    {&ffi_type_uint16, dtypes::uint16},
    {&ffi_type_uint32, dtypes::uint32},
    {&ffi_type_uint64, dtypes::uint64},
    {&ffi_type_float, dtypes::float32},
    {&ffi_type_double, dtypes::float64},
    {&ffi_dtype},
    {&ffi_device},
    {&ffi_type_sint32},
    {&ffi_type_pointer},
};
static_assert(std::size(kScalars) == NR_KIND_POINTER + 1);

std::shared_ptr<CType> make_type(Form form, std::string name, const char* spec) {
  auto type = std::make_shared<CType>();
  type->form = form;
  type->name = std::move(name);
  check(nr_spec_parse(spec, &type->spec));
  return type;
}

CTypeRef scalar(const std::string& name, const char* spec) {
  const auto type = make_type(Form::kScalar, name, spec);
  type->ffi = kScalars[type->spec->kind].ffi;
  type->dtype = kScalars[type->spec->kind].dtype;
  type->is_char = name == "char";
  return type;
}

// libffi has no arrays, and lays one out as a struct of its items.
CTypeRef lay_out(const std::shared_ptr<CType>& type) {
  for (const CTypeRef& member : type->members) type->ffi_members.push_back(member->ffi);
  type->ffi_members.push_back(nullptr);
  type->ffi_aggregate = {0, 0, FFI_TYPE_STRUCT, type->ffi_members.data()};
  type->ffi = &type->ffi_aggregate;
  type->offsets.resize(type->members.size());
  if (ffi_get_struct_offsets(FFI_DEFAULT_ABI, type->ffi, type->offsets.data()) != FFI_OK) {
    throw Error(NR_ERROR_TYPE, type->name + " has no fields, so it is no C struct");
  }
  return type;
}

class StructBuilder {
 public:
  CTypeRef of_node(const nr_type* node_type, int depth) {
    if ((node_type->flags & NR_TYPE_ABSTRACT) != 0 || node_type->index <= NR_INDEX_NODE) {
      throw Error(NR_ERROR_TYPE, fmt::format("{} is not plain data", node_type->key));
    }
    if (depth == kMaxStructDepth) {
      throw Error(NR_ERROR_TYPE, fmt::format("structs nest more than {} deep", kMaxStructDepth));
    }
    const auto type = make_type(Form::kStruct, node_type->key, node_type->key);
    type->node_type = node_type;
    for (size_t i = 0; i < node_type->field_count; ++i) {
      const nr_field& field = *node_type->fields[i];
      try {
        type->members.push_back(of_field(field, depth));
      } catch (const Error& error) {
        throw error.at(fmt::format("{}, field '{}'", node_type->key, field.name));
      }
    }
    return lay_out(type);
  }

 private:
  CTypeRef of_field(const nr_field& field, int depth) {
    const nr_spec* spec = field.spec;
    const bool is_array = spec->item != nullptr && spec->map_key == nullptr && !spec->nullable;
    if (!is_array || field.min_size != field.max_size) return of_spec(spec, depth);
    const auto type = make_type(Form::kArray, spec->text, spec->text);
    for (uint32_t i = 0; i < field.min_size; ++i)
      type->members.push_back(of_spec(spec->item, depth));
    return lay_out(type);
  }

  CTypeRef of_spec(const nr_spec* spec, int depth) {
    if (++member_count_ > kMaxStructMembers) {
      throw Error(NR_ERROR_TYPE,
                  fmt::format("a struct has more than {} members", kMaxStructMembers));
    }
    if (!spec->nullable && spec->kind <= NR_KIND_POINTER) return scalar(spec->text, spec->text);
    if (spec->nullable || spec->kind != NR_KIND_OBJECT || spec->item != nullptr) {
      throw Error(NR_ERROR_TYPE, fmt::format("{} is not plain data", spec->text));
    }
    const nr_type* node_type = nullptr;
    check(nr_type_find(spec->key, &node_type));
    return of_node(node_type, depth + 1);
  }

  size_t member_count_ = 0;
};

}  // namespace

CTypeRef named_type(const std::string& name) {
  if (name == "void") return make_type(Form::kVoid, name, "any");
  const auto* standard = std::ranges::find(kStandardTypes, name, &StandardType::name);
  if (standard != std::end(kStandardTypes)) return scalar(name, standard->spec);

  // C has no dots in its names, so a name with one that is not registered is a mistake.
  const nr_type* node_type = nullptr;
  const bool is_key = name.find('.') != std::string::npos;
  check((is_key ? nr_type_find : nr_type_lookup)(name.c_str(), &node_type));
  if (node_type == nullptr) return make_type(Form::kOpaque, name, "any");
  return StructBuilder().of_node(node_type, 0);
}

CTypeRef pointer_to(CTypeRef target, bool is_const) {
  const auto type =
      make_type(Form::kPointer, (is_const ? "const " : "") + target->name + "*", "any");
  type->ffi = &ffi_type_pointer;
  type->target = std::move(target);
  type->target_is_const = is_const;
  return type;
}

CTypeRef pointer_to(std::shared_ptr<const Signature> signature) {
  const auto type = make_type(Form::kFunctionPointer, "a function pointer", "any");
  type->ffi = &ffi_type_pointer;
  type->signature = std::move(signature);
  return type;
}

CTypeRef promoted(CTypeRef type) {
  const bool is_float = type->ffi == &ffi_type_float;
  if (!type->is(Form::kScalar) || (!is_float && type->size() >= sizeof(int))) return type;
  const auto wider = std::make_shared<CType>(*type);
  wider->ffi = is_float ? &ffi_type_double : &ffi_type_sint;
  return wider;
}

bool passed_alike(const ffi_type* left, const ffi_type* right) {
  if (left == nullptr || right == nullptr) return left == right;
  if (left->type != right->type) return false;
  for (size_t i = 0; left->type == FFI_TYPE_STRUCT; ++i) {
    if (!passed_alike(left->elements[i], right->elements[i])) return false;
    if (left->elements[i] == nullptr) break;
  }
  return true;
}

}  // namespace noderef::native
