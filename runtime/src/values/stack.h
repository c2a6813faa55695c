// The stack on which the graph algorithms keep their place, so that none of them recurses.
#pragma once

#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>

#include "values/scratch.h"

namespace noderef::impl {

// Small graphs need no allocation, and large ones grow in place.
template <class T, size_t kFirstCapacity = 48>
class Stack {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Stack() {}
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack() {
    if (begin_ != first_) std::free(begin_);
  }

  bool empty() const { return end_ == begin_; }
  size_t size() const { return end_ - begin_; }
  T& top() { return end_[-1]; }
  T& operator[](size_t index) { return begin_[index]; }
  std::span<T> items() const { return {begin_, end_}; }

  [[gnu::always_inline]] void push(T item) {
    if (end_ == limit_) [[unlikely]] {
      grow();
    }
    *end_++ = item;
  }
  T& emplace_back() {
    push({});
    return top();
  }
  T pop() { return *--end_; }
  void truncate(size_t size) { end_ = begin_ + size; }

 private:
  [[gnu::noinline]] void grow() {
    const size_t count = size();
    void* memory = resize_block(begin_ != first_ ? begin_ : nullptr, 2 * count * sizeof(T));
    if (begin_ == first_) std::memcpy(memory, first_, sizeof first_);
    begin_ = static_cast<T*>(memory);
    end_ = begin_ + count;
    limit_ = end_ + count;
  }

  union {
    T first_[kFirstCapacity];
  };
  T* begin_ = first_;
  T* end_ = first_;
  T* limit_ = first_ + kFirstCapacity;
};

}  // namespace noderef::impl
