/* A value of any kind, in 16 bytes. Owned and borrowed values look the same. */
#ifndef NODEREF_C_ANY_H
#define NODEREF_C_ANY_H

#include "noderef/c/dtype.h"

NR_BEGIN_C

typedef enum nr_any_kind {
  NR_NONE = 0,
  NR_BOOL = 1, /* as.integer is 0 or 1. */
  NR_INT = 2,
  NR_UINT = 3, /* Only from 2^63 up. */
  NR_FLOAT = 4,
  NR_DTYPE = 5,
  NR_DEVICE = 6,
  NR_POINTER = 7,
  NR_ABSENT = 8, /* Not a value: stands for a field or argument that is left out. */
  NR_STRING = 9,
  NR_OBJECT = 10 /* Never null, and never a string's object. */
} nr_any_kind;

/* Bytes of `as` that the kind does not use are zero. The functions below see to that. */
typedef struct nr_any {
  uint64_t kind; /* nr_any_kind */
  union {
    uint64_t bits;
    int64_t integer;
    double real;
    nr_dtype dtype;
    nr_device device;
    void* pointer;
    nr_string string;
    const nr_object* object;
  } as;
} nr_any;

static inline nr_any nr_any_of(nr_any_kind kind, uint64_t bits) {
  nr_any value;
  value.kind = kind;
  value.as.bits = bits;
  return value;
}

static inline nr_any nr_none(void) { return nr_any_of(NR_NONE, 0); }
static inline nr_any nr_absent(void) { return nr_any_of(NR_ABSENT, 0); }
static inline nr_any nr_bool(bool value) { return nr_any_of(NR_BOOL, value); }
static inline nr_any nr_int(int64_t value) { return nr_any_of(NR_INT, (uint64_t)value); }

static inline nr_any nr_uint(uint64_t value) {
  return nr_any_of(value > INT64_MAX ? NR_UINT : NR_INT, value);
}

static inline nr_any nr_float(double value) {
  nr_any result = nr_any_of(NR_FLOAT, 0);
  result.as.real = value;
  return result;
}

static inline nr_any nr_any_dtype(nr_dtype value) {
  return nr_any_of(NR_DTYPE,
                   value.code | (uint64_t)value.bits << 8U | (uint64_t)value.lanes << 16U);
}

static inline nr_any nr_any_device(nr_device value) {
  return nr_any_of(NR_DEVICE, (uint32_t)value.type | (uint64_t)(uint32_t)value.id << 32U);
}

static inline nr_any nr_any_pointer(const void* value) {
  return nr_any_of(NR_POINTER, (uintptr_t)value);
}

/* These two take no reference, and turn null into none. `object` points to any struct that starts
 * with an nr_object. */
static inline nr_any nr_any_string(nr_string value) {
  return nr_any_of(value.word ? NR_STRING : NR_NONE, value.word);
}

static inline nr_any nr_any_object(const void* object) {
  return nr_any_of(object ? NR_OBJECT : NR_NONE, (uintptr_t)object);
}

/* The object that an owned value holds a reference to, or null. */
static inline const nr_object* nr_any_counted(nr_any value) {
  return value.kind >= NR_STRING && (value.as.bits & 1U) == 0 ? value.as.object : NULL;
}

NR_API void nr_any_retain(nr_any value);
NR_API void nr_any_release(nr_any value);

typedef struct nr_keyword {
  const char* name;
  nr_any value;
} nr_keyword;

NR_END_C

#endif
