// Reading whole files, and replacing them atomically.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "json/formats.h"
#include "json/schema.h"
#include "values/errors.h"
#include "values/text_buffer.h"

namespace noderef::impl {
namespace {

[[noreturn]] void fail_to(const char* action) {
  fail(NR_ERROR_IO, "cannot {}: {}", action, std::generic_category().message(errno));
}

class File {
 public:
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int descriptor() const { return descriptor_; }

  void write_all(std::string_view text) const {
    if (descriptor_ < 0) fail_to("write");
    while (!text.empty()) {
      const ssize_t written = write(descriptor_, text.data(), text.size());
      if (written < 0 && errno != EINTR) fail_to("write");
      if (written > 0) text.remove_prefix(written);
    }
  }

 private:
  int descriptor_;
};

void read_file(const char* path, TextBuffer& text) {
  constexpr size_t kStep = 64 * 1024;
  const File file(open(path, O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.descriptor() < 0 || fstat(file.descriptor(), &status) != 0) fail_to("read");
  const size_t expected = S_ISREG(status.st_mode) ? status.st_size : 0;
  while (true) {
    const size_t room = expected - std::min(expected, text.size()) + kStep;
    char* end = text.reserve(text.size() == 0 ? room + kStep : room);
    const ssize_t count = read(file.descriptor(), end, room);
    if (count == 0) return;
    if (count < 0 && errno != EINTR) fail_to("read");
    if (count > 0) text.commit(end + count);
  }
}

void replace_file(const char* path, std::string_view text) {
  struct stat status{};
  const bool exists = stat(path, &status) == 0;
  // A pipe or a device cannot be replaced, only written to.
  if (exists && !S_ISREG(status.st_mode))
    return File(open(path, O_WRONLY | O_CLOEXEC)).write_all(text);
  if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) fail_to("write");

  // A symbolic link stays one, and its target is replaced.
  std::error_code unresolved;
  std::filesystem::path target = std::filesystem::canonical(path, unresolved);
  if (unresolved) target = path;
  static std::atomic<uint64_t> saves;
  std::filesystem::path temporary;
  int descriptor = -1;
  do {
    temporary = target.parent_path() / fmt::format(".noderef-{}-{}.tmp", getpid(), saves++);
    descriptor =
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  } while (descriptor < 0 && errno == EEXIST);

  const File file(descriptor);
  try {
    file.write_all(text);
    if (exists) fchmod(descriptor, status.st_mode & 0777U);
    if (fsync(descriptor) != 0 || rename(temporary.c_str(), target.c_str()) != 0) fail_to("write");
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

// Runs `body` and puts the path before its errors.
template <class Body>
nr_error* with_path(const char* path, Body body) {
  return guard([&] {
    need(path, "path");
    try {
      body();
    } catch (const Error& error) {
      TextBuffer name;
      name.append_escaped(path, '\0');
      throw error.at(std::string(name.view()));
    }
  });
}

}  // namespace
}  // namespace noderef::impl

using namespace noderef::impl;

nr_error* nr_save(nr_any value, const char* format, const char* path) {
  return with_path(path, [&] { replace_file(path, write_value(value, format)); });
}

nr_error* nr_load(const char* path, uint32_t flags, nr_any* out) {
  return with_path(path, [&] {
    need(out, "result pointer");
    TextBuffer text;
    read_file(path, text);
    *out = read_value(text.view(), flags).release();
  });
}

nr_error* nr_schema_load(const char* path) {
  return with_path(path, [&] {
    TextBuffer text;
    read_file(path, text);
    register_schema(text.view(), path);
  });
}
