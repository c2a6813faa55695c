// C functions as packed functions.
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <cstring>

#include "call.h"
#include "callback.h"
#include "register_call.h"
#include "result.h"
#include "values.h"

namespace noderef::native {
namespace {

using Direction = Parameter::Direction;
using Form = CType::Form;

class BoundFunction {
 public:
  BoundFunction(const void* address, std::shared_ptr<const Signature> signature)
      : address_(reinterpret_cast<void (*)()>(const_cast<void*>(address))),
        signature_(std::move(signature)),
        has_outputs_(std::ranges::any_of(signature_->parameters, &Parameter::gives_result)) {}

  static nr_error* body(const nr_function* self, const nr_any* args, size_t, nr_any* result) {
    return guard(
        [&] { *result = static_cast<const BoundFunction*>(self->context)->call(args).release(); });
  }

  static nr_error* shortcut(const nr_function* self, const nr_any* args, size_t count,
                            nr_any* result) {
    bool fit = count == self->param_count;
    for (size_t i = 0; fit && i < count; ++i) {
      const nr_spec* spec = self->params[i]->spec;
      fit = (spec->kind == NR_KIND_F64 && args[i].kind == NR_FLOAT) || nr_fits(spec, args[i]);
    }
    return fit ? body(self, args, count, result)
               : nr_call_with(self, args, count, nullptr, 0, result);
  }

  // The shortcut of a signature that a RegisterCall supports.
  static nr_error* through_registers(const nr_function* self, const nr_any* args, size_t count,
                                     nr_any* result) {
    if (count != self->param_count) return nr_call_with(self, args, count, nullptr, 0, result);
    RegisterCall registers;
    for (size_t i = 0; i < count; ++i) {
      const nr_spec& spec = *self->params[i]->spec;
      const bool fits =
          spec.kind == NR_KIND_F64 ? args[i].kind == NR_FLOAT : nr_fits(&spec, args[i]);
      if (!fits) return nr_call_with(self, args, count, nullptr, 0, result);
      registers.add(spec, args[i]);
    }
    return guard([&] {
      const auto& function = *static_cast<const BoundFunction*>(self->context);
      const CType& type = *function.signature_->result;
      Call call;
      const Call::Scope running(&call);
      const uint64_t bits = registers.run(function.address_, *type.spec);
      check(std::exchange(call.error, nullptr));
      if (!type.is(Form::kVoid)) *result = load_scalar(type, &bits);
    });
  }

 private:
  // Room for any scalar or pointer. Larger values go in the call's memory.
  union Cell {
    ffi_arg word;
    const void* address;
  };

  static void* place_for(const CType& type, Cell& cell, Call& call) {
    return type.is(Form::kStruct) ? call.allocate(1, type.size()) : &cell;
  }

  Any call(const nr_any* args) const {
    const std::vector<Parameter>& parameters = signature_->parameters;
    Call call;
    Cell cells[kMaxParameters];
    void* places[kMaxParameters];
    const nr_any* next = args;
    for (size_t i = 0; i < parameters.size(); ++i) {
      try {
        places[i] = place_for(*parameters[i].type, cells[i], call);
        pass(parameters[i], parameters[i].takes_argument() ? next++ : nullptr, args, places[i],
             call);
      } catch (const Error& error) {
        throw error.at(fmt::format("{}, argument '{}'", name(), parameters[i].name));
      }
    }

    Cell result_cell;
    void* result = place_for(*signature_->result, result_cell, call);
    {
      const Call::Scope running(&call);
      ffi_call(&signature_->cif, address_, result, places);
    }
    for (const Handle& callback : call.callbacks) {
      nr_error* from_another_thread = nr_c_callback_take_error(callback.get());
      if (call.error == nullptr) std::swap(call.error, from_another_thread);
      nr_error_free(from_another_thread);
    }
    check(std::exchange(call.error, nullptr));

    try {
      Any returned = load(*signature_->result, result);
      if (has_outputs_) return with_outputs(std::move(returned), cells, args);
      return returned;
    } catch (const Error& error) {
      throw error.at(fmt::format("the result of {}", name()));
    }
  }

  static void pass(const Parameter& parameter, const nr_any* value, const nr_any* args, void* place,
                   Call& call) {
    const CType& type = *parameter.type;
    if (parameter.direction == Direction::kPlain) {
      if (!parameter.has_length()) return store(type, *value, place, &call);
      static_cast<Cell*>(place)->address =
          address_of(type, *value, length_of(parameter, args), &call);
      return;
    }
    void* memory =
        call.allocate(parameter.has_length() ? length_of(parameter, args) : 1, type.target->size());
    if (value != nullptr) store(*type.target, *value, memory, &call);
    static_cast<Cell*>(place)->address = memory;
  }

  Any with_outputs(Any returned, const Cell* cells, const nr_any* args) const {
    std::vector<Any> results;
    if (!signature_->result->is(Form::kVoid)) results.push_back(std::move(returned));
    for (const Parameter& parameter : signature_->parameters) {
      const Cell& cell = *cells++;
      if (!parameter.gives_result()) continue;
      const CType& item = parameter.value_type();
      results.push_back(parameter.has_length()
                            ? load_items(item, cell.address, length_of(parameter, args))
                            : load(item, cell.address));
    }
    return results.size() == 1 ? results[0] : Any(Array<Any>(std::move(results)));
  }

  const std::string& name() const {
    return signature_->name.empty() ? signature_->text : signature_->name;
  }

  void (*address_)();
  std::shared_ptr<const Signature> signature_;
  bool has_outputs_;
};

const char* result_spec(const Signature& signature) {
  if (std::ranges::any_of(signature.parameters, &Parameter::gives_result)) return "any";
  return signature.result->is(Form::kVoid) ? "none" : signature.result->spec->text;
}

Object bind(const void* address, const std::shared_ptr<const Signature>& signature) {
  std::vector<nr_field_desc> params;
  for (const Parameter& parameter : signature->parameters) {
    if (parameter.type->is(Form::kFunctionPointer))
      check_callable_from_c(*parameter.type->signature);
    if (!parameter.takes_argument()) continue;
    nr_field_desc& param = params.emplace_back();
    param.size = sizeof param;
    param.name = parameter.name.c_str();
    param.doc = parameter.value_type().name.c_str();
    param.spec = parameter.value_type().spec->text;
  }
  nr_function_desc desc{};
  desc.size = sizeof desc;
  desc.body = BoundFunction::body;
  desc.shortcut = RegisterCall::supports(*signature) ? BoundFunction::through_registers
                                                     : BoundFunction::shortcut;
  desc.context = new BoundFunction(address, signature);
  desc.release = [](void* context) { delete static_cast<BoundFunction*>(context); };
  desc.name = signature->name.c_str();
  desc.doc = signature->text.c_str();
  desc.params = params.data();
  desc.param_count = params.size();
  desc.result = result_spec(*signature);
  // A prototype does not say whether the function waits, perhaps for a thread that calls back.
  desc.flags = NR_FUNCTION_BLOCKING;
  nr_function* function = nullptr;
  check(nr_function_make(&desc, &function));
  return {adopt, function};
}

const void* find_symbol(const std::string& library, const std::string& name) {
  if (name.empty()) throw Error(NR_ERROR_VALUE, "the prototype must name the function to bind");
  const std::string place = library.empty() ? "the program" : library;
  // Never closed: C may keep pointers into it, and its results may point into it.
  void* handle = library.empty() ? RTLD_DEFAULT : dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library.empty() && handle == nullptr) {
    throw Error(NR_ERROR_IO, fmt::format("cannot open the library {}: {}", library, dlerror()));
  }
  const void* address = dlsym(handle, name.c_str());
  if (address == nullptr)
    throw Error(NR_ERROR_KEY, fmt::format("{} has no symbol '{}'", place, name));

  // An implementation that the loader picked for this CPU has no entry, and thread-local data is in
  // no library.
  Dl_info info;
  void* entry = nullptr;
  const bool in_library = dladdr1(address, &info, &entry, RTLD_DL_SYMENT) != 0;
  if (!in_library || (entry != nullptr &&
                      ELF64_ST_TYPE(static_cast<const Elf64_Sym*>(entry)->st_info) == STT_OBJECT)) {
    throw Error(NR_ERROR_TYPE, fmt::format("'{}' in {} is data, not a function", name, place));
  }
  return address;
}

}  // namespace
}  // namespace noderef::native

using namespace noderef;

nr_error* nr_c_function(const char* library, const char* prototype, nr_function** out) {
  return guard([&] {
    const auto signature = native::parse_prototype(prototype != nullptr ? prototype : "");
    const void* address = native::find_symbol(library != nullptr ? library : "", signature->name);
    native::hand_over(native::bind(address, signature), out);
  });
}

nr_error* nr_c_function_at(const void* address, const char* prototype, nr_function** out) {
  return guard([&] {
    if (address == nullptr) throw Error(NR_ERROR_VALUE, "a C function's address cannot be null");
    const auto signature = native::parse_prototype(prototype != nullptr ? prototype : "");
    native::hand_over(native::bind(address, signature), out);
  });
}
