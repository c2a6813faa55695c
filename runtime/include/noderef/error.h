// Errors cross the C ABI as values, and C++ sees them as exceptions.
#pragma once

#include <exception>
#include <new>
#include <string>
#include <utility>

#include "noderef/c_api.h"

namespace noderef {

class NR_API Error : public std::exception {
 public:
  // Takes the error.
  explicit Error(nr_error* error) noexcept : error_(error) {}
  Error(nr_error_kind kind, const std::string& message)
      : error_(nr_error_new(kind, message.c_str())) {}
  Error(const Error& other) noexcept : error_(nr_error_copy(other.error_)) {}
  Error& operator=(Error other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  ~Error() override { nr_error_free(error_); }

  const char* what() const noexcept override { return nr_error_message(error_); }
  nr_error_kind kind() const noexcept { return nr_error_kind_of(error_); }
  const char* path() const noexcept { return nr_error_path(error_); }
  const nr_error* raw() const noexcept { return error_; }

  // The same error, with "PLACE: " before its message.
  Error at(const std::string& place, const char* path = nullptr) const {
    return Error(nr_error_at(nr_error_copy(error_), place.c_str(), path));
  }

 private:
  nr_error* error_;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(nr_error* error) { throw Error(error); }

}  // namespace detail

// Throws what a C function returned.
inline void check(nr_error* error) {
  if (error != nullptr) [[unlikely]] {
    detail::raise(error);
  }
}

// Runs `body` and returns what it throws, so that no exception reaches a C caller.
template <class Body>
[[gnu::always_inline]] inline nr_error* guard(Body&& body) {
  try {
    std::forward<Body>(body)();
    return nullptr;
  } catch (const Error& error) {
    return nr_error_copy(error.raw());
  } catch (const std::bad_alloc&) {
    return nr_error_new(NR_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return nr_error_new(NR_ERROR_RUNTIME, error.what());
  } catch (...) {
    // A thread that is being cancelled unwinds with no C++ exception, and must not be stopped.
    if (!std::current_exception()) throw;
    return nr_error_new(NR_ERROR_RUNTIME, "a C++ exception that is not a std::exception");
  }
}

}  // namespace noderef
