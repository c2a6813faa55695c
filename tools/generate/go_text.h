// Names, literals and comments that Go, gofmt and go vet all accept, whatever they are made from.
#pragma once

#include "generate.h"

namespace noderef::generate::golang {

// "out_dtype" gives OutDtype, and outDtype. Neither is ever empty.
std::string exported(std::string_view name);
std::string unexported(std::string_view name);

// Scopes in which the names that mean something to Go or to its tools are taken.
Scope method_scope();
Scope parameter_scope();

// Throws unless `name` can follow "package".
void check_package_name(const std::string& name);

std::string literal(std::string_view text);

// A doc comment of one paragraph. `text` must start with a word of the generator's own.
std::string doc_comment(std::string_view text);

}  // namespace noderef::generate::golang
