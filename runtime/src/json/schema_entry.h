// A type as a schema file or a graph file's table declares it.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "json/document.h"
#include "json/evolution.h"

namespace noderef::impl {

struct FieldEntry {
  std::string name;
  std::string doc;
  std::string was;
  std::string wire;
  const Spec* spec = nullptr;
  uint32_t flags = 0;  // With NR_FIELD_HAS_DEFAULT.
  uint32_t min_size = 0;
  uint32_t max_size = 0;
  // In tree form, since the types that they use may not be registered yet.
  Json default_value;
  Json min;
  Json max;
  Json choices;
};

struct TypeEntry {
  std::string key;
  std::string parent;
  std::string doc;
  std::string was;
  uint32_t flags = 0;
  std::vector<std::string> retired;
  std::vector<FieldEntry> fields;  // Its own.
};

class Schema {
 public:
  // From the "types" of a file.
  explicit Schema(const Json& types);

  // From the whole text of a schema or graph file.
  static Schema parse(std::string_view text);

  const TypeEntry* find(const std::string& key) const;

  // The entry and those of its ancestors that are here, root first.
  std::vector<const TypeEntry*> lineage(const TypeEntry& type) const;

  // Inherited ones first.
  std::vector<const FieldEntry*> all_fields(const TypeEntry& type) const;

  std::vector<TypeEntry> types;
  bool from_graph_file = false;

 private:
  std::unordered_map<std::string, size_t> positions_;
};

std::vector<FieldShape> shapes_of(const std::vector<const FieldEntry*>& fields);

// A descriptor, and all that it points to apart from the entry.
struct Descriptor {
  explicit Descriptor(const TypeEntry& entry);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() = default;

  nr_type_desc desc{};
  std::vector<nr_field_desc> fields;
  std::vector<const char*> retired;
  std::vector<Any> values;
};

inline constexpr int kSchemaVersion = 1;

}  // namespace noderef::impl
