// A reference manual in GitHub's Markdown.
#include "generate.h"

namespace noderef::generate {

std::string markdown(const Request& request) {
  std::string page;
  for (const nr_type* type : request.types) page += std::string("## `") + type->key + "`\n\n";
  return page;
}

}  // namespace noderef::generate
