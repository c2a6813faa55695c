// Reading whole files, and replacing them atomically.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "json/formats.h"
#include "json/schema.h"
#include "json/syntax.h"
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
  require_text_size(expected);
  while (true) {
    const size_t room = expected - std::min(expected, text.size()) + kStep;
    char* end = text.reserve(text.size() == 0 ? room + kStep : room);
    const ssize_t count = read(file.descriptor(), end, room);
    if (count == 0) return;
    if (count < 0 && errno != EINTR) fail_to("read");
    if (count > 0) text.commit(end + count);
    require_text_size(text.size());
  }
}

namespace fs = std::filesystem;

// Where the path's symbolic links lead, whether or not a file is there. Empty if they lead to a
// descriptor that is already open, as /dev/stdout does.
fs::path link_target(fs::path path) {
  std::error_code not_a_link;
  while (true) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    if (fs::canonical(path.parent_path(), not_a_link).native().starts_with("/proc/")) return {};
    path = path.parent_path() / next;
  }
}

// A new file in a folder. Where the file system allows, it has no name until it is whole, so a
// process that is killed leaves nothing behind.
class Draft {
 public:
  Draft(fs::path folder, mode_t mode) : folder_(std::move(folder)), file_(create(mode)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!name_.empty()) unlink(name_.c_str());
  }

  const File& file() const { return file_; }

  void move_to(const fs::path& target) {
    const auto link = [&](const char* name) {
      const std::string open_file = fmt::format("{}/{}", kOpenFiles, file_.descriptor());
      return linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    };
    if (fsync(file_.descriptor()) != 0) fail_to("write");
    if (name_.empty()) take_name(link);
    if (rename(name_.c_str(), target.c_str()) != 0) fail_to("write");
    name_.clear();
  }

 private:
  static constexpr const char* kOpenFiles = "/proc/self/fd";

  int create(mode_t mode) {
    constexpr int kFlags = O_WRONLY | O_CLOEXEC;
    const bool can_link = access(kOpenFiles, X_OK) == 0;
    const int unnamed = can_link ? open(folder_.c_str(), kFlags | O_TMPFILE, mode) : -1;
    if (unnamed >= 0) return unnamed;
    return take_name([&](const char* name) { return open(name, kFlags | O_CREAT | O_EXCL, mode); });
  }

  template <class Make>
  int take_name(Make make) {
    static std::atomic<uint64_t> drafts;
    while (true) {
      fs::path name = folder_ / fmt::format(".noderef-{}-{}.tmp", getpid(), drafts++);
      const int result = make(name.c_str());
      if (result >= 0) {
        name_ = std::move(name);
        return result;
      }
      if (errno != EEXIST) fail_to("write in its folder");
    }
  }

  fs::path folder_;
  fs::path name_;  // Declared before `file_`, whose making may set it.
  File file_;
};

// Writing past the limit would raise SIGXFSZ, which ends the process.
void require_within_size_limit(size_t size) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur) return;
  fail(NR_ERROR_IO, "cannot write {} bytes: the process's file size limit is {}", size,
       limit.rlim_cur);
}

void replace_file(const char* path, std::string_view text) {
  struct stat status{};
  const bool exists = stat(path, &status) == 0;
  // This also refuses a loop of links.
  if (!exists && (errno != ENOENT || *path == '\0')) fail_to("write");
  const fs::path target = link_target(path);
  // A pipe, a device or an open descriptor cannot be replaced, only written to.
  if (target.empty() || (exists && !S_ISREG(status.st_mode)))
    return File(open(path, O_WRONLY | O_APPEND | O_CLOEXEC)).write_all(text);
  if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) fail_to("write");
  require_within_size_limit(text.size());

  Draft draft(target.has_parent_path() ? target.parent_path() : ".", exists ? 0600 : 0666);
  draft.file().write_all(text);
  if (exists) {
    // Only root can give a file away. A group that cannot be kept must not pass on its rights.
    const int descriptor = draft.file().descriptor();
    const bool same_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                            fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
    fchmod(descriptor, status.st_mode & (same_group ? 0777U : 0707U));
  }
  draft.move_to(target);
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
