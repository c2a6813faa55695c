// Doc text as comment lines.
#include "generate.h"
#include "invisible.h"

namespace noderef::generate {

std::vector<std::string> wrap(std::string_view text, size_t width) {
  std::vector<std::string> lines(1);
  std::string word;
  const auto end_word = [&] {
    if (word.empty()) return;
    if (!lines.back().empty()) {
      if (lines.back().size() + 1 + word.size() > width) {
        lines.emplace_back();
      } else {
        lines.back() += ' ';
      }
    }
    lines.back() += word;
    word.clear();
  };
  while (!text.empty()) {
    const size_t gap = text.front() == ' ' ? 1 : invisible_at(text).size;
    if (gap == 0) {
      word += text.front();
    } else {
      end_word();
      if (text.front() == '\n' && !lines.front().empty()) lines.emplace_back();
    }
    text.remove_prefix(gap == 0 ? 1 : gap);
  }
  end_word();
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

std::string comment(std::string_view text, std::string_view prefix, size_t width) {
  const std::string_view bare_prefix = prefix.substr(0, prefix.find_last_not_of(' ') + 1);
  std::string lines;
  for (const std::string& line : wrap(text, width > prefix.size() ? width - prefix.size() : 1)) {
    lines.append(line.empty() ? bare_prefix : prefix).append(line) += '\n';
  }
  return lines;
}

}  // namespace noderef::generate
