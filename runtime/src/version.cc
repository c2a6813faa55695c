#include <fmt/format.h>

#include "noderef/error.h"

const char* nr_version() { return NR_RELEASE; }

uint32_t nr_abi_version() { return NR_ABI_VERSION; }

nr_error* nr_abi_check(uint32_t client_version) {
  const uint32_t major = client_version >> 16U;
  const uint32_t minor = client_version & 0xFFFFU;
  if (major == NR_ABI_MAJOR && minor <= NR_ABI_MINOR) return nullptr;
  return noderef::guard([&] {
    throw noderef::Error(NR_ERROR_CONFLICT,
                         fmt::format("built for noderef ABI {}.{}, but this library has {}.{}",
                                     major, minor, NR_ABI_MAJOR, NR_ABI_MINOR));
  });
}
