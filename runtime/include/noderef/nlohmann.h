// Lets nlohmann/json hold noderef values, in tree form:
//
//   nlohmann::json config = {{"attrs", conv}, {"runs", 3}};
//   Ref<Conv> again = config["attrs"].get<Ref<Conv>>();
//
// Each value is converted on its own, so two that share a node or a variable must go in one Array.
// Both directions throw noderef::Error. noderef.h does not include this header.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "noderef/file.h"
#include "noderef/map.h"
#include "noderef/tensor.h"

namespace noderef::detail {

// The library would write NaN and the infinities as null, and bytes as an object of its own.
template <class Json>
void require_plain_json(const Json& root) {
  std::vector<const Json*> waiting = {&root};
  while (!waiting.empty()) {
    const Json& json = *waiting.back();
    waiting.pop_back();
    if (json.is_binary() ||
        (json.is_number_float() && !std::isfinite(json.template get<double>()))) {
      throw Error(NR_ERROR_VALUE,
                  R"(tree form spells such values as {"$float": "nan"} or {"$bytes": BASE64})");
    }
    if (!json.is_structured()) continue;
    for (const Json& part : json) waiting.push_back(&part);
  }
}

template <class T>
struct TreeSerializer {
  template <class Json>
  static void to_json(Json& json, const T& value) {
    json = Json::parse(dumps(value, "tree").view());
  }

  // Converts as a field of type T would.
  template <class Json>
  static T from_json(const Json& json) {
    require_plain_json(json);
    // Inside a list, an object cannot be taken for a file of another format.
    const Any list = loads("[" + json.dump() + "]");
    return list.as<Array<Any>>()[0].as<T>();
  }
};

}  // namespace noderef::detail

template <class T>
  requires(std::is_base_of_v<noderef::Object, T> || std::is_same_v<T, noderef::Any> ||
           std::is_same_v<T, noderef::String> || std::is_same_v<T, noderef::DataType> ||
           std::is_same_v<T, noderef::Device>)
struct nlohmann::adl_serializer<T, void> : noderef::detail::TreeSerializer<T> {};

template <class T>
struct nlohmann::adl_serializer<noderef::Optional<T>, void>
    : noderef::detail::TreeSerializer<noderef::Optional<T>> {};
