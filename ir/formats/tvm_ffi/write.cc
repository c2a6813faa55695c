// Writes nodes in the order and spelling that tvm-ffi itself does.
#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "format.h"
#include "noderef/compare.h"

namespace noderef::ir::tvm_ffi {
namespace {

std::string quoted(std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\/\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  std::string json = "\"";
  for (const char c : text) {
    if (const size_t special = kSpecial.find(c); special != std::string_view::npos) {
      json += {'\\', kLetters[special]};
    } else if (static_cast<uint8_t>(c) < 0x20 || c == 0x7F) {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json += '"';
}

std::string base64(std::string_view bytes) {
  String text;
  check(nr_base64_encode(bytes.data(), bytes.size(), text.out()));
  return quoted(text.view());
}

std::string real_text(double real) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real > 0 ? "Infinity" : "-Infinity";
  const bool small_and_whole = std::abs(real) < 0x1p53 && real == std::trunc(real);
  return small_and_whole ? fmt::format("{:.1f}", real) : fmt::format("{:.17g}", real);
}

[[noreturn]] void fail_unsavable(const char* what) {
  throw Error(NR_ERROR_TYPE,
              fmt::format("a {} cannot be saved, since it means nothing to another process", what));
}

// The type and data of a value that refers to no other.
std::pair<const char*, std::string> leaf(const Any& value) {
  const nr_any& raw = value.raw();
  switch (value.kind()) {
    case NR_NONE: return {"None", ""};
    case NR_BOOL: return {"bool", raw.as.integer != 0 ? "true" : "false"};
    case NR_INT: return {"int", fmt::to_string(raw.as.integer)};
    case NR_UINT:
      throw Error(NR_ERROR_OVERFLOW,
                  fmt::format("{} does not fit in tvm-ffi's int, which is signed", raw.as.bits));
    case NR_FLOAT: return {"float", real_text(raw.as.real)};
    case NR_DTYPE: {
      const auto dtype = value.as<DataType>();
      return {"DataType", quoted(dtype.is_void() ? "" : dtype.str())};
    }
    case NR_DEVICE: return {"Device", fmt::format("[{},{}]", raw.as.device.type, raw.as.device.id)};
    case NR_STRING: return {"ffi.String", quoted(value.as<String>().view())};
    case NR_OBJECT: break;
    default: fail_unsavable("pointer");
  }
  if (value.is<Bytes>()) return {"ffi.Bytes", base64(value.as<Bytes>().view())};
  if (!value.is<Tensor>()) fail_unsavable(nr_type_of(raw.as.object)->key);
  const Tensor tensor = value.as<Tensor>();
  if (tensor.get()->device.type != Device{}.type) fail_unsavable("tensor on a device");
  return {"ffi.Tensor", base64(tensor_blob(tensor))};
}

// tvm-ffi holds an enum as its number, so the writer follows the specs that lead to one.
const nr_spec* if_holds_enum(const nr_spec* spec) {
  if (spec == nullptr) return nullptr;
  const bool holds = spec->kind == NR_KIND_ENUM || if_holds_enum(spec->item) != nullptr ||
                     if_holds_enum(spec->map_key) != nullptr;
  return holds ? spec : nullptr;
}

nr_any with_enum_as_int(nr_any value, const nr_spec* spec) {
  if (spec == nullptr || spec->kind != NR_KIND_ENUM || value.kind != NR_STRING) return value;
  const nr_enum_member* member = spec->members;
  while (Traits<String>::read(value) != member->name) ++member;
  return nr_int(member->value);
}

class Writer {
 public:
  String run(nr_any root) {
    try {
      enter(root, nullptr);
      while (!frames_.empty()) {
        frames_.back().next < frames_.back().size() ? enter_next_part() : leave();
      }
    } catch (const Error& error) {
      const std::string at = path();
      throw at.empty() ? error : error.at("at " + shorten_path(at.c_str()), at.c_str());
    }
    return fmt::format(R"({{"root_index":{},"nodes":[{}]}})", parts_[0], rows_);
  }

 private:
  // An array, map or node whose parts are being written.
  struct Frame {
    bool is_array() const { return nr_type_index(object) == NR_INDEX_ARRAY; }
    bool is_map() const { return nr_type_index(object) == NR_INDEX_MAP; }
    const nr_array* array() const { return reinterpret_cast<const nr_array*>(object); }
    const nr_map* map() const { return reinterpret_cast<const nr_map*>(object); }
    const nr_field* field(size_t at) const { return nr_type_of(object)->fields[at]; }
    size_t size() const {
      if (is_array()) return array()->size;
      return is_map() ? 2 * size_t{map()->size} : nr_type_of(object)->field_count;
    }

    const nr_object* object;
    const nr_spec* spec;  // If it leads to an enum.
    size_t next = 0;
  };

  void enter_next_part() {
    const Frame frame = frames_.back();
    const size_t at = frames_.back().next++;
    const nr_spec* items = frame.spec != nullptr ? frame.spec->item : nullptr;
    if (frame.is_array()) return enter(nr_array_item(frame.array(), at), items);
    if (frame.is_map()) {
      const nr_entry& entry = nr_map_entries(frame.map())[at / 2];
      if (at % 2 == 1) return enter(entry.value, items);
      return enter(entry.key, frame.spec != nullptr ? frame.spec->map_key : nullptr);
    }
    nr_any value;
    check(nr_get_at(frame.object, at, &value));
    const nr_spec* spec = frame.field(at)->spec;
    if (!is_inline(spec)) return enter(value, spec);
    parts_.push_back(leaf(Traits<Any>::read(with_enum_as_int(value, spec))).second);
  }

  // Leaves the number of the value's row in `parts_`, or opens a frame that will.
  void enter(nr_any given, const nr_spec* spec) {
    const nr_any raw = with_enum_as_int(given, spec);
    const Any& value = Traits<Any>::read(raw);
    if (raw.kind == NR_OBJECT) {
      const Frame frame{raw.as.object, if_holds_enum(spec)};
      const auto& written = objects_[frame.spec];
      if (const auto known = written.find(frame.object); known != written.end())
        return parts_.push_back(fmt::to_string(known->second));
      if (frame.is_array() || frame.is_map() || value.is<Node>()) return frames_.push_back(frame);
    }
    const auto [type, data] = leaf(value);
    const auto [known, added] = leaves_.try_emplace(type + data, row_count_);
    if (added) add_row(type, data);
    if (raw.kind == NR_OBJECT) objects_[nullptr].emplace(raw.as.object, known->second);
    parts_.push_back(fmt::to_string(known->second));
  }

  void leave() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    const bool is_node = !frame.is_array() && !frame.is_map();
    const size_t first = parts_.size() - frame.size();
    std::string data = is_node ? "{" : "[";
    for (size_t at = 0; at < frame.size(); ++at) {
      if (at != 0) data += ',';
      if (is_node) data.append("\"").append(frame.field(at)->name).append("\":");
      data += parts_[first + at];
    }
    data += is_node ? '}' : ']';
    parts_.resize(first);
    parts_.push_back(fmt::to_string(row_count_));
    objects_[frame.spec].emplace(frame.object, row_count_);
    add_row(is_node          ? nr_type_of(frame.object)->key
            : frame.is_map() ? "ffi.Map"
                             : "ffi.Array",
            data);
  }

  void add_row(std::string_view type, std::string_view data) {
    rows_.append(row_count_++ == 0 ? "" : ",").append(R"({"type":")").append(type);
    rows_.append(data.empty() ? "\"" : R"(","data":)").append(data) += '}';
  }

  std::string path() const {
    std::string path;
    for (const Frame& frame : frames_) {
      const size_t at = frame.next - 1;
      path += frame.is_array() ? fmt::format("[{}]", at)
              : frame.is_map() ? fmt::format("[{}{}]", at % 2 == 0 ? '@' : '#', at / 2)
                               : fmt::format(".{}", frame.field(at)->name);
    }
    return path;
  }

  std::string rows_;
  size_t row_count_ = 0;
  std::vector<Frame> frames_;
  std::vector<std::string> parts_;  // The JSON of the open frames' finished parts.
  // The rows so far: of objects by their frame's spec and their address, and of leaves by text.
  std::unordered_map<const nr_spec*, std::unordered_map<const nr_object*, size_t>> objects_;
  std::unordered_map<std::string, size_t> leaves_;
};

}  // namespace

String write(nr_any root) { return Writer().run(root); }

}  // namespace noderef::ir::tvm_ffi
