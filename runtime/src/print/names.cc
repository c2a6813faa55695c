#include "print/names.h"

#include <algorithm>

namespace noderef::impl {

Names::Kept Names::keep(std::string_view text) {
  texts_.append(text);
  return {texts_.size() - text.size(), text.size()};
}

// Whether "x_2" has been given out as a later "x".
bool Names::is_suffixed_name(std::string_view name) const {
  const size_t mark = name.rfind('_');
  if (mark == std::string_view::npos) return false;
  uint64_t suffix = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data() + mark + 1, end, suffix).ptr != end || suffix == 0) return false;
  const auto stem = next_suffix_.find(std::string(name.substr(0, mark)));
  return stem != next_suffix_.end() && suffix < stem->second;
}

Names::Kept Names::add(std::string_view sigil, std::string_view hint) {
  constexpr size_t kLongest = 256;
  const size_t begin = texts_.size();
  if (hint.empty()) {
    texts_.append('%');
    texts_.append_integer(next_number_++);
    return {begin, texts_.size() - begin};
  }
  texts_.append_escaped(cut_utf8(sigil, kLongest), '\0');
  const bool all_digits =
      std::all_of(hint.begin(), hint.end(), [](char c) { return c >= '0' && c <= '9'; });
  if (sigil == "%" && all_digits) texts_.append('_');
  texts_.append_escaped(cut_utf8(hint, kLongest), '\0');

  const size_t stem_end = texts_.size();
  const auto name = [&] { return texts_.view().substr(begin); };
  const auto [entry, is_new] = next_suffix_.try_emplace(std::string(name()), 1);
  for (bool taken = !is_new || is_suffixed_name(name()); taken;) {
    texts_.truncate(stem_end);
    texts_.append('_');
    texts_.append_integer(entry->second++);
    taken = next_suffix_.contains(std::string(name()));
  }
  return {begin, texts_.size() - begin};
}

}  // namespace noderef::impl
