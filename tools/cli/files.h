// The files that commands read and write. "-" is standard input or output.
#pragma once

#include "command.h"
#include "noderef/any.h"

namespace noderef::cli {

std::string display_name(const std::string& path);

std::string read_file(const std::string& path);

// Types that are not registered load as stand-ins.
Any load_file(const std::string& path);

// To --output, or to standard output.
void write_text(const Invocation& invocation, std::string_view text);

// The same for a value, in the format of --to.
void write_value(const Invocation& invocation, const Any& value);

// A command's result: saved if --output or --to is given, in tree form with --json, else printed.
void write_result(const Invocation& invocation, const Any& value);

inline constexpr Option kPlain = {"--plain", nullptr,
                                  "Print field by field, ignored fields too, with no short forms."};

// Runs `body` on each operand. A file that fails is reported, and does not stop the others.
Status for_each_file(const Invocation& invocation,
                     void (*body)(const Invocation& invocation, const std::string& path));

inline constexpr Option kExact = {"--exact", nullptr,
                                  "Ignored fields count, such as names and spans."};
inline constexpr Option kMapFreeVars = {"--map-free-vars", nullptr,
                                        "Free variables may be renamed too."};
inline constexpr Option kSameSharing = {"--same-sharing", nullptr,
                                        "Nodes must be shared in the same way."};

// nr_compare_flags for these options. Two files never share a variable, so free ones go by name.
uint32_t compare_flags(const Invocation& invocation);

// A path in a graph, shortened unless --full-paths is given.
std::string path_for_people(const Invocation& invocation, const std::string& path);

}  // namespace noderef::cli
