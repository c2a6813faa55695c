// Calls a C function of a few plain numbers without libffi, which would take longer than many of
// them do.
//
// On x86-64 and AArch64, integers fill one set of registers in order and floats another, however
// they are mixed, and a function ignores the registers that it has no parameter for. So one C type
// can call them all.
#pragma once

#include <algorithm>
#include <bit>

#include "signature.h"

namespace noderef::native {

class RegisterCall {
 public:
  static bool supports(const Signature& signature) {
    const auto& parameters = signature.parameters;
    return kHasRegisterSets && !signature.variadic_from && parameters.size() <= kRegisters &&
           (signature.result->is(CType::Form::kVoid) || is_number(*signature.result)) &&
           std::ranges::all_of(parameters, [](const Parameter& p) { return is_number(*p.type); });
  }

  // The value must fit the spec. An nr_any's integers are already extended as C wants them.
  void add(const nr_spec& spec, const nr_any& value) {
    if (spec.kind == NR_KIND_F64) {
      floats_[float_count_++] = value.as.real;
    } else if (spec.kind == NR_KIND_F32) {
      const uint64_t low_half = std::bit_cast<uint32_t>(static_cast<float>(value.as.real));
      floats_[float_count_++] = std::bit_cast<double>(low_half);
    } else {
      integers_[integer_count_++] = value.as.bits;
    }
  }

  // The bits of the register that holds a result of that spec.
  uint64_t run(void (*function)(), const nr_spec& result) const {
    const bool is_float = result.kind == NR_KIND_F32 || result.kind == NR_KIND_F64;
    return is_float ? std::bit_cast<uint64_t>(run_as<double>(function))
                    : run_as<uint64_t>(function);
  }

 private:
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
  static constexpr bool kHasRegisterSets = true;
#else
  static constexpr bool kHasRegisterSets = false;
#endif
  static constexpr size_t kRegisters = 4;

  static bool is_number(const CType& type) {
    return type.is(CType::Form::kScalar) && type.spec->kind <= NR_KIND_F64;
  }

  // The dots make x86-64 say how many float registers are in use, as libffi always does.
  template <class Result>
  __attribute__((no_sanitize("undefined"))) Result run_as(void (*function)()) const {
    const auto& i = integers_;
    const auto& f = floats_;
    return reinterpret_cast<Result (*)(uint64_t, ...)>(function)(i[0], i[1], i[2], i[3], f[0], f[1],
                                                                 f[2], f[3]);
  }

  uint64_t integers_[kRegisters] = {};
  double floats_[kRegisters] = {};
  size_t integer_count_ = 0;
  size_t float_count_ = 0;
};

}  // namespace noderef::native
