// Access to the mutable state behind a handle, by one caller at a time.
#pragma once

#include <atomic>

#include "noderef/handle.h"

namespace noderef::ops {

// State has a member `std::atomic_flag in_use`. A second caller gets an error and does not wait:
// it may be a verifier that the first one is running.
template <class State>
class Exclusive {
 public:
  explicit Exclusive(const Handle& handle) : state_(state_of(handle)) {
    if (state_.in_use.test_and_set(std::memory_order_acquire)) {
      throw Error(NR_ERROR_CONFLICT, std::string("the ") + State::nr_handle_kind +
                                         " is in use, by another thread or by a call that has not "
                                         "returned");
    }
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;
  ~Exclusive() { state_.in_use.clear(std::memory_order_release); }

  State& operator*() const { return state_; }
  State* operator->() const { return &state_; }

 private:
  static State& state_of(const Handle& handle) {
    if (!handle) {
      throw Error(NR_ERROR_VALUE, std::string("the ") + State::nr_handle_kind + " was moved from");
    }
    return handle.as<State>();
  }

  State& state_;
};

}  // namespace noderef::ops
