#include "generate.h"

namespace noderef::generate {

std::span<const Language> languages() {
  static constexpr Language kLanguages[] = {
      // Bindings: a Go package.
      {"go", go},

      // A reference manual.
      {"markdown", markdown},
      // Bindings: a Python module.
      {"python", python},

      // Bindings: a Rust module.
      {"rust", rust},
  };
  return kLanguages;
}

}  // namespace noderef::generate
