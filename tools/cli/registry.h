// Adding to the registry, and choosing from it.
#pragma once

#include "command.h"
#include "generate.h"

namespace noderef::cli {

inline constexpr const char* kPatternHelp =
    "A PATTERN is part of a name, in any case if it has no capitals, or a glob for a whole name.";

inline constexpr const char* kSelectionHelp =
    "A PATTERN is part of a name, in any case if it has no capitals, or a glob for a whole name. "
    "With none, the command takes what --plugin and --schema added, or else everything.";

// What to give the dynamic loader, which does not look for a bare name in the working directory.
std::string library_path(const std::string& path);

// Loads each --plugin, then each --schema.
void load_extensions(const Invocation& invocation);

// Sorted, and without the runtime's built-in types.
std::vector<std::string> registered_keys();
std::vector<std::string> registered_functions();
std::vector<std::string> format_names();

// Names that match any of the patterns, and that come from --from if it is given.
class Selection {
 public:
  enum class Default { kEverything, kWhatExtensionsAdded };

  Selection(const Invocation& invocation, std::span<const std::string> patterns,
            Default without_patterns = Default::kEverything);

  generate::Types types() const;  // Sorted by key.
  std::vector<generate::NamedFunction> functions() const;

  bool accepts_name(const std::string& name) const;
  bool accepts_origin(std::string_view origin) const;

  // Says on standard error that no `noun` matches, and suggests one of `names`.
  Status report_no_match(const char* noun, const std::vector<std::string>& names) const;

 private:
  std::span<const std::string> patterns_;
  std::span<const std::string> origins_;
  bool only_added_;
};

// The key, or the only one that ends in it: "Conv2DAttrs" finds "relay.attrs.Conv2DAttrs". Throws
// if it is ambiguous, and returns "" if there is none.
std::string resolve_name(const std::string& name, const std::vector<std::string>& names);

// The same for registered types. Throws, with a suggestion, if there is none.
const nr_type* resolve_type(const std::string& key);

// A plugin's origin is "NAME (FILE)". This is the name.
std::string short_origin(std::string_view origin);

// Doc text up to the end of its first sentence.
std::string first_sentence(std::string_view doc);

}  // namespace noderef::cli
