#include "files.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "errors.h"
#include "json.h"
#include "noderef/compare.h"
#include "noderef/file.h"
#include "noderef/print.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

std::string read_to_end(std::FILE* file, const std::string& path) {
  std::string text;
  char block[1 << 14];
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(block, std::fread(block, 1, sizeof block, file));
  }
  if (file == nullptr || std::ferror(file) != 0) {
    fail("cannot read {}: {}", display_name(path), std::strerror(errno));
  }
  return text;
}

// The runtime replaces files atomically only for its formats, so plain text is made one of them.
const char* text_format() {
  static constexpr const char* kKeys[] = {"noderef_text"};
  static constexpr nr_format_desc kFormat = {
      .size = sizeof(nr_format_desc),
      .name = "text",
      .keys = kKeys,
      .key_count = 1,
      .read = [](const char*, size_t, uint32_t,
                 nr_any*) { return nr_error_new(NR_ERROR_FORMAT, "text is only written"); },
      .write = [](nr_any value, nr_string* out) -> nr_error* {
        nr_any_retain(value);
        *out = value.as.string;
        return nullptr;
      }};
  check(nr_format_register(&kFormat));
  return kFormat.name;
}

}  // namespace

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string read_file(const std::string& path) {
  if (path == "-") {
    static bool consumed = false;
    if (std::exchange(consumed, true)) fail("standard input ('-') can be read only once");
    return read_to_end(stdin, path);
  }
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  return read_to_end(file.get(), path);
}

Any load_file(const std::string& path) {
  if (path != "-") return load(path, NR_KEEP_UNKNOWN);
  const std::string text = read_file(path);
  return at_place(display_name(path), [&] { return loads(text, NR_KEEP_UNKNOWN); });
}

void write_text(const Invocation& invocation, std::string_view text) {
  const std::string path = invocation.text(kOutput, "-");
  if (path == "-") {
    is_terminal() ? write_line(printable(text, true)) : write(text);
  } else {
    save(text, path, text_format());
  }
}

void write_value(const Invocation& invocation, const Any& value) {
  const std::string path = invocation.text(kOutput, "-");
  const std::string format = invocation.text(kTo, invocation.has(kJson) ? "tree" : "graph");
  if (path != "-") return save(value, path, format.c_str());
  const String text = dumps(value, format.c_str());
  // Otherwise a pipe gets the very bytes that a file would.
  is_terminal() || invocation.has(kJson) ? write_line(printable(text, true)) : write(text);
}

void write_result(const Invocation& invocation, const Any& value) {
  if (invocation.has(kOutput) || invocation.has(kTo) || invocation.has(kJson)) {
    write_value(invocation, value);
  } else {
    write_line(printable(print(value, invocation.has(kPlain) ? NR_PRINT_PLAIN : 0), true));
  }
}

Status for_each_file(const Invocation& invocation,
                     void (*body)(const Invocation& invocation, const std::string& path)) {
  Status status = Status::kFine;
  for (const std::string& path : invocation.operands) {
    try {
      body(invocation, path);
    } catch (const Error& error) {
      if (invocation.has(kJson)) {
        Json::object({{"file", path}, {"ok", false}, {"error", error.what()}}).print();
      }
      flush();
      report(error.what());
      status = Status::kError;
    }
  }
  return status;
}

uint32_t compare_flags(const Invocation& invocation) {
  uint32_t flags = invocation.has(kMapFreeVars) ? NR_MAP_FREE_VARS : NR_FREE_VARS_BY_NAME;
  if (invocation.has(kExact)) flags |= NR_EXACT;
  if (invocation.has(kSameSharing)) flags |= NR_SAME_SHARING;
  return flags;
}

std::string path_for_people(const Invocation& invocation, const std::string& path) {
  if (path.empty()) return ".";
  return invocation.has(kFullPaths) ? path : shorten_path(path.c_str());
}

}  // namespace noderef::cli
