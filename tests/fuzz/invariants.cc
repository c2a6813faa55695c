#include "invariants.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "noderef/compare.h"
#include "noderef/file.h"
#include "noderef/pass.h"
#include "noderef/print.h"

namespace fuzz {
namespace {

using namespace noderef;

// Two loads never share a variable.
constexpr uint32_t kAcrossFiles = NR_EXACT | NR_MAP_FREE_VARS;

bool is_utf8(std::string_view text) {
  String copy;
  nr_error* error = nr_string_make(text.data(), text.size(), copy.out());
  nr_error_free(error);
  return error == nullptr;
}

void require_equal(const Any& left, const Any& right, uint32_t flags, const char* what) {
  if (!equal(left, right, flags)) require(false, what, print(diff(left, right, flags, 1)));
  require(structural_hash(left, flags) == structural_hash(right, flags), "equal values hash alike",
          what);
}

bool has_stand_in(const Any& value) {
  bool found = false;
  walk(value,
       [&](const Ref<Node>& node) { found |= (node.type()->flags & NR_TYPE_STAND_IN) != 0; });
  return found;
}

}  // namespace

void require(bool holds, const char* what, std::string_view detail) {
  if (holds) return;
  std::fprintf(stderr, "BROKEN: %s\n%s\n", what, std::string(detail).c_str());
  std::abort();
}

bool succeeded(nr_error* error) {
  if (error == nullptr) return true;
  const Error owned(error);
  const std::string_view message = owned.what();
  require(owned.kind() != NR_ERROR_RUNTIME && owned.kind() != NR_ERROR_MEMORY,
          "bad input is refused on purpose", message);
  const auto is_control = [](char c) { return static_cast<uint8_t>(c) < ' '; };
  require(is_utf8(message) && std::none_of(message.begin(), message.end(), is_control),
          "a message is one line of text", message);
  return false;
}

void check_round_trip(const Any& value, const char* format) {
  String text;
  if (!attempt([&] { text = dumps(value, format); })) return;
  const Any again = loads(text, NR_KEEP_UNKNOWN);
  require_equal(value, again, kAcrossFiles, format);
  require(dumps(again, format) == text, "saving again gives the same bytes", format);
}

void check_value(const Any& value) {
  for (const uint32_t flags : {0U, uint32_t{NR_PRINT_PLAIN}, uint32_t{NR_PRINT_ONE_LINE}})
    require(is_utf8(print(value, flags)), "printed text is UTF-8");
  check_round_trip(value, "graph");
  // Tree form does not describe its types.
  if (!has_stand_in(value)) check_round_trip(value, "tree");

  attempt([&] { check_scopes(value); });
  attempt([&] { freshen_variables(value); });
  Any merged;
  if (attempt([&] { merged = merge_equal(value); })) require_equal(value, merged, 0, "merging");
}

}  // namespace fuzz
