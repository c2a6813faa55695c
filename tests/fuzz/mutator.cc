// Changing bytes seldom leaves JSON whole, so most mutations here move whole values about.
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

constexpr std::array kOddValues = {"0",
                                   "1",
                                   "-1",
                                   "2",
                                   "255",
                                   "2147483648",
                                   "9223372036854775807",
                                   "-9223372036854775808",
                                   "18446744073709551615",
                                   "-0.0",
                                   "0.5",
                                   "1e308",
                                   "NaN",
                                   "null",
                                   "true",
                                   "[]",
                                   "{}",
                                   R"("")",
                                   R"("0")",
                                   R"("1")",
                                   R"("-1")",
                                   R"("nan")",
                                   R"("\u0000\n")",
                                   R"("\udc00")",
                                   R"("Node")",
                                   R"("Bytes")",
                                   R"("Array")",
                                   R"("any")"};

// Every string, word, number and bracketed part of the text.
std::vector<std::string_view> values_in(std::string_view text) {
  std::vector<std::string_view> values;
  std::vector<size_t> open;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    if (text[at] == '[' || text[at] == '{') {
      open.push_back(at);
    } else if ((text[at] == ']' || text[at] == '}') && !open.empty()) {
      values.push_back(text.substr(open.back(), end - open.back()));
      open.pop_back();
    } else if (text[at] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      values.push_back(text.substr(at, ++end - at));
    } else if (std::string_view(",: \n").find(text[at]) == std::string_view::npos) {
      end = text.find_first_of(",: \n[]{}\"", end);
      values.push_back(text.substr(at, end - at));
    }
  }
  return values;
}

// Another value of the same kind, if a few tries find one.
std::string_view one_like(std::string_view value, const std::vector<std::string_view>& values,
                          std::minstd_rand& random) {
  const auto kind = [](std::string_view text) {
    const size_t first = text.size() > 2 && text[0] == '"' ? 1 : 0;
    return text[first] >= '0' && text[first] <= '9' ? static_cast<char>(first) : text[0];
  };
  std::string_view other;
  for (int tries = 0; tries < 16 && (other.empty() || kind(other) != kind(value)); ++tries)
    other = values[random() % values.size()];
  return other;
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::minstd_rand random(seed);
  if (!text.starts_with('{') || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::vector<std::string_view> values = values_in(text);
  if (values.empty()) return LLVMFuzzerMutate(data, size, max_size);

  std::string_view target = values[random() % values.size()];
  const size_t start = target.data() - text.data();
  std::string replacement;
  switch (random() % 8) {
    case 0:
    case 1: replacement = kOddValues[random() % kOddValues.size()]; break;
    case 2: (replacement = target).append(",").append(one_like(target, values, random)); break;
    case 3: target = text.substr(start, text.find(',', start + target.size()) + 1 - start); break;
    default: replacement = one_like(target, values, random);
  }
  return std::string(text)
      .replace(start, target.size(), replacement)
      .copy(reinterpret_cast<char*>(data), max_size);
}
