// The top-level names of a generated Go package, and the Go types of specs.
#pragma once

#include <map>

#include "generate.h"

namespace noderef::generate::golang {

struct TypeNames {
  std::string view;
  std::string like;     // The interface of it and its subtypes, or "" if it has none here.
  std::string builder;  // "" for an abstract type, as is the next.
  std::string constructor;
};

class Package {
 public:
  explicit Package(const Request& request);

  const Types& types() const { return types_; }
  const std::vector<const nr_spec*>& enums() const { return enums_; }
  const TypeNames& names(const nr_type* type) const { return type_names_.at(type); }
  const std::string& enum_name(const nr_spec* spec) const { return enum_names_.at(spec->key); }

  // Takes a free top-level name.
  std::string claim(const std::string& wanted) { return scope_.claim(wanted); }

  // What a getter returns. Containers are views.
  std::string view_type(const nr_spec* spec) const;

  // An expression that makes that type of `value`, an expression of type noderef.Value.
  std::string unpack(const nr_spec* spec, const std::string& value) const;

  // What a constructor or a function takes. Containers are slices. Unless `may_be_none`, it is the
  // type for the spec without its "?".
  std::string input_type(const nr_spec* spec, bool may_be_none = true) const;

  // What a function returns. Containers are slices.
  std::string result_type(const nr_spec* spec) const { return data_type(spec, false, true); }

 private:
  // These two ignore the spec's "?". The first is for anything but an array or a map.
  std::string simple_type(const nr_spec* spec) const;
  std::string present_view_type(const nr_spec* spec) const;

  std::string data_type(const nr_spec* spec, bool is_input, bool may_be_none) const;
  std::string simple_unpacker(const nr_spec* spec) const;
  std::string unpack_present(const nr_spec* spec, const std::string& value) const;
  std::string unpacker(const nr_spec* spec, bool may_be_none) const;

  // The generated type that an object spec names, or null.
  const nr_type* node_type(const nr_spec* spec) const;

  Types types_;
  std::vector<const nr_spec*> enums_;
  Scope scope_ = {"CheckLayouts"};
  std::map<const nr_type*, TypeNames> type_names_;
  std::map<std::string, std::string> enum_names_;
};

}  // namespace noderef::generate::golang
