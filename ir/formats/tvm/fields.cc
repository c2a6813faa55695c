#include "formats/tvm/fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/tvm/scalars.h"

namespace noderef::ir::tvm {
namespace {

constexpr int kFirstMinorWithBoxedLanes = 16;

std::string_view attr_text(const Document& document, const Row& row, std::string_view name) {
  const std::span<const Attr> attrs = document.attrs(row);
  const auto found = std::ranges::find(attrs, name, &Attr::name);
  return found != attrs.end() ? found->text : std::string_view();
}

// The row that the text would name if it were a reference, or null.
const Row* candidate(std::string_view text, const Document& document) {
  const std::optional<uint32_t> index = as_index(text);
  return index && *index < document.rows.size() ? &document.rows[*index] : nullptr;
}

Wire settle_text(std::string_view text, const Document& document) {
  if (!as_index(text)) return Wire::kText;
  const Row* target = candidate(text, document);
  if (target == nullptr || target->type_key.empty() || target->type_key == "runtime.String") {
    return Wire::kRef;
  }
  fail(fmt::format(
      R"(node {} is not a string. If this is the text itself, give the field "wire": "text")",
      text));
}

// In the builds that led to 0.16 only the dtype tells. Where both readings agree with it, they also
// agree with each other.
Wire settle_lanes(std::string_view text, const Row& row, const Document& document) {
  const Version version = document.version;
  if (version.minor < kFirstMinorWithBoxedLanes) return Wire::kInt;
  const auto lanes = static_cast<int16_t>(parse_dtype(attr_text(document, row, "dtype")).lanes);
  const std::string count = std::to_string(lanes);
  const Row* target = candidate(text, document);
  const bool is_scalable = lanes < 0;
  if (is_scalable || (target != nullptr && target->type_key == "IntImm" &&
                      attr_text(document, *target, "value") == count)) {
    return Wire::kRef;
  }
  if (!version.is_dev) return Wire::kRef;
  if (text == count) return Wire::kInt;
  fail(fmt::format("{} agrees with the dtype's {} lanes neither as a number nor as a reference",
                   quoted(text), count));
}

Wire settle_double(std::string_view text, const Document& document) {
  if (document.version.minor != 8 || !document.version.is_dev) return Wire::kRef;
  const Row* target = candidate(text, document);
  if (target != nullptr && target->type_key.empty()) {
    fail(fmt::format(
        R"(in builds of TVM 0.8, {} may be a number or null. Pass a --schema of this type that gives the field "wire": "double" or "ref")",
        quoted(text)));
  }
  return target != nullptr && target->type_key == "FloatImm" ? Wire::kRef : Wire::kDouble;
}

}  // namespace

Wire settle(Wire wire, std::string_view text, const Row& row, const Document& document) {
  switch (wire) {
    case Wire::kTextOrRef: return settle_text(text, document);
    case Wire::kLanes: return settle_lanes(text, row, document);
    case Wire::kDoubleOrRef: return settle_double(text, document);
    default: return wire;
  }
}

uint32_t referenced_row(std::string_view text, const Document& document) {
  const std::optional<uint32_t> index = as_index(text);
  if (!index) fail("expected the number of a node, got " + quoted(text));
  if (*index >= document.rows.size()) {
    fail(fmt::format("it refers to node {}, but the file has {} nodes", *index,
                     document.rows.size()));
  }
  return *index;
}

}  // namespace noderef::ir::tvm
