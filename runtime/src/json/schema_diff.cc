// Sorts the changes between two schemas by whom they break: old files, or compiled clients.
#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "json/evolution.h"
#include "json/schema_entry.h"
#include "json/tree.h"
#include "noderef/node.h"
#include "noderef/schema_change.h"

namespace noderef::impl {
namespace {

enum Breaks : uint32_t { kNothing = 0, kFiles = 1, kClients = 2 };

// Holds every 64-bit integer and every double exactly.
long double bound_of(const Json& bound, long double missing) {
  const Any number = from_tree(bound);
  switch (number.kind()) {
    case NR_INT: return static_cast<long double>(number.raw().as.integer);
    case NR_UINT: return static_cast<long double>(number.raw().as.bits);
    case NR_FLOAT: return number.raw().as.real;
    default: return missing;
  }
}

bool allows_less(const FieldEntry& old, const FieldEntry& now) {
  const std::set<nlohmann::json> kept(now.choices.begin(), now.choices.end());
  const auto is_kept = [&](const Json& choice) { return kept.contains(nlohmann::json(choice)); };
  return bound_of(now.min, -HUGE_VALL) > bound_of(old.min, -HUGE_VALL) ||
         bound_of(now.max, HUGE_VALL) < bound_of(old.max, HUGE_VALL) ||
         now.min_size > old.min_size ||
         (now.max_size != 0 && (old.max_size == 0 || now.max_size < old.max_size)) ||
         (!now.choices.is_null() &&
          (old.choices.is_null() || !std::all_of(old.choices.begin(), old.choices.end(), is_kept)));
}

class SchemaDiff {
 public:
  SchemaDiff(Schema old_schema, Schema new_schema)
      : old_(std::move(old_schema)), new_(std::move(new_schema)) {
    for (const TypeEntry& type : new_.types) {
      if (!type.was.empty()) renamed_.emplace(type.was, &type);
    }
  }

  Array<SchemaChange> run() {
    for (const TypeEntry& old : old_.types) {
      if (const TypeEntry* now = successor(old.key)) {
        compare_types(old, *now);
      } else {
        const bool had_nodes = (old.flags & NR_TYPE_ABSTRACT) == 0;
        add(old.key, "", "removed", had_nodes ? kFiles | kClients : kClients);
      }
    }
    for (const TypeEntry& now : new_.types) {
      if (old_.find(now.key) == nullptr &&
          (old_.find(now.was) == nullptr || successor(now.was) != &now)) {
        add(now.key, "", "added", kNothing);
      }
    }
    drop_inherited_changes();
    return std::move(changes_);
  }

 private:
  // A change to an inherited field is told once, for the type that declares it.
  void drop_inherited_changes() {
    const auto line = [](std::string_view key, const Ref<SchemaChange>& change) {
      return fmt::format("{} {} {}", key, change->field.view(), change->change.view());
    };
    std::unordered_set<std::string> told;
    for (const Ref<SchemaChange>& change : changes_) told.insert(line(change->type, change));
    std::erase_if(changes_, [&](const Ref<SchemaChange>& change) {
      return !change->field.empty() &&
             told.contains(line(new_.find(change->type.str())->parent, change));
    });
  }

  void add(const std::string& type, std::string_view field, const std::string& change,
           uint32_t breaks) {
    changes_.push_back(make<SchemaChange>({.type = type,
                                           .field = field,
                                           .change = change,
                                           .breaks_files = (breaks & kFiles) != 0,
                                           .breaks_clients = (breaks & kClients) != 0}));
  }

  // Files from before the old schema depend on its `was` and `retired`.
  void add_forgotten(const std::string& type, std::string_view field, const std::string& what) {
    if (new_.from_graph_file) return;
    add(type, field, fmt::format("no longer lists {}, which earlier files have", what), kFiles);
  }

  const TypeEntry* successor(const std::string& old_key) const {
    if (const TypeEntry* same = new_.find(old_key)) return same;
    const auto found = renamed_.find(old_key);
    return found != renamed_.end() ? found->second : nullptr;
  }

  bool key_widens(const std::string& old_key, const std::string& new_key) const {
    const TypeEntry* now = successor(old_key);
    if (now == nullptr) return new_key == "Node" && old_.find(old_key) != nullptr;
    const std::vector<const TypeEntry*> lineage = new_.lineage(*now);
    return new_key == "Node" || lineage[0]->parent == new_key ||
           std::any_of(lineage.begin(), lineage.end(),
                       [&](const TypeEntry* entry) { return entry->key == new_key; });
  }

  static uint32_t all_flags(const Schema& schema, const TypeEntry& type) {
    uint32_t flags = type.flags;
    for (const TypeEntry* entry : schema.lineage(type)) flags |= entry->flags & ~NR_TYPE_ABSTRACT;
    return flags;
  }

  void compare_types(const TypeEntry& old, const TypeEntry& now) {
    if (old.key != now.key) add(now.key, "", "renamed from " + old.key, kClients);
    if (old.parent != now.parent) {
      // Its nodes may stand in fields that ask for the old parent.
      const TypeEntry* parent = successor(old.parent);
      const bool still_fits = key_widens(old.key, parent != nullptr ? parent->key : old.parent) ||
                              (parent == nullptr && old_.find(old.parent) != nullptr);
      add(now.key, "", fmt::format("its parent was {} and is now {}", old.parent, now.parent),
          still_fits ? kClients : kFiles | kClients);
    }
    if (all_flags(old_, old) != all_flags(new_, now)) {
      const bool became_abstract = (now.flags & ~old.flags & NR_TYPE_ABSTRACT) != 0;
      add(now.key, "",
          became_abstract ? "is now abstract" : "changed in abstract, variable, uniqued or scope",
          became_abstract ? kFiles | kClients : kClients);
    }
    if (!old.was.empty() && old.was != now.was && new_.find(old.was) == nullptr)
      add_forgotten(now.key, "", "its former key " + old.was);
    compare_fields(old, now);
  }

  void compare_fields(const TypeEntry& old, const TypeEntry& now) {
    const std::vector<const FieldEntry*> old_fields = old_.all_fields(old);
    const std::vector<const FieldEntry*> new_fields = new_.all_fields(now);
    NameSet retired;
    for (const TypeEntry* entry : new_.lineage(now))
      retired.insert(entry->retired.begin(), entry->retired.end());
    const FieldMatch match = match_fields(
        shapes_of(old_fields), shapes_of(new_fields), retired,
        [&](const std::string& from, const std::string& to) { return key_widens(from, to); });
    NameSet troubled;
    for (const FieldProblem& problem : match.problems) {
      add(now.key, problem.field, problem.text, kFiles | kClients);
      troubled.insert(problem.field);
    }
    const auto has_problem = [&](const FieldEntry& field) { return troubled.contains(field.name); };
    for (const std::string& name : old.retired) {
      if (!retired.contains(name)) add_forgotten(now.key, name, "this retired field");
    }

    std::vector<uint32_t> kept;
    for (size_t i = 0; i < old_fields.size(); ++i) {
      const uint32_t destination = match.destinations[i];
      if (destination != kDropped) kept.push_back(destination);
      if (has_problem(*old_fields[i])) continue;
      if (destination == kDropped) {
        add(now.key, old_fields[i]->name, "retired", kClients);
      } else {
        compare_field(now.key, *old_fields[i], *new_fields[destination]);
      }
    }
    if (!std::is_sorted(kept.begin(), kept.end()))
      add(now.key, "", "its fields are in another order", kClients);
    std::ranges::sort(kept);
    for (uint32_t i = 0; i < new_fields.size(); ++i) {
      if (std::ranges::binary_search(kept, i) || has_problem(*new_fields[i])) continue;
      add(now.key, new_fields[i]->name, "added, with a default", kClients);
    }
  }

  void compare_field(const std::string& key, const FieldEntry& old, const FieldEntry& now) {
    if (old.name != now.name) add(key, now.name, "renamed from " + old.name, kClients);
    if (!old.was.empty() && old.was != now.was && old.was != now.name)
      add_forgotten(key, now.name, "its former name " + old.was);
    if (old.spec != now.spec) {
      add(key, now.name,
          fmt::format("was {} and is now {}, which loses nothing", old.spec->text, now.spec->text),
          kClients);
    }
    if (((old.flags ^ now.flags) & ~NR_FIELD_HAS_DEFAULT) != 0)
      add(key, now.name, "changed in ignored, binds or defines", kClients);
    // A graph file's table says nothing of defaults and limits.
    if (old_.from_graph_file || new_.from_graph_file) return;
    if ((old.flags & ~now.flags & NR_FIELD_HAS_DEFAULT) != 0) {
      add(key, now.name, "no longer has a default", kClients);
    } else if ((now.flags & ~old.flags & NR_FIELD_HAS_DEFAULT) != 0 ||
               nlohmann::json(old.default_value) != nlohmann::json(now.default_value)) {
      add(key, now.name, "has a new default", kNothing);
    }
    if (allows_less(old, now)) {
      add(key, now.name, "allows fewer values, so loading may refuse saved ones", kFiles);
    } else if (allows_less(now, old)) {
      add(key, now.name, "allows more values", kNothing);
    }
  }

  Schema old_;
  Schema new_;
  std::unordered_map<std::string, const TypeEntry*> renamed_;
  std::vector<Ref<SchemaChange>> changes_;
};

Schema parse_side(const char* text, size_t size, const char* side) {
  try {
    return Schema::parse({need(text, size, "text"), size});
  } catch (const Error& error) {
    throw error.at(side);
  }
}

}  // namespace
}  // namespace noderef::impl

nr_error* nr_schema_diff(const char* old_text, size_t old_size, const char* new_text,
                         size_t new_size, nr_array** out) {
  using namespace noderef::impl;
  return noderef::guard([&] {
    need(out, "result pointer");
    Schema old_schema = parse_side(old_text, old_size, "the old schema");
    *out = release_as<nr_array>(
        SchemaDiff(std::move(old_schema), parse_side(new_text, new_size, "the new schema")).run());
  });
}
