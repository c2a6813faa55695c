/* Specs: what a field, a parameter or an item may hold. */
#ifndef NODEREF_C_SPEC_H
#define NODEREF_C_SPEC_H

#include "noderef/c/any.h"

NR_BEGIN_C

/* A spec is written as text:
 *
 *   bool  i8 i16 i32 i64  u8 u16 u32 u64  f32 f64  dtype  device  pointer  str  any
 *   Bytes  Tensor  Function  Handle  Object  Node  demo.Expr    (any type key)
 *   Array<SPEC>  Map<SPEC,SPEC>  Enum<demo.Color:red,green=5,blue>
 *   SPEC?    (also accepts none)
 *
 * A type key may be registered later than a spec that names it. */
typedef enum nr_kind {
  NR_KIND_BOOL = 0,
  NR_KIND_I8 = 1,
  NR_KIND_I16 = 2,
  NR_KIND_I32 = 3,
  NR_KIND_I64 = 4,
  NR_KIND_U8 = 5,
  NR_KIND_U16 = 6,
  NR_KIND_U32 = 7,
  NR_KIND_U64 = 8,
  NR_KIND_F32 = 9,
  NR_KIND_F64 = 10,
  NR_KIND_DTYPE = 11,
  NR_KIND_DEVICE = 12,
  NR_KIND_ENUM = 13, /* An int32_t in a field. In an nr_any, the member's name. */
  NR_KIND_POINTER = 14,
  NR_KIND_STRING = 15,
  NR_KIND_OBJECT = 16,
  NR_KIND_ANY = 17
} nr_kind;

#define NR_MAX_SPEC_DEPTH 16

typedef struct nr_enum_member {
  const char* name;
  int32_t value;
} nr_enum_member;

/* Specs are interned and live for ever. */
struct nr_spec {
  const char* text; /* The canonical spelling. */
  uint8_t kind;     /* nr_kind */
  /* How a field holds it: `kind`, except that a nullable scalar is held as NR_KIND_ANY. */
  uint8_t stored_as;
  bool nullable;
  const char* key;     /* An object's type key, such as "Array", or an enum's name. */
  const nr_spec* item; /* An array's items, or a map's values. */
  const nr_spec* map_key;
  const nr_enum_member* members;
  size_t member_count;
};

NR_API nr_error* nr_spec_parse(const char* text, const nr_spec** out);

/* Checks a value against a spec and applies the conversions that every way in applies: an int to
 * a float that holds it exactly, text to a dtype, device or enum, an int to an enum, and a target
 * type's own coercion. The caller owns `out`. */
NR_API nr_error* nr_convert(const nr_spec* spec, nr_any value, nr_any* out);

/* Whether the value fits the spec as it is, with no conversion. */
NR_API bool nr_fits(const nr_spec* spec, nr_any value);

NR_END_C

#endif
