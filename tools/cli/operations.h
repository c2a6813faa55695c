// The ops that dialects have registered. An op's name is the key of the type that holds its
// attributes; the rest comes from functions of the ir plugin.
#pragma once

#include <algorithm>

#include "json.h"
#include "noderef/function.h"
#include "noderef/map.h"

namespace noderef::cli {

inline std::vector<std::string> registered_ops() {
  const Array<std::string> names = Function::find("ops.names")().as<Array<std::string>>();
  return names.to_vector();
}

inline bool is_op(const nr_type* type) {
  return type->depth > 2 && std::ranges::count(registered_ops(), type->key) != 0;
}

class OpSignature {
 public:
  explicit OpSignature(const char* name)
      : facts_(Function::find("ops.describe")(name).as<Map<String, Any>>()) {}

  // Of "operands", "results" or "regions".
  std::string count(const char* part) const {
    return facts_.at(part).is_none() ? "any" : std::to_string(facts_.at(part).as<int64_t>());
  }

  bool keeps_extra_attributes() const { return facts_.at("extra_attributes").as<bool>(); }

  void add_to(Json& json) const {
    for (const char* part : {"operands", "results", "regions", "extra_attributes"}) {
      json.set(part, Json::summary(facts_.at(part).raw()));
    }
  }

 private:
  Map<String, Any> facts_;
};

}  // namespace noderef::cli
