// A reference manual in GitHub's Markdown.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "generate.h"
#include "reference.h"

namespace noderef::generate {
namespace {

std::string one_line(std::string_view text) { return join(wrap(text, SIZE_MAX), " "); }

// Text that shows as it was written, in a paragraph or a table cell.
std::string prose(std::string_view text) {
  const std::string line = one_line(text);
  // Only at the start of a line do these begin a list or a heading.
  const size_t marker = line.find_first_not_of("0123456789");
  std::string escaped;
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view special = at == marker ? "\\`*_[]<&|~$#>+-=.)" : "\\`*_[]<&|~$#";
    if (special.find(line[at]) != std::string_view::npos) escaped += '\\';
    escaped += line[at];
  }
  return escaped;
}

// A code span cannot escape anything, so text with awkward characters is set as HTML.
std::string code(std::string_view text) {
  const std::string line = one_line(text);
  if (line.empty()) return "";
  if (line.find_first_of("`|") == std::string::npos) return "`" + line + "`";
  return "<code>" + prose(line) + "</code>";
}

class Manual {
 public:
  explicit Manual(const Request& request) : request_(request) {
    // GitHub's anchors: the heading in lower case without its dots, numbered if it repeats.
    std::map<std::string, int> uses = {{"types", 1}, {"functions", 1}};
    for (const nr_type* type : request.types) {
      std::string anchor;
      for (const char c : std::string_view(type->key)) {
        if (c != '.') anchor += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
      }
      const int earlier = uses[anchor]++;
      anchors_[type] = earlier == 0 ? anchor : fmt::format("{}-{}", anchor, earlier);
      subtypes_[type->parent].push_back(type);
    }
  }

  std::string write() {
    const std::string& name = request_.package;
    page_ = "<!-- Made by `noderef generate markdown`. Do not edit. -->\n";
    paragraph(name.empty() ? "# Reference" : "# " + prose(name) + " reference");
    if (!request_.types.empty()) {
      paragraph(
          "A field with no default is required, and a type that ends in `?` also takes none. "
          "Equality and\nhashing skip *ignored* fields. A field that *binds* or *defines* "
          "introduces the variables in it.");
      paragraph("## Types");
      for (const nr_type* type : request_.types) write_type(type);
    }
    if (!request_.functions.empty()) {
      paragraph("## Functions");
      page_ += "\n| Function | Description |\n|---|---|\n";
      for (const NamedFunction& named : request_.functions) {
        page_ += fmt::format("| {} | {} |\n", code(signature_of(named.name, named.function)),
                             prose(named.function->doc));
      }
    }
    return page_;
  }

 private:
  void paragraph(const std::string& text) {
    if (!text.empty()) page_ += "\n" + text + "\n";
  }

  std::string link(const nr_type* type, std::string_view text) const {
    const auto anchor = anchors_.find(type);
    if (anchor == anchors_.end()) return code(text);
    return fmt::format("[{}](#{})", code(text), anchor->second);
  }

  std::string link(const nr_spec* spec) const {
    const nr_spec* innermost = spec;
    while (innermost->item != nullptr) innermost = innermost->item;
    return link(type_named_by(innermost), short_spec(spec));
  }

  void write_type(const nr_type* type) {
    paragraph("### " + code(type->key));
    paragraph(prose(type->doc));

    std::vector<std::string> facts = {"Extends " + link(type->parent, type->parent->key) + "."};
    if (const auto traits = traits_of(type); !traits.empty()) {
      facts.push_back("Traits: " + join(traits) + ".");
    }
    const auto add_list = [&](const char* title, const auto& items, const auto& text_of) {
      std::vector<std::string> texts;
      texts.reserve(items.size());
      for (const auto& item : items) texts.push_back(text_of(item));
      if (!texts.empty()) facts.push_back(fmt::format("{} {}.", title, join(texts)));
    };
    add_list("Inherits", std::span(type->fields, type->parent->field_count),
             [](const nr_field* field) { return code(field->name); });
    add_list("Subtypes:", subtypes_[type],
             [&](const nr_type* subtype) { return link(subtype, subtype->key); });
    if (type->was != nullptr) facts.push_back("Was " + code(type->was) + ".");
    add_list("Retired fields:", std::span(type->retired, type->retired_count), code);
    paragraph(join(facts, " "));

    if (own_fields(type).empty()) return;
    page_ += "\n| Field | Type | Default | Rules | Description |\n|---|---|---|---|---|\n";
    for (const nr_field* field : own_fields(type)) {
      page_ += fmt::format("| {} | {} | {} | {} | {} |\n", code(field->name), link(field->spec),
                           code(default_of(field)), prose(join(rules_of(field), "; ")),
                           prose(field->doc));
    }
  }

  const Request& request_;
  std::map<const nr_type*, std::string> anchors_;
  std::map<const nr_type*, Types> subtypes_;
  std::string page_;
};

}  // namespace

std::string markdown(const Request& request) { return Manual(request).write(); }

}  // namespace noderef::generate
