// Graph form: a table of types, and a list of rows that refer only to earlier ones.
#pragma once

#include <string>
#include <vector>

#include "json/syntax.h"
#include "types/type.h"

namespace noderef::impl {

inline constexpr int kGraphVersion = 1;

// How type tables and schemas spell the flags.
inline constexpr std::pair<const char*, uint32_t> kTypeFlagNames[] = {
    {"abstract", NR_TYPE_ABSTRACT},
    {"variable", NR_TYPE_VARIABLE},
    {"uniqued", NR_TYPE_UNIQUED},
    {"scope", NR_TYPE_SCOPE}};
inline constexpr std::pair<const char*, uint32_t> kFieldFlagNames[] = {
    {"ignored", NR_FIELD_IGNORED}, {"binds", NR_FIELD_BINDS}, {"defines", NR_FIELD_DEFINES}};

String write_graph(nr_any root);

// `members` are those of `text`.
Any read_graph(std::string_view text, const std::vector<Member>& members, uint32_t flags);

// The type's line in a file's table.
const std::string& table_entry(const Type& type);

// Fails, naming both versions, unless this library can read the one that `member` states.
void check_version(const Member& member, int known_version);

// The error for a function, handle or pointer in a value that is being saved.
Error unsavable(nr_any value);

}  // namespace noderef::impl
