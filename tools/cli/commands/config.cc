#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "command.h"
#include "errors.h"
#include "files.h"
#include "json.h"
#include "noderef/ir/load.h"
#include "reference.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr Option kCflags = {"--cflags", nullptr, "The compiler's flags."};
constexpr Option kLibs = {"--libs", nullptr, "The linker's flags."};
constexpr Option kIr = {"--ir", nullptr, "Link the ir library too."};
constexpr Option kIncludeDir = {"--includedir", nullptr, "Where noderef/c_api.h is."};
constexpr Option kLibDir = {"--libdir", nullptr, "Where the library is."};
constexpr Option kPkgConfigDir = {"--pkgconfigdir", nullptr, "A value for PKG_CONFIG_PATH."};
constexpr Option kCmakeDir = {"--cmakedir", nullptr, "A value for CMake's noderef_DIR."};

// The path by which the loader found it, whose name is the soname.
template <class Function>
fs::path library_of(Function* function) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(function), &info) == 0) fail("cannot locate the library");
  const fs::path path = info.dli_fname;
  return fs::canonical(path.parent_path()) / path.filename();
}

// Where an installed prefix or a wheel has `file`, or "".
std::string find_directory(std::initializer_list<fs::path> places, const char* file) {
  for (const fs::path& place : places) {
    if (fs::exists(place / file)) return fs::canonical(place).string();
  }
  return "";
}

Words include_dirs(const fs::path& libdir) {
  // Only a build tree has this list, since its headers stay with the sources.
  const fs::path list = libdir / "tools/cli/include-dirs.txt";
  Words dirs;
  if (fs::exists(list)) {
    std::istringstream lines(read_file(list));
    for (std::string line; std::getline(lines, line);) dirs.push_back(line);
    return dirs;
  }
  const std::string dir = find_directory(
      {libdir / NR_LIBDIR_TO_INCLUDEDIR, libdir / "include", libdir / "../noderef/include"},
      "noderef/c_api.h");
  if (!dir.empty()) dirs.push_back(dir);
  return dirs;
}

// A wheel has no symbolic links, so there the library goes by its whole name.
void add_library(Words& flags, const fs::path& library, const std::string& name) {
  const fs::path dir = library.parent_path();
  const bool has_link = fs::exists(dir / ("lib" + name + ".so"));
  for (const std::string& flag : {"-L" + dir.string(), "-Wl,-rpath," + dir.string(),
                                  has_link ? "-l" + name : "-l:" + library.filename().string()}) {
    if (std::ranges::find(flags, flag) == flags.end()) flags.push_back(flag);
  }
}

// As pkg-config quotes them.
std::string shell_words(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    for (const char c : word) {
      if (std::string_view(" \t\"'\\$`&;|<>()*?[]#").find(c) != std::string_view::npos)
        line += '\\';
      line += c;
    }
  }
  return line;
}

struct Setting {
  const Option& option;
  std::string value;
  Words flags = {};
};

std::vector<Setting> find_settings(bool with_ir) {
  const fs::path library = library_of(nr_version);
  const fs::path libdir = library.parent_path();
  const Words includes = include_dirs(libdir);
  Words cflags, libs;
  for (const std::string& dir : includes) cflags.push_back("-I" + dir);
  if (with_ir) add_library(libs, library_of(nr_ir_load), "noderef_ir");
  add_library(libs, library, "noderef");
  std::string pkgconfig = find_directory({libdir / "pkgconfig"}, "noderef.pc");
  if (pkgconfig.empty()) {
    pkgconfig = find_directory({libdir / "meson-uninstalled"}, "noderef-uninstalled.pc");
  }
  return {{kCflags, shell_words(cflags), cflags},
          {kLibs, shell_words(libs), libs},
          {kIncludeDir, includes.empty() ? "" : includes.front()},
          {kLibDir, libdir.string()},
          {kPkgConfigDir, pkgconfig},
          {kCmakeDir, find_directory({libdir / "cmake/noderef"}, "noderefConfig.cmake")}};
}

void print_all(const std::vector<Setting>& settings, bool as_json) {
  const std::string abi = fmt::format("{}.{}", nr_abi_version() >> 16U, nr_abi_version() & 0xFFFFU);
  Json json = Json::object({{"version", nr_version()}, {"abi", abi}});
  std::string text = fmt::format("{:<14}{}\n{:<14}{}\n", "version", nr_version(), "abi", abi);
  for (const auto& [option, value, flags] : settings) {
    const std::string name = option.name + 2;
    if (value.empty()) continue;
    json.set(name, flags.empty() ? Json(value) : Json(flags));
    text += fmt::format("{:<14}{}\n", name, printable(value));
  }
  as_json ? json.print() : write(text);
}

Status run(const Invocation& invocation) {
  const std::vector<Setting> settings = find_settings(invocation.has(kIr));
  Words asked;
  for (const Setting& setting : settings) {
    if (!invocation.has(setting.option)) continue;
    if (setting.value.empty()) {
      fail("this installation has no files for {}", setting.option.name);
    }
    asked.push_back(setting.value);
  }
  if (asked.empty() || invocation.has(kJson)) {
    print_all(settings, invocation.has(kJson));
  } else {
    write_line(generate::join(asked, " "));
  }
  return Status::kFine;
}

}  // namespace

extern const Command kConfigCommand = {
    .name = "config",
    .operands = {},
    .summary = "Print the flags that build a plugin or a program against this noderef.",
    .details =
        "The paths are found from the loaded library, so they are right for an installed prefix "
        "that was moved, for a wheel and for a build tree. With no option it prints them all.",
    .options = {kCflags, kLibs, kIr, kIncludeDir, kLibDir, kPkgConfigDir, kCmakeDir, kJson},
    .examples = {"config", "config --cflags --libs"},
    .run = run};

}  // namespace noderef::cli
