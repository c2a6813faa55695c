#include "src/forms/forms.h"

#include <cstring>

#include "src/forms/parts.h"

namespace noderef::ir {

void attach_form(const nr_type* type) {
  for (const auto group :
       {forms::scalar_forms(), forms::relay_forms(), forms::relax_forms(), forms::tir_forms()}) {
    for (const forms::Entry& entry : group) {
      if (std::strcmp(entry.key, type->key) != 0) continue;
      const Function hook = Function::make(
          [print = entry.print](const Ref<Node>& node, void* form) { print(node, Form(form)); });
      return check(nr_type_set_hook(type, NR_HOOK_PRINT, hook.get()));
    }
  }
}

}  // namespace noderef::ir
