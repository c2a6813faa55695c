// The two hash primitives. Neither depends on the process, so neither do the hashes built on them.
#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace noderef::impl {

inline uint64_t hash_bytes(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

// Adds a word to a running hash. The order of words matters.
inline uint64_t mix(uint64_t state, uint64_t word) {
  const __uint128_t product = static_cast<__uint128_t>(state ^ word) * 0x9E3779B97F4A7C15U;
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64U)) + state;
}

}  // namespace noderef::impl
