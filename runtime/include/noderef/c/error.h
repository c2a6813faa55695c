/* Errors are owned return values: null means success. */
#ifndef NODEREF_C_ERROR_H
#define NODEREF_C_ERROR_H

#include "noderef/c/base.h"

NR_BEGIN_C

typedef enum nr_error_kind {
  NR_ERROR_RUNTIME = 0,  /* A function or callback failed for a reason of its own. */
  NR_ERROR_TYPE = 1,     /* A wrong kind, or a field or argument that is missing or unknown. */
  NR_ERROR_VALUE = 2,    /* The right kind, but refused by a bound, a choice or a verifier. */
  NR_ERROR_OVERFLOW = 3, /* A number that its type cannot hold. */
  NR_ERROR_KEY = 4,      /* No type, function or map entry has that name. */
  NR_ERROR_INDEX = 5,
  NR_ERROR_FORMAT = 6, /* A malformed file. */
  NR_ERROR_IO = 7,
  NR_ERROR_CONFLICT = 8, /* A name registered twice, or layouts or versions that disagree. */
  NR_ERROR_MEMORY = 9
} nr_error_kind;

/* Never returns null. Copies the message. */
NR_API nr_error* nr_error_new(nr_error_kind kind, const char* message);

/* Like nr_error_new, and carries an exception of another language back to that language. `owner`
 * is any address that identifies the binding. `release` runs when the last copy is freed. */
NR_API nr_error* nr_error_new_foreign(nr_error_kind kind, const char* message, const void* owner,
                                      void* payload, nr_release_fn release);

/* Takes `error` and returns one whose message is "PLACE: MESSAGE". `path` becomes its path,
 * unless it is null. */
NR_API nr_error* nr_error_at(nr_error* error, const char* place, const char* path);

/* Returns a second owned reference to the same error. */
NR_API nr_error* nr_error_copy(const nr_error* error);

/* Accepts null. */
NR_API void nr_error_free(nr_error* error);

NR_API nr_error_kind nr_error_kind_of(const nr_error* error);

/* "type", "value", "overflow" and so on. The text is static. */
NR_API const char* nr_error_kind_name(nr_error_kind kind);

/* The cause and the place, in one line. Borrowed from the error. */
NR_API const char* nr_error_message(const nr_error* error);

/* The place as a path (see nr_path_get), such as ".strides[1]", or "". Borrowed from the error. */
NR_API const char* nr_error_path(const nr_error* error);

/* The payload that `owner` attached, borrowed from the error, or null. */
NR_API void* nr_error_payload(const nr_error* error, const void* owner);

/* The candidate that `name` is most likely a misspelling of, or null. */
NR_API const char* nr_suggest(const char* name, const char* const* candidates, size_t count);

NR_END_C

#endif
