/* Strings and bytes. */
#ifndef NODEREF_C_TEXT_H
#define NODEREF_C_TEXT_H

#include "noderef/c/object.h"

NR_BEGIN_C

/* The object behind a Bytes value or a long string. The bytes follow it, then a NUL. */
typedef struct nr_bytes {
  nr_object header;
  uint64_t size;
} nr_bytes;

/* Valid UTF-8 in one word. Up to 7 bytes are always inline: the first byte is size << 1 | 1 and
 * the text follows, padded with zeros. Longer text is an nr_bytes*. Zero is the null of a
 * nullable field. */
typedef struct nr_string {
  uint64_t word;
} nr_string;

#define NR_INLINE_STRING_SIZE 7U

static inline const char* nr_bytes_data(const nr_bytes* bytes) { return (const char*)(bytes + 1); }

/* The object that the string holds a reference to, or null. */
static inline const nr_object* nr_string_object(nr_string string) {
  return (string.word & 1U) ? NULL : (const nr_object*)(uintptr_t)string.word;
}

static inline size_t nr_string_size(const nr_string* string) {
  const nr_bytes* heap = (const nr_bytes*)nr_string_object(*string);
  return heap ? heap->size : (string->word & 0xFFU) >> 1U;
}

/* May point into `*string` itself, and need not end in a NUL. */
static inline const char* nr_string_data(const nr_string* string) {
  const nr_bytes* heap = (const nr_bytes*)nr_string_object(*string);
  return heap ? nr_bytes_data(heap) : (const char*)string + 1;
}

/* Copies the text, which must be UTF-8. The caller owns `out`. */
NR_API nr_error* nr_string_make(const char* data, size_t size, nr_string* out);
NR_API void nr_string_release(nr_string string);

/* Copies the bytes. The caller owns `out`. */
NR_API nr_error* nr_bytes_make(const void* data, size_t size, nr_bytes** out);

/* Standard base64 with padding. The caller owns `out`. */
NR_API nr_error* nr_base64_encode(const void* data, size_t size, nr_string* out);
NR_API nr_error* nr_base64_decode(const char* text, size_t size, nr_bytes** out);

NR_END_C

#endif
