#include "format.h"

namespace noderef::ir::tvm_ffi {

void register_format() {
  static constexpr const char* kKeys[] = {"root_index", "nodes"};
  static constexpr nr_format_desc kFormat = {
      sizeof(nr_format_desc),
      "tvm-ffi",
      kKeys,
      std::size(kKeys),
      [](const char* text, size_t size, uint32_t, nr_any* out) {
        return guard([&] { *out = read({text, size}).release(); });
      },
      [](nr_any value, nr_string* out) { return guard([&] { *out = write(value).release(); }); }};
  check(nr_format_register(&kFormat));
}

}  // namespace noderef::ir::tvm_ffi
