// Element types and devices.
#pragma once

#include "noderef/text.h"

namespace noderef {

// The default is void, the unset dtype.
struct DataType {
  uint8_t code = NR_DTYPE_HANDLE;
  uint8_t bits = 0;
  uint16_t lanes = 0;

  static constexpr DataType of(nr_dtype raw) { return {raw.code, raw.bits, raw.lanes}; }
  static DataType parse(std::string_view text) {
    nr_dtype parsed;
    check(nr_dtype_parse(text.data(), text.size(), &parsed));
    return of(parsed);
  }

  constexpr nr_dtype raw() const { return {code, bits, lanes}; }
  constexpr bool is_void() const { return *this == DataType{}; }
  std::string str() const {
    String text;
    check(nr_dtype_text(raw(), text.out()));
    return text.str();
  }
  constexpr bool operator==(const DataType&) const = default;
};

namespace dtypes {

inline constexpr DataType boolean{NR_DTYPE_BOOL, 8, 1};
inline constexpr DataType int8{NR_DTYPE_INT, 8, 1};
inline constexpr DataType int16{NR_DTYPE_INT, 16, 1};
inline constexpr DataType int32{NR_DTYPE_INT, 32, 1};
inline constexpr DataType int64{NR_DTYPE_INT, 64, 1};
inline constexpr DataType uint8{NR_DTYPE_UINT, 8, 1};
inline constexpr DataType uint16{NR_DTYPE_UINT, 16, 1};
inline constexpr DataType uint32{NR_DTYPE_UINT, 32, 1};
inline constexpr DataType uint64{NR_DTYPE_UINT, 64, 1};
inline constexpr DataType bfloat16{NR_DTYPE_BFLOAT, 16, 1};
inline constexpr DataType float16{NR_DTYPE_FLOAT, 16, 1};
inline constexpr DataType float32{NR_DTYPE_FLOAT, 32, 1};
inline constexpr DataType float64{NR_DTYPE_FLOAT, 64, 1};
inline constexpr DataType handle{NR_DTYPE_HANDLE, 64, 1};

}  // namespace dtypes

// The default is the CPU.
struct Device {
  int32_t type = 1;
  int32_t id = 0;

  static constexpr Device of(nr_device raw) { return {raw.type, raw.id}; }
  static Device parse(std::string_view text) {
    nr_device parsed;
    check(nr_device_parse(text.data(), text.size(), &parsed));
    return of(parsed);
  }

  constexpr nr_device raw() const { return {type, id}; }
  std::string str() const {
    String text;
    check(nr_device_text(raw(), text.out()));
    return text.str();
  }
  constexpr bool operator==(const Device&) const = default;
};

template <>
struct Traits<DataType> {
  static std::string spec() { return "dtype"; }
  static bool holds(const nr_any& value) { return value.kind == NR_DTYPE; }
  static DataType read(const nr_any& value) { return DataType::of(value.as.dtype); }
  static nr_any view(DataType value) { return nr_any_dtype(value.raw()); }
};

template <>
struct Traits<Device> {
  static std::string spec() { return "device"; }
  static bool holds(const nr_any& value) { return value.kind == NR_DEVICE; }
  static Device read(const nr_any& value) { return Device::of(value.as.device); }
  static nr_any view(Device value) { return nr_any_device(value.raw()); }
};

}  // namespace noderef
