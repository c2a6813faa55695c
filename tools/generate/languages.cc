#include "generate.h"

namespace noderef::generate {

std::span<const Language> languages() {
  static constexpr Language kLanguages[] = {
      {"go", go},
      {"markdown", markdown},
      {"python", python},
      {"rust", rust},
  };
  return kLanguages;
}

}  // namespace noderef::generate
