#include "json/upgrade.h"

#include "functions/function.h"
#include "json/evolution.h"
#include "noderef/pass.h"
#include "types/node.h"

namespace noderef::impl {
namespace {

Object move_fields(const Object& old, const std::vector<uint32_t>& destinations, const Type& type) {
  ValueList values(type.field_count);
  for (const Field* field : internal(old.type()).all_fields()) {
    const uint32_t destination = destinations[field->index];
    if (destination != kDropped) values[destination] = read_field(old.raw(), *field);
  }
  return make_node(type, values.all(), NR_BORROW);
}

}  // namespace

Object Upgrade::apply(const Object& old) const {
  std::optional<Error> cause = refusal;
  try {
    if (destinations) return move_fields(old, *destinations, *type);
  } catch (const Error& error) {
    cause = error;
  }
  try {
    Ref<Node> node = call(function, {nr_any_object(old.raw())}).as<Node>();
    if (node.type() == old.type()) fail(NR_ERROR_TYPE, "the function returned the old version");
    return node;
  } catch (const Error& error) {
    if (!cause) throw error.at("upgrading " + type->key_text);
    throw Error(cause->kind(), fmt::format("{} (and its upgrade function failed: {})",
                                           cause->what(), error.what()));
  }
}

const Type* find_stand_in(nr_any root) {
  const Type* found = nullptr;
  walk(root, [&](const Ref<Node>& node) {
    if (internal(node.type()).is(NR_TYPE_STAND_IN)) found = &internal(node.type());
  });
  return found;
}

}  // namespace noderef::impl
