// Saving replaces a file whole or not at all.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

#include "support/check.h"

using namespace noderef;
namespace fs = std::filesystem;

namespace {

enum class Mishap { kNone, kFullDisk, kKilled };
Mishap next_mishap = Mishap::kNone;

// A folder that holds one saved file.
struct Folder {
  Folder() {
    std::string name = fs::temp_directory_path() / "noderef café XXXXXX";
    path = mkdtemp(name.data());
    file = path / "mon modèle.json";
    save("old", file);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string content() const { return load(file).as<std::string>(); }
  ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(path), {}); }

  fs::path path;
  fs::path file;
};

const std::string kLong(100'000, 'x');

}  // namespace

// Stands in for the C library's, so that a write can go wrong halfway.
extern "C" ssize_t write(int descriptor, const void* data, size_t size) {
  const Mishap mishap = std::exchange(next_mishap, Mishap::kNone);
  const ssize_t written =
      syscall(SYS_write, descriptor, data, mishap == Mishap::kNone ? size : size / 2);
  if (mishap == Mishap::kKilled) raise(SIGKILL);
  if (mishap == Mishap::kNone) return written;
  errno = ENOSPC;
  return -1;
}

TEST_CASE("a full disk or a file size limit is an error, and leaves only the old file") {
  const Folder folder;
  next_mishap = Mishap::kFullDisk;
  CHECK_ERROR("mon modèle.json: cannot write: No space left on device", save(kLong, folder.file));

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {1000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = test::error_of([&] { save(kLong, folder.file); });
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(error.ends_with("file size limit is 1000"));
  CHECK(folder.content() == "old");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("a save that is killed leaves only the old file") {
  const Folder folder;
  const pid_t child = fork();
  if (child == 0) {
    next_mishap = Mishap::kKilled;
    _exit(guard([&] { save(kLong, folder.file); }) == nullptr ? 0 : 1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WIFSIGNALED(status));
  CHECK(folder.content() == "old");
  const int unnamed = open(folder.path.c_str(), O_WRONLY | O_TMPFILE, 0600);
  if (unnamed < 0) {
    WARN("SKIPPED: this file system has no unnamed files, so a killed save leaves its draft");
    return;
  }
  close(unnamed);
  CHECK(folder.file_count() == 1);
}

TEST_CASE("a function or a pointer is refused with its path, and the old file stays") {
  const Folder folder;
  int target = 0;
  for (const Any& bad : {Any(Function::make([] {})), Any(static_cast<void*>(&target))}) {
    const Map<String, Any> value = {{"hooks", Array<Any>{1, bad}}};
    for (const char* form : {"graph", "tree"}) {
      CHECK_ERROR("at [\"hooks\"][1]: a", save(value, folder.file, form));
      CHECK_ERROR("cannot be saved", save(bad, folder.file, form));
    }
  }
  CHECK(folder.content() == "old");
}

TEST_CASE("saving keeps permissions and symbolic links") {
  const Folder folder;
  const auto mode = static_cast<fs::perms>(0640);
  fs::permissions(folder.file, mode);
  fs::create_symlink(folder.file.filename(), folder.path / "link");
  save("new", folder.path / "link");
  CHECK(folder.content() == "new");
  CHECK(fs::status(folder.file).permissions() == mode);

  fs::remove(folder.file);
  const mode_t usual_mask = umask(027);
  save("newer", folder.path / "link");
  umask(usual_mask);
  CHECK(folder.content() == "newer");
  CHECK(fs::status(folder.file).permissions() == mode);
  CHECK(fs::is_symlink(folder.path / "link"));
  CHECK(folder.file_count() == 2);
}

TEST_CASE("saving to an open descriptor adds to what is there") {
  const Folder folder;
  const uintmax_t size = fs::file_size(folder.file);
  const int descriptor = open(folder.file.c_str(), O_WRONLY | O_APPEND);
  save("new", "/dev/fd/" + std::to_string(descriptor));
  close(descriptor);
  CHECK(fs::file_size(folder.file) == 2 * size);
}

TEST_CASE("a path that cannot be a file is an error") {
  const Folder folder;
  fs::create_symlink("loop", folder.path / "loop");
  CHECK_ERROR("symbolic links", save(1, folder.path / "loop"));
  CHECK_ERROR("No such file or directory", save(1, folder.path / "missing" / "a.json"));
  CHECK_ERROR("No such file or directory", save(1, ""));
  CHECK_ERROR("cannot write: Is a directory", save(1, folder.path));
  CHECK_ERROR("cannot read: Is a directory", load(folder.path));
  CHECK(folder.file_count() == 2);
}
