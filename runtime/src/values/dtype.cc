#include "values/dtype.h"

#include <array>
#include <optional>

#include "values/errors.h"

namespace noderef::impl {
namespace {

struct Family {
  std::string_view name;
  uint8_t implied_bits;  // Zero if the width is always spelled.
};

// By code.
constexpr std::array<Family, 18> kFamilies = {{
    {"int", 0},
    {"uint", 0},
    {"float", 0},
    {"handle", 64},
    {"bfloat", 0},
    {"complex", 0},
    {"bool", 8},
    {"float8_e3m4", 8},
    {"float8_e4m3", 8},
    {"float8_e4m3b11fnuz", 8},
    {"float8_e4m3fn", 8},
    {"float8_e4m3fnuz", 8},
    {"float8_e5m2", 8},
    {"float8_e5m2fnuz", 8},
    {"float8_e8m0fnu", 8},
    {"float6_e2m3fn", 6},
    {"float6_e3m2fn", 6},
    {"float4_e2m1fn", 4},
}};

// By type. DLPack leaves gaps.
constexpr std::array<std::string_view, 19> kDevices = {
    "",       "cpu",    "cuda",    "cuda_host", "opencl",    "",        "",
    "vulkan", "metal",  "vpi",     "rocm",      "rocm_host", "ext_dev", "cuda_managed",
    "oneapi", "webgpu", "hexagon", "maia",      "trn"};

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <class Integer>
bool take_number(std::string_view& text, Integer& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc()) text.remove_prefix(end - text.data());
  return error == std::errc();
}

// Reads what follows the scalar type, which must be all that is left.
bool take_lanes(std::string_view text, nr_dtype& dtype) {
  constexpr uint16_t kScalable = 0x8000;
  dtype.lanes = 1;
  if (take(text, "xvscalex")) {
    if (!take_number(text, dtype.lanes) || dtype.lanes == 0 || dtype.lanes > kScalable)
      return false;
    dtype.lanes = -dtype.lanes;
  } else if (take(text, "x")) {
    if (!take_number(text, dtype.lanes) || dtype.lanes >= kScalable) return false;
  }
  return text.empty();
}

// Widths of zero, and odd ones of a family whose name implies one, are spelled as custom types.
bool has_plain_name(nr_dtype dtype) {
  if (dtype.code >= kFamilies.size() || dtype.bits == 0 || dtype.lanes == 0) return false;
  const uint8_t implied = kFamilies[dtype.code].implied_bits;
  return implied == 0 || implied == dtype.bits;
}

std::optional<nr_dtype> try_dtype(std::string_view text) {
  if (text == "void" || text.empty()) return nr_dtype{NR_DTYPE_HANDLE, 0, 0};
  nr_dtype dtype{};
  for (size_t code = 0; code < kFamilies.size(); ++code) {
    dtype.code = code;
    std::string_view rest = text;
    dtype.bits = kFamilies[dtype.code].implied_bits;
    if (take(rest, kFamilies[dtype.code].name) &&
        (dtype.bits != 0 || take_number(rest, dtype.bits)) && take_lanes(rest, dtype) &&
        has_plain_name(dtype)) {
      return dtype;
    }
  }
  if (take(text, "custom[") && take_number(text, dtype.code) && take(text, "]") &&
      take_number(text, dtype.bits) && take_lanes(text, dtype)) {
    return dtype;
  }
  return std::nullopt;
}

}  // namespace

nr_dtype parse_dtype(std::string_view text) {
  if (const auto dtype = try_dtype(text)) return *dtype;
  fail(NR_ERROR_VALUE, "{} is not a dtype, such as int32, float16x4, bfloat16, bool or void",
       in_quotes(text));
}

void append_dtype(TextBuffer& buffer, nr_dtype dtype) {
  if (dtype.code == NR_DTYPE_HANDLE && dtype.bits == 0 && dtype.lanes == 0) {
    return buffer.append("void");
  }
  if (has_plain_name(dtype)) {
    buffer.append(kFamilies[dtype.code].name);
    if (kFamilies[dtype.code].implied_bits == 0) buffer.append_integer(dtype.bits);
  } else {
    buffer.append(fmt::format("custom[{}]{}", dtype.code, dtype.bits));
  }
  const int lanes = static_cast<int16_t>(dtype.lanes);
  if (lanes == 1) return;
  buffer.append(lanes < 0 ? "xvscalex" : "x");
  buffer.append_integer(lanes < 0 ? -lanes : lanes);
}

nr_device parse_device(std::string_view text) {
  std::string_view name = text.substr(0, text.find(':'));
  std::string_view rest = text.substr(name.size());
  nr_device device{};
  bool known = take(name, "device") && take_number(name, device.type) && name.empty();
  for (size_t type = 0; !known && type < kDevices.size(); ++type) {
    device.type = static_cast<int32_t>(type);
    known = !name.empty() && name == kDevices[type] && text.starts_with(name);
  }
  if (!known || (take(rest, ":") && !take_number(rest, device.id)) || !rest.empty()) {
    fail(NR_ERROR_VALUE, "{} is not a device, such as cpu or cuda:1", in_quotes(text));
  }
  return device;
}

void append_device(TextBuffer& buffer, nr_device device) {
  const auto type = static_cast<size_t>(device.type);
  if (type < kDevices.size() && !kDevices[type].empty()) {
    buffer.append(kDevices[type]);
  } else {
    buffer.append("device");
    buffer.append_integer(device.type);
  }
  buffer.append(':');
  buffer.append_integer(device.id);
}

}  // namespace noderef::impl

using namespace noderef;
using namespace noderef::impl;

nr_error* nr_dtype_parse(const char* text, size_t size, nr_dtype* out) {
  return guard(
      [&] { *need(out, "result pointer") = parse_dtype({need(text, size, "text"), size}); });
}

nr_error* nr_dtype_text(nr_dtype dtype, nr_string* out) {
  return guard([&] {
    need(out, "result pointer");
    TextBuffer buffer;
    append_dtype(buffer, dtype);
    *out = buffer.take().release();
  });
}

nr_error* nr_device_parse(const char* text, size_t size, nr_device* out) {
  return guard(
      [&] { *need(out, "result pointer") = parse_device({need(text, size, "text"), size}); });
}

nr_error* nr_device_text(nr_device device, nr_string* out) {
  return guard([&] {
    need(out, "result pointer");
    TextBuffer buffer;
    append_device(buffer, device);
    *out = buffer.take().release();
  });
}
