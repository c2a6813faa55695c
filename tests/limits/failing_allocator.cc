#include "failing_allocator.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <new>

// The real allocator is AddressSanitizer's where that is loaded, and otherwise glibc's. Finding it
// with dlsym would itself allocate.
#define REAL(result, name, ...)                                                  \
  result glibc_##name(__VA_ARGS__) __asm__("__libc_" #name);                     \
  [[gnu::weak]] result asan_##name(__VA_ARGS__) __asm__("__interceptor_" #name); \
  static auto real_##name() { return asan_##name != nullptr ? asan_##name : glibc_##name; }

REAL(void*, malloc, size_t)
REAL(void*, calloc, size_t, size_t)
REAL(void*, realloc, void*, size_t)
REAL(void*, memalign, size_t, size_t)
REAL(void, free, void*)

namespace {

int64_t allowed = INT64_MAX;
bool keeps_failing = false;
int64_t blocks = 0;

bool must_fail() {
  const int64_t left = allowed--;
  const bool fails = left == 0 || (left < 0 && keeps_failing);
  if (fails) errno = ENOMEM;
  return fails;
}

void* counted(void* block) {
  blocks += block != nullptr ? 1 : 0;
  return block;
}

}  // namespace

void test::fail_after(int64_t count, bool for_good) {
  allowed = count;
  keeps_failing = for_good;
}

bool test::stop_failing() {
  const bool failed = allowed < 0;
  allowed = INT64_MAX;
  return failed;
}

int64_t test::blocks_in_use() { return blocks; }

extern "C" {

void* malloc(size_t size) noexcept { return must_fail() ? nullptr : counted(real_malloc()(size)); }

void* calloc(size_t count, size_t size) noexcept {
  return must_fail() ? nullptr : counted(real_calloc()(count, size));
}

void* realloc(void* block, size_t size) noexcept {
  if (block == nullptr) return malloc(size);
  return must_fail() ? nullptr : real_realloc()(block, size);
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return must_fail() ? nullptr : counted(real_memalign()(alignment, size));
}

void free(void* block) noexcept {
  blocks -= block != nullptr ? 1 : 0;
  real_free()(block);
}

// What mmap is called in code that is built for large files. Returns an address, or -1.
long mmap64(void* address, size_t size, int protection, int flags, int file,
            off_t offset) noexcept {
  return must_fail() ? -1 : syscall(SYS_mmap, address, size, protection, flags, file, offset);
}
}

// AddressSanitizer's own operators would not call malloc.
void* operator new(size_t size) {
  void* block = malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return malloc(size); }
void* operator new[](size_t size, const std::nothrow_t&) noexcept { return malloc(size); }
void operator delete(void* block) noexcept { free(block); }
void operator delete[](void* block) noexcept { free(block); }
void operator delete(void* block, size_t) noexcept { free(block); }
void operator delete[](void* block, size_t) noexcept { free(block); }
