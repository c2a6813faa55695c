#include "diagram.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "fields.h"
#include "noderef/compare.h"
#include "noderef/pass.h"
#include "noderef/print.h"
#include "query.h"

namespace noderef::cli {
namespace {

constexpr size_t kLongestValue = 60;
constexpr size_t kMostLines = 16;

const nr_object* object_in(const nr_any& value) {
  return value.kind == NR_OBJECT ? value.as.object : nullptr;
}

bool is_node(const nr_object* object) { return nr_type_index(object) >= NR_INDEX_NODE; }
bool has_variables(const nr_object* object) { return (object->tag & NR_HAS_VARIABLES) != 0; }
bool is_variable(const nr_object* object) {
  return (nr_type_of(object)->flags & NR_TYPE_VARIABLE) != 0;
}

// The ancestor just below Node: expressions are one family, attrs another.
const nr_type* family_of(const nr_object* object) { return nr_type_of(object)->ancestors[2]; }

// Calls `visit(step, value)` on the items of an array or the entries of a map.
template <class Visit>
void for_each_item(const nr_object* object, const Visit& visit) {
  if (nr_type_index(object) == NR_INDEX_ARRAY) {
    const auto* array = reinterpret_cast<const nr_array*>(object);
    for (size_t at = 0; at < array->size; ++at) visit(nr_uint(at), nr_array_item(array, at));
  } else if (nr_type_index(object) == NR_INDEX_MAP) {
    const auto* map = reinterpret_cast<const nr_map*>(object);
    for (const nr_entry& entry : std::span(nr_map_entries(map), map->size)) {
      visit(entry.key, entry.value);
    }
  }
}

// A variable, or a node whose first compared field is a bare identity, as with Relay's Var and Id.
bool is_name(const nr_object* object) {
  if (!is_node(object) || !has_variables(object)) return false;
  if (is_variable(object)) return true;
  const auto is_compared = [](const nr_field* field) {
    return (field->flags & NR_FIELD_IGNORED) == 0;
  };
  const auto fields = fields_of(nr_type_of(object));
  const auto first = std::ranges::find_if(fields, is_compared);
  if (first == fields.end() || ((*first)->flags & (NR_FIELD_BINDS | NR_FIELD_DEFINES)) != 0)
    return false;
  const nr_object* identity = object_in(value_of(object, *first));
  return identity != nullptr && is_variable(identity) &&
         nr_type_of(identity) == family_of(identity) && family_of(identity) != family_of(object) &&
         std::ranges::none_of(fields_of(nr_type_of(identity)), is_compared);
}

bool is_statement(const nr_object* object) {
  return std::ranges::any_of(fields_of(nr_type_of(object)), [](const nr_field* field) {
    return (field->flags & NR_FIELD_DEFINES) != 0;
  });
}

// Of an array or a map, else SIZE_MAX.
size_t size_of(const nr_any& value) {
  const uint32_t index = value.kind == NR_OBJECT ? nr_type_index(value.as.object) : 0;
  if (index == NR_INDEX_ARRAY) return reinterpret_cast<const nr_array*>(value.as.object)->size;
  if (index == NR_INDEX_MAP) return reinterpret_cast<const nr_map*>(value.as.object)->size;
  return SIZE_MAX;
}

std::string short_text(const nr_any& value) {
  return print(value, NR_PRINT_ONE_LINE, kLongestValue);
}

// A list that is too long for a line shows its first item and its length.
std::string line_text(const nr_any& value) {
  std::string text = short_text(value);
  if (text.size() <= kLongestValue || !Traits<Array<Any>>::holds(value) || size_of(value) < 2)
    return text;
  const Array<Any>& items = Traits<Array<Any>>::read(value);
  return fmt::format("[{}, +{}]", short_text(items[0].raw()), items.size() - 1);
}

bool is_shown(const nr_object* node, const nr_field* field) {
  const nr_any value = value_of(node, field);
  return value.kind != NR_NONE && size_of(value) != 0 && is_telling(node, field);
}

bool lacks_form(const nr_object* node, std::string_view text) {
  return text.starts_with(fmt::format("{}(", nr_type_of(node)->key));
}

// A string without its quotes, unless it is empty or long.
std::string word_of(const nr_any& value) {
  const size_t size = value.kind == NR_STRING ? nr_string_size(&value.as.string) : 0;
  return size != 0 && size <= kLongestValue ? bare_text(value) : short_text(value);
}

// How a name prints. If it has no print form, or only a number, its first field says more.
std::string name_text(const nr_object* name) {
  std::string text = short_text(nr_any_object(name));
  if (text != "%0" && !lacks_form(name, text)) return text;
  const auto fields = fields_of(nr_type_of(name));
  const auto first_text = std::ranges::find_if(
      fields, [&](const nr_field* field) { return field->spec->kind == NR_KIND_STRING; });
  if (fields.empty()) return text;
  return word_of(value_of(name, first_text != fields.end() ? *first_text : fields.front()));
}

class Builder {
 public:
  Builder(const Any& root, size_t limit) : limit_(limit) {
    walk(root, [&](const Ref<Node>& node) { note_names_in(node.raw()); }, NR_WALK_SKIP_IGNORED);
  }

  Diagram build(const nr_any& root) {
    if (root.kind != NR_OBJECT) return {{{short_text(root), "", {}}}, {}};
    box_of(root.as.object);
    for (current_ = 0; current_ < objects_.size(); ++current_) {
      const size_t before = diagram_.arrows.size();
      if (objects_[current_] != nullptr) fill_box(objects_[current_]);
      if (diagram_.arrows.size() == before + 1 && diagram_.arrows.back().label.ends_with("[0]")) {
        diagram_.arrows.back().label.clear();  // A chain of first arguments needs no labels.
      }
    }
    return std::move(diagram_);
  }

 private:
  struct Name {
    size_t uses = 0;
    const nr_object* statement = nullptr;  // The node that defines it, if one does.
  };

  void note_names_in(const nr_object* node) {
    for (const nr_field* field : fields_of(nr_type_of(node))) {
      if ((field->flags & NR_FIELD_IGNORED) != 0) continue;
      const nr_any value = value_of(node, field);
      const nr_object* child = object_in(value);
      if (child == nullptr) continue;
      if (size_of(value) != SIZE_MAX && size_of(value) > kMostLines && ++list_users_[child] > 1)
        continue;
      if (!has_variables(child)) continue;
      const auto note = [&](const nr_any&, const nr_any& item) {
        if (item.kind != NR_OBJECT || !is_name(item.as.object)) return;
        Name& name = names_[item.as.object];
        if ((field->flags & NR_FIELD_DEFINES) != 0) {
          name.statement = node;
        } else if ((field->flags & NR_FIELD_BINDS) == 0 || is_node(child)) {
          ++name.uses;
        }
      };
      note(value, value);
      for_each_item(child, note);
    }
  }

  // A long list with several users gets a box, or the drawing would repeat it for each.
  bool is_shared_list(const nr_object* list) const {
    const auto users = list_users_.find(list);
    return users != list_users_.end() && users->second > 1;
  }

  // Past the limit, SIZE_MAX.
  size_t box_of(const nr_object* object) {
    if (const auto known = numbers_.find(object); known != numbers_.end()) return known->second;
    if (numbers_.size() == limit_) return SIZE_MAX;
    return numbers_[object] = add_box(object);
  }

  size_t add_box(const nr_object* object) {
    objects_.push_back(object);
    diagram_.boxes.emplace_back();
    return objects_.size() - 1;
  }

  Box& box() { return diagram_.boxes[current_]; }

  void add_line(const std::string& label, const std::string& text) {
    if (box().lines.size() < kMostLines) {
      box().lines.push_back(label + ": " + text);
    } else {
      box().lines.back() = "...";
    }
  }

  void add_arrow(const std::string& label, const nr_object* from) {
    size_t number = box_of(from);
    if (number == SIZE_MAX) {
      diagram_.is_cut = true;
      if (std::exchange(has_stub_, true)) return;
      number = add_box(nullptr);
    }
    diagram_.arrows.push_back({number, current_, label});
  }

  // The variables that one user names need no box, nor do short constants of another family.
  bool folds(const nr_any& value, const nr_object* user) const {
    const nr_object* object = object_in(value);
    if (object == nullptr || nr_type_index(object) < NR_INDEX_ARRAY) return true;
    if (const auto name = names_.find(object); name != names_.end()) {
      return name->second.statement == nullptr &&
             (name->second.uses <= 1 || family_of(object) != family_of(user));
    }
    if (!is_node(object)) return container_folds(object, user);
    if ((object->tag & NR_IS_UNIQUED) != 0) return true;
    return (object->tag & NR_HAS_BINDERS) == 0 && is_node(user) &&
           family_of(object) != family_of(user) &&
           (!has_variables(object) ||
            (!is_statement(user) && short_text(value).size() < kLongestValue));
  }

  // Nested containers are judged by their flags, so that this does not recurse on them.
  bool container_folds(const nr_object* container, const nr_object* user) const {
    bool all = true;
    for_each_item(container, [&](const nr_any&, const nr_any& item) {
      const nr_object* object = object_in(item);
      if (!all || object == nullptr) return;
      all = is_node(object) ? !is_name(object) && folds(item, user) : !has_variables(object);
    });
    return all;
  }

  // An attrs node, which has no print form of its own, is spread over a line for each field.
  void fold(const std::string& label, const nr_any& value) {
    const nr_object* object = object_in(value);
    const std::string text = line_text(value);
    if (object != nullptr && is_name(object)) return add_line(label, name_text(object));
    if (object == nullptr || !is_node(object) || !lacks_form(object, text))
      return add_line(label, text);
    for (const nr_field* field : fields_of(nr_type_of(object))) {
      if (is_shown(object, field)) add_line(field->name, line_text(value_of(object, field)));
    }
  }

  void add_value(const std::string& label, const nr_any& value, const nr_object* user) {
    if (folds(value, user)) return fold(label, value);
    const auto name = names_.find(value.as.object);
    const bool is_defined = name != names_.end() && name->second.statement != nullptr;
    add_arrow(label, is_defined ? name->second.statement : value.as.object);
  }

  // Statements are linked by the values that they pass, so only the last points to its list.
  void add_items(const std::string& label, const nr_object* container, const nr_object* user) {
    const nr_object* last_statement = nullptr;
    size_t statements = 0;
    for_each_item(container, [&](const nr_any& step, const nr_any& item) {
      if (item.kind == NR_OBJECT && is_statement(item.as.object)) {
        last_statement = item.as.object;
        ++statements;
        diagram_.is_cut |= box_of(last_statement) == SIZE_MAX;
      } else if (!has_stub_ || box().lines.size() < kMostLines) {
        add_value(
            step.kind == NR_STRING ? word_of(step) : fmt::format("{}[{}]", label, short_text(step)),
            item, user);
      }
    });
    if (statements != 0) add_arrow(fmt::format("last of {} {}", statements, label), last_statement);
  }

  void add_field(const nr_object* node, const nr_field* field) {
    const nr_any value = value_of(node, field);
    const std::string_view name = field->name;
    const bool is_list = size_of(value) != SIZE_MAX;
    if (is_list && (field->flags & NR_FIELD_BINDS) != 0) {
      add_line(field->name, line_text(value));
    } else if ((field->flags & NR_FIELD_DEFINES) != 0) {
      if (!is_list) return fold(field->name, value);
      for_each_item(value.as.object, [&](const nr_any&, const nr_any& item) {
        if (box().lines.size() < kMostLines) fold(field->name, item);
      });
    } else if (is_list && is_shared_list(value.as.object)) {
      add_arrow(field->name, value.as.object);
    } else if ((name == "op" || name == "name") && box().subtitle.empty() && folds(value, node)) {
      box().subtitle = std::exchange(box().title, word_of(value));
    } else if (is_list && (nr_type_index(value.as.object) == NR_INDEX_MAP || !folds(value, node))) {
      add_items(field->name, value.as.object, node);
    } else {
      add_value(field->name, value, node);
    }
  }

  void fill_box(const nr_object* object) {
    has_stub_ = false;
    box().title = nr_type_of(object)->key;
    if (is_name(object)) {
      box().subtitle = std::exchange(box().title, name_text(object));
      box().is_variable = true;
    } else if (is_node(object)) {
      for (const nr_field* field : fields_of(nr_type_of(object))) {
        if (is_shown(object, field)) add_field(object, field);
      }
    } else if (nr_type_index(object) < NR_INDEX_ARRAY) {
      box().title = short_text(nr_any_object(object));
    } else {
      add_items("", object, object);
    }
  }

  size_t limit_;
  std::unordered_map<const nr_object*, Name> names_;
  std::unordered_map<const nr_object*, size_t> list_users_;
  std::unordered_map<const nr_object*, size_t> numbers_;
  std::vector<const nr_object*> objects_;  // By box. Null for a stub.
  Diagram diagram_;
  size_t current_ = 0;
  bool has_stub_ = false;
};

}  // namespace

Diagram make_diagram(const Any& root, size_t limit) {
  return Builder(root, limit).build(root.raw());
}

}  // namespace noderef::cli
