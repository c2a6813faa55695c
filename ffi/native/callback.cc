#include "callback.h"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "call.h"
#include "result.h"
#include "values.h"

namespace noderef::native {
namespace {

using Direction = Parameter::Direction;
using Form = CType::Form;

class Callback {
 public:
  Callback(std::shared_ptr<const Signature> signature, Function function)
      : signature_(std::move(signature)),
        function_(std::move(function)),
        closure_(static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code_)),
                 ffi_closure_free) {
    if (!closure_ ||
        ffi_prep_closure_loc(closure_.get(), &signature_->cif, enter, this, code_) != FFI_OK) {
      throw Error(NR_ERROR_RUNTIME, "libffi cannot make a C function for " + signature_->text);
    }
  }
  Callback(const Callback&) = delete;
  ~Callback() { nr_error_free(kept_error_.load()); }

  void* code() const { return code_; }
  const Signature& signature() const { return *signature_; }
  nr_error* take_error() { return kept_error_.exchange(nullptr); }
  void set_handle(const nr_handle* handle) { handle_ = handle; }

 private:
  static void enter(ffi_cif*, void* result, void** parameters, void* context) {
    Callback& self = *static_cast<Callback*>(context);
    const Handle alive = self.share_handle();  // The function may drop the last other reference.
    Call* const enclosing = Call::running;
    self.clear(result);
    if (enclosing != nullptr && enclosing->error != nullptr) return;

    const Call::Scope outside(nullptr);
    nr_error* error = guard([&] { self.run(parameters, result); });
    if (error == nullptr) return;
    self.clear(result);
    if (enclosing != nullptr) {
      enclosing->error = error;
    } else if (nr_error* none = nullptr; !self.kept_error_.compare_exchange_strong(none, error)) {
      nr_error_free(error);
    }
  }

  Handle share_handle() const {
    nr_add_reference(&handle_->header);
    return {adopt, handle_};
  }

  // libffi wants an integer result widened to an ffi_arg.
  bool widens_result() const {
    return signature_->result->is_integer() || signature_->result->spec->kind == NR_KIND_BOOL;
  }

  void clear(void* result) const {
    if (signature_->result->is(Form::kVoid)) return;
    std::memset(result, 0, widens_result() ? sizeof(ffi_arg) : signature_->result->size());
  }

  // Memory that the function may write to, or whose length comes later, stays a pointer.
  static Any argument(const Parameter& parameter, const void* memory) {
    const CType& type = *parameter.type;
    if (!type.is(Form::kPointer)) return load(type, memory);
    const void* address = *static_cast<const void* const*>(memory);
    if (address != nullptr && parameter.direction == Direction::kIn)
      return load(*type.target, address);
    return type.target_is_const && !parameter.has_length() ? load(type, memory)
                                                           : pointer_or_none(address);
  }

  void run(void** memory, void* result) const {
    constexpr size_t kFew = 4;
    signature_->parameters.size() <= kFew ? run<kFew>(memory, result)
                                          : run<kMaxParameters>(memory, result);
  }

  template <size_t kCapacity>
  void run(void** memory, void* result) const {
    const std::vector<Parameter>& parameters = signature_->parameters;
    Any arguments[kCapacity];
    const nr_any* raw = &arguments[0].raw();
    for (size_t i = 0; i < parameters.size(); ++i)
      arguments[i] = argument(parameters[i], memory[i]);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const CType& type = *parameters[i].type;
      if (parameters[i].has_length() && type.target_is_const && !arguments[i].is_none()) {
        arguments[i] = load_items(*type.target, raw[i].as.pointer, length_of(parameters[i], raw));
      }
    }
    Any returned;
    check(nr_call(function_.get(), raw, parameters.size(), returned.out()));
    if (!signature_->result->is(Form::kVoid)) give_back(returned, result);
  }

  void give_back(const Any& returned, void* result) const try {
    Any converted;
    check(nr_convert(signature_->result->spec, returned.raw(), converted.out()));
    if (widens_result()) {
      *static_cast<ffi_arg*>(result) = converted.raw().as.bits;
    } else {
      store(*signature_->result, converted.raw(), result, nullptr);
    }
  } catch (const Error& error) {
    throw error.at(fmt::format("the result of the callback {:?}", signature_->text));
  }

  std::shared_ptr<const Signature> signature_;
  Function function_;
  void* code_ = nullptr;
  std::unique_ptr<ffi_closure, void (*)(void*)> closure_;
  const nr_handle* handle_ = nullptr;
  std::atomic<nr_error*> kept_error_ = nullptr;
};

// A handle holds only the code's address, by which this finds the rest. It is never destroyed,
// since callbacks may be released while the process exits.
class CallbackTable {
 public:
  static CallbackTable& instance() {
    static auto* const table = [] {
      pthread_atfork([] { mutex_.lock(); }, [] { mutex_.unlock(); }, [] { mutex_.unlock(); });
      return new CallbackTable;
    }();
    return *table;
  }

  Callback& add(std::unique_ptr<Callback> callback) {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<Callback>& slot = by_code_[callback->code()];
    slot = std::move(callback);
    return *slot;
  }

  Callback& find(const nr_handle& handle) {
    if (!is_callback(handle)) {
      throw Error(NR_ERROR_TYPE,
                  fmt::format("expected a {}, got a {}", NR_CALLBACK_KIND, handle.kind));
    }
    const std::lock_guard lock(mutex_);
    return *by_code_.at(handle.pointer);
  }

  // The caller destroys it outside the lock, since that runs other languages' code.
  std::unique_ptr<Callback> remove(void* code) {
    const std::lock_guard lock(mutex_);
    return std::move(by_code_.extract(code).mapped());
  }

 private:
  static inline std::mutex mutex_;
  std::unordered_map<void*, std::unique_ptr<Callback>> by_code_;
};

void release_callback(void* code) { CallbackTable::instance().remove(code); }

}  // namespace

void check_callable_from_c(const Signature& signature) {
  const auto refuse = [&](const char* cause) {
    throw Error(NR_ERROR_VALUE, fmt::format("callback {:?}: {}", signature.text, cause));
  };
  if (signature.variadic_from) refuse("a callback cannot be variadic");
  if (std::ranges::any_of(signature.parameters, &Parameter::gives_result)) {
    refuse("a callback has no out parameters; it can write through a plain pointer");
  }
  if (signature.result->is(Form::kPointer) && signature.result->target->is_char) {
    refuse("nothing would keep a returned string alive; return a void* to memory of your own");
  }
}

Handle make_callback(std::shared_ptr<const Signature> signature, Function function) {
  Callback& callback = CallbackTable::instance().add(
      std::make_unique<Callback>(std::move(signature), std::move(function)));
  nr_handle* handle = nullptr;
  check(nr_handle_make(NR_CALLBACK_KIND, callback.code(), release_callback, &handle));
  callback.set_handle(handle);
  return {adopt, handle};
}

bool is_callback(const nr_handle& handle) { return handle.release == release_callback; }

void check_callback_fits(const nr_handle& handle, const Signature& wanted) {
  const Signature& given = CallbackTable::instance().find(handle).signature();
  if (!passed_alike(given.result->ffi, wanted.result->ffi) ||
      !std::ranges::equal(given.ffi_parameters, wanted.ffi_parameters, passed_alike)) {
    throw Error(NR_ERROR_TYPE,
                fmt::format("expected a callback {:?}, got {:?}", wanted.text, given.text));
  }
}

}  // namespace noderef::native

using namespace noderef;

nr_error* nr_c_callback(const char* prototype, const nr_function* function, nr_handle** out) {
  return guard([&] {
    if (function == nullptr || nr_type_index(&function->header) != NR_INDEX_FUNCTION)
      throw Error(NR_ERROR_TYPE, "a callback needs a function");
    auto signature = native::parse_prototype(prototype != nullptr ? prototype : "");
    native::check_callable_from_c(*signature);
    native::hand_over(native::make_callback(std::move(signature), {share, function}), out);
  });
}

nr_error* nr_c_callback_take_error(const nr_handle* callback) {
  return guard([&] {
    if (callback == nullptr || nr_type_index(&callback->header) != NR_INDEX_HANDLE)
      throw Error(NR_ERROR_TYPE, "expected a " NR_CALLBACK_KIND);
    check(native::CallbackTable::instance().find(*callback).take_error());
  });
}
