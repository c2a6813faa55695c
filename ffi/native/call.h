// The state of one call into C: its temporary memory, its callbacks and their first error.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "noderef/handle.h"

namespace noderef::native {

class Call {
 public:
  Call() = default;
  Call(const Call&) = delete;
  ~Call() {
    if (error != nullptr) nr_error_free(error);
  }

  // Zeroed, and aligned for any C type. A call that needs little stays off the heap.
  void* allocate(size_t count, size_t item_size);

  // The call that C code on this thread is running under, or null. A goroutine keeps its thread
  // for the length of a C call, so this does not leak between them.
  static inline thread_local Call* running = nullptr;

  // Sets `running` for a while.
  class Scope {
   public:
    explicit Scope(Call* call) : slot_(running), outer_(std::exchange(slot_, call)) {}
    Scope(const Scope&) = delete;
    ~Scope() { slot_ = outer_; }

   private:
    Call*& slot_;
    Call* outer_;
  };

  std::vector<Handle> callbacks;  // Those among the arguments.
  nr_error* error = nullptr;      // Of the first callback that failed on this thread.

 private:
  struct alignas(std::max_align_t) Block {
    std::byte bytes[alignof(std::max_align_t)];
  };
  static constexpr size_t kInlineBlocks = 64;

  Block inline_[kInlineBlocks];
  size_t used_ = 0;
  std::vector<std::vector<Block>> spilled_;
};

}  // namespace noderef::native
