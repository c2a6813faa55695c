#include "command.h"
#include "fields.h"
#include "files.h"
#include "noderef/c/native.h"
#include "noderef/function.h"
#include "registry.h"
#include "values.h"

namespace noderef::cli {
namespace {

constexpr Option kLibrary = {"--library", "LIB",
                             "FUNCTION is a C prototype, found in this library."};

Function find_function(const Invocation& invocation) {
  const std::string& name = invocation.operands[0];
  if (invocation.has(kLibrary) || name.find('(') != std::string::npos) {
    nr_function* function = nullptr;
    check(nr_c_function(library_path(invocation.text(kLibrary)).c_str(), name.c_str(), &function));
    return {adopt, function};
  }
  const std::string whole = resolve_name(name, registered_functions());
  return Function::find(whole.empty() ? name.c_str() : whole.c_str());
}

Status run(const Invocation& invocation) {
  const Function function = find_function(invocation);
  const Arguments arguments(invocation.operands_from(1), params_of(function.get()));
  const Any result = function.call_with(arguments.positional, arguments.keywords);
  const bool is_quiet =
      function.get()->result == nullptr && !invocation.has(kJson) && !invocation.has(kOutput);
  if (!is_quiet) write_result(invocation, result);
  return Status::kFine;
}

}  // namespace

extern const Command kCallCommand = {
    .name = "call",
    .operands = {"FUNCTION", "[ARG...]"},
    .summary = "Call a registered function or a C symbol.",
    .details = kValueHelp,
    .options = {kLibrary, kPlain, kJson, kOutput, kTo},
    .examples = {"call ir.TupleAffineType types=[]",
                 "call --library libm.so.6 'double cos(double)' 0"},
    .run = run};

}  // namespace noderef::cli
