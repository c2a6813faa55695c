/* Element types and devices, laid out and numbered as in DLPack. */
#ifndef NODEREF_C_DTYPE_H
#define NODEREF_C_DTYPE_H

#include "noderef/c/text.h"

NR_BEGIN_C

enum nr_dtype_code {
  NR_DTYPE_INT = 0,
  NR_DTYPE_UINT = 1,
  NR_DTYPE_FLOAT = 2,
  NR_DTYPE_HANDLE = 3, /* With 0 bits and 0 lanes: void, the unset dtype. */
  NR_DTYPE_BFLOAT = 4,
  NR_DTYPE_COMPLEX = 5,
  NR_DTYPE_BOOL = 6,
  NR_DTYPE_FLOAT8_E3M4 = 7,
  NR_DTYPE_FLOAT8_E4M3 = 8,
  NR_DTYPE_FLOAT8_E4M3B11FNUZ = 9,
  NR_DTYPE_FLOAT8_E4M3FN = 10,
  NR_DTYPE_FLOAT8_E4M3FNUZ = 11,
  NR_DTYPE_FLOAT8_E5M2 = 12,
  NR_DTYPE_FLOAT8_E5M2FNUZ = 13,
  NR_DTYPE_FLOAT8_E8M0FNU = 14,
  NR_DTYPE_FLOAT6_E2M3FN = 15,
  NR_DTYPE_FLOAT6_E3M2FN = 16,
  NR_DTYPE_FLOAT4_E2M1FN = 17
};

typedef struct nr_dtype {
  uint8_t code;
  uint8_t bits;
  uint16_t lanes; /* Negative as an int16_t for a scalable vector, such as int32xvscalex4. */
} nr_dtype;

typedef struct nr_device {
  int32_t type; /* 1 is the CPU. */
  int32_t id;
} nr_device;

/* "float32", "int8x4", "bool", "void", "cuda:0". Every value has a text that parses back to it.
 * The caller owns the string in `out`. */
NR_API nr_error* nr_dtype_parse(const char* text, size_t size, nr_dtype* out);
NR_API nr_error* nr_dtype_text(nr_dtype dtype, nr_string* out);
NR_API nr_error* nr_device_parse(const char* text, size_t size, nr_device* out);
NR_API nr_error* nr_device_text(nr_device device, nr_string* out);

NR_END_C

#endif
