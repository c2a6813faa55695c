#include "values/base64.h"

#include <array>

#include "values/text.h"

namespace noderef::impl {
namespace {

constexpr std::string_view kDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Two digits for each 12 bits.
constexpr auto kDigitPairs = [] {
  std::array<std::array<char, 2>, 4096> pairs{};
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {kDigits[i >> 6U], kDigits[i & 63U]};
  return pairs;
}();

constexpr uint32_t kNotADigit = 1U << 24U;

// For each place in a group of four, a digit's bits where they fall in the three decoded bytes.
constexpr auto kDigitBits = [] {
  std::array<std::array<uint32_t, 256>, 4> bits{};
  for (uint32_t place = 0; place < 4; ++place) {
    bits[place].fill(kNotADigit);
    for (uint32_t value = 0; value < 64; ++value) {
      bits[place][static_cast<uint8_t>(kDigits[value])] =
          __builtin_bswap32(value << (26 - 6 * place));
    }
  }
  return bits;
}();

void encode_group(const char* bytes, char* out) {
  const auto byte = [&](int i) -> uint32_t { return static_cast<uint8_t>(bytes[i]); };
  const uint32_t group = byte(0) << 16U | byte(1) << 8U | byte(2);
  std::memcpy(out, &kDigitPairs[group >> 12U], 2);
  std::memcpy(out + 2, &kDigitPairs[group & 4095U], 2);
}

uint32_t decode_group(const char* digits) {
  const auto bits = [&](int i) { return kDigitBits[i][static_cast<uint8_t>(digits[i])]; };
  return bits(0) | bits(1) | bits(2) | bits(3);
}

size_t padding_of(std::string_view text) {
  if (text.ends_with("==")) return 2;
  return text.ends_with('=') ? 1 : 0;
}

}  // namespace

void encode_base64(std::string_view bytes, char* out) {
  size_t done = 0;
  for (; done + 3 <= bytes.size(); done += 3, out += 4) encode_group(bytes.data() + done, out);
  if (const size_t left = bytes.size() - done; left != 0) {
    char last[3] = {};
    bytes.copy(last, left, done);
    encode_group(last, out);
    std::memset(out + left + 1, '=', 3 - left);
  }
}

void append_base64(TextBuffer& buffer, std::string_view bytes) {
  char* out = buffer.reserve(encoded_size(bytes));
  encode_base64(bytes, out);
  buffer.commit(out + encoded_size(bytes));
}

size_t decoded_size(std::string_view text) {
  if (text.size() % 4 != 0) {
    fail(NR_ERROR_FORMAT, "base64 text has {} characters, not a multiple of 4", text.size());
  }
  return text.size() / 4 * 3 - padding_of(text);
}

void decode_base64(std::string_view text, char* out) {
  if (text.empty()) return;
  const char* digits = text.data();
  const char* last_group = digits + text.size() - 4;
  uint32_t seen = 0;
  // Each store writes a fourth byte, which the next one overwrites.
  for (; digits != last_group; digits += 4, out += 3) {
    const uint32_t group = decode_group(digits);
    std::memcpy(out, &group, 4);
    seen |= group;
  }
  char last[4] = {'A', 'A', 'A', 'A'};
  std::memcpy(last, last_group, 4 - padding_of(text));
  const uint32_t group = decode_group(last);
  std::memcpy(out, &group, 3 - padding_of(text));
  if (((seen | group) & kNotADigit) != 0) {
    const size_t at = text.find_first_not_of(kDigits);
    fail(NR_ERROR_FORMAT, "base64 text has {} at position {}", in_quotes(text.substr(at, 1)), at);
  }
}

Bytes decode_base64(std::string_view text) {
  nr_bytes* memory = allocate_text(NR_INDEX_BYTES, decoded_size(text));
  Bytes bytes(adopt, memory);
  decode_base64(text, text_of(memory));
  return bytes;
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_base64_encode(const void* data, size_t size, nr_string* out) {
  return guard([&] {
    need(out, "result pointer");
    TextBuffer buffer;
    append_base64(buffer, {static_cast<const char*>(need(data, size, "data")), size});
    *out = buffer.take().release();
  });
}

nr_error* nr_base64_decode(const char* text, size_t size, nr_bytes** out) {
  return guard([&] {
    need(out, "result pointer");
    *out = release_as<nr_bytes>(decode_base64({need(text, size, "text"), size}));
  });
}
