// What types, fields and functions are called in Rust, and in which module each one lies.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "generate.h"

namespace noderef::generate::rust_names {

// The parts of a key before its last dot become modules: relay.attrs.PadAttrs is
// relay::attrs::PadAttrs.
using ModulePath = std::vector<std::string>;

struct Item {
  ModulePath module;
  std::string name;
};

// Takes a free name in `scope`, as a raw identifier if it is a keyword.
std::string claim_snake_case(Scope& scope, std::string_view name);
std::string claim_pascal_case(Scope& scope, std::string_view name);

// A scope in which the names that not even a raw identifier can have are taken.
Scope new_scope();

// The items of one file. Earlier ones get the plainer names.
class Items {
 public:
  void add_type(const std::string& key);
  void add_enum(const std::string& key);
  Item add_function(const std::string& name);

  const Item& type(const std::string& key) const { return types_.at(key); }
  const Item& enumeration(const std::string& key) const { return enums_.at(key); }

 private:
  struct Module {
    Scope types = new_scope();  // Modules too, which share Rust's namespace with types.
    Scope functions = new_scope();
    std::map<std::string, std::string> children;
  };

  // The name is still the key's last part.
  Item place(std::string_view key);

  std::map<ModulePath, Module> modules_;
  std::map<std::string, Item> types_;
  std::map<std::string, Item> enums_;
};

// The path to `item` from inside the module `from`. It is relative, so the file can lie anywhere.
std::string path_to(const Item& item, const ModulePath& from);

}  // namespace noderef::generate::rust_names
