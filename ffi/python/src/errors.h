// Errors become exceptions, and exceptions travel inside errors.
#pragma once

#include "support.h"

namespace noderef::python {

// Takes the error and sets the exception that it carries, or else a noderef.Error.
[[gnu::cold]] std::nullptr_t raise(nr_error* error);

inline bool succeeded(nr_error* error) {
  if (error == nullptr) [[likely]] {
    return true;
  }
  raise(error);
  return false;
}

// Clears the current exception and returns an error that carries it.
[[gnu::cold]] nr_error* capture_exception();

// The format is PyUnicode_FromFormat's.
[[gnu::cold]] nr_error* make_error(nr_error_kind kind, const char* format, ...);

// Takes the error and puts a place, in the same format, before its message.
[[gnu::cold]] nr_error* error_at(nr_error* error, const char* format, ...);

[[gnu::cold]] inline nr_error* out_of_memory() {
  return nr_error_new(NR_ERROR_MEMORY, "out of memory");
}

}  // namespace noderef::python
