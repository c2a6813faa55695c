// Reads a Paddle PIR file into an ops.Program.
#include <set>
#include <unordered_map>

#include "../../ops/scopes.h"
#include "noderef/ir/ops/builtin.h"
#include "read_attributes.h"

namespace noderef::paddle {
namespace {

using namespace ops;
using Entries = std::vector<Attributes::Entry>;

// Each region takes six levels of JSON, and each nested attribute or type two.
constexpr size_t kMaxJsonDepth = 6 * (kMaxRegionDepth + 2) + 2 * (kMaxAttributeDepth + 4);

Attributes to_attributes(const Entries& entries) {
  Attributes attributes(entries);
  if (attributes.size() == entries.size()) return attributes;
  std::set<std::string_view> seen;
  const auto twice = std::ranges::find_if(
      entries, [&](const Attributes::Entry& entry) { return !seen.insert(entry.key).second; });
  malformed("the attribute " + quote(twice->key) + " is given twice");
}

class Reader {
 public:
  Ref<Program> read(Json root) {
    try {
      return read_file(root);
    } catch (const Error& error) {
      if (place_.op.empty()) throw;
      throw error.at(
          fmt::format("op {} in block {} ({})", place_.index, place_.block, quote(place_.op)));
    }
  }

 private:
  Ref<Program> read_file(Json root) {
    const auto [base_code, program] = members(root, "the file", "base_code", "program");
    const auto [magic, trainable, version] =
        members(*base_code, "\"base_code\"", "magic", "trainable", "version");
    if (text(*magic, "\"magic\"") != "pir") unexpected(*magic, "'pir'", "\"magic\"");
    Entries facts{
        {kVersion, Int64Attribute::get(integer(*version, "\"version\""))},
        {kTrainable, BoolAttribute::get(expect<bool>(*trainable, "a bool", "\"trainable\""))}};

    const auto [regions] = members(*program, "\"program\"", "regions");
    const Ref<Region> top = read_region(fixed_list<1>(*regions, "the program's regions")[0], 0);
    if (top->blocks.size() != 1) {
      malformed(fmt::format("the program must have 1 block, not {}", top->blocks.size()));
    }
    if (!omitted_lists_.empty()) {
      const std::vector<String> omitted(omitted_lists_.begin(), omitted_lists_.end());
      facts.push_back({kOmittedLists, Attribute::coerce(Array<String>(omitted))});
    }
    return make<Program>({.block = top->blocks[0], .attributes = facts});
  }

  Ref<Region> read_region(Json json, size_t depth) {
    check_region_depth(depth);
    const auto [id, blocks] = members(json, "a region", "#", "blocks");
    std::vector<Ref<Block>> result;
    for (const Json block : list(*blocks, "\"blocks\"")) result.push_back(read_block(block, depth));
    return make<Region>({.blocks = std::move(result)});
  }

  Ref<Block> read_block(Json json, size_t depth) {
    const auto [id, args, kwargs, ops] = members(json, "a block", "#", "args", "kwargs", "ops");
    const size_t outer_values = in_scope_.size();
    const size_t number = blocks_++;
    Block block{.arguments = read_arguments(*args),
                .keyword_arguments = kwargs ? read_keyword_arguments(*kwargs) : nullptr};
    const Place outer = place_;
    std::vector<Ref<Operation>> result;
    for (const Json op : list(*ops, "\"ops\"")) {
      place_ = {number, result.size(), "?"};
      result.push_back(read_op(op, depth));
    }
    place_ = outer;
    block.ops = std::move(result);
    for (; in_scope_.size() > outer_values; in_scope_.pop_back()) *in_scope_.back() = nullptr;
    return make<Block>(std::move(block));
  }

  Array<Value> read_arguments(Json json) {
    std::vector<Ref<Value>> values;
    for (const Json argument : list(json, "\"args\"")) {
      const auto [id, type] = members(argument, "a block argument", "#", "TT");
      values.push_back(define(*id, *type));
    }
    return values;
  }

  KeywordArguments read_keyword_arguments(Json json) {
    std::vector<Map<String, Value>::Entry> entries;
    for (const Json argument : list(json, "\"kwargs\"")) {
      const auto [id, type, key] = members(argument, "a keyword argument", "#", "TT", "key");
      entries.push_back({text(*key, "\"key\""), define(*id, *type)});
    }
    const Map<String, Value> arguments(entries);
    if (arguments.size() != entries.size()) malformed("two keyword arguments have the same key");
    return arguments;
  }

  Ref<Operation> read_op(Json json, size_t depth) {
    std::string_view tag;
    if (json["#"].get(tag) != simdjson::SUCCESS || tag.empty()) {
      malformed("an op must be an object with its name under \"#\"");
    }
    place_.op = tag;
    if (tag == "p") return read_parameter(json);
    const auto [id, attributes, operands, results, result_attributes, regions] =
        members(json, "the op", "#", "A", "I", "O", "OA", "regions");
    return make<Operation>(
        {.name = op_name(tag),
         .operands = read_operands(*operands),
         .attributes = read_attributes(*attributes),
         .regions = regions ? read_regions(*regions, depth + 1) : Array<Region>(),
         .results = read_results(*results),
         .result_attributes =
             result_attributes ? read_attributes(*result_attributes) : Attributes()});
  }

  [[gnu::noinline]] Ref<Operation> read_parameter(Json json) {
    const auto [id, positional, distributed, result, result_flags, quantization] =
        members(json, "the op", "#", "A", "DA", "O", "OA", "QA");
    const auto add_flags = [&](Entries& entries, const auto& names, const auto& items) {
      for (size_t i = 0; i < names.size(); ++i) {
        const int64_t flag = integer(items[i], names[i]);
        if (flag != 0 && flag != 1) unexpected(items[i], "0 or 1", names[i]);
        entries.push_back({interned(names[i]), BoolAttribute::get(flag == 1)});
      }
    };
    const auto items = fixed_list<4>(*positional, "a parameter's \"A\"");
    Entries attributes{
        {interned(kParameterName), StrAttribute::get(text(items[3], kParameterName))}};
    add_flags(attributes, kParameterFlags, items);
    for (const Member& extra : {distributed, quantization}) {
      if (extra) {
        append_attributes(*extra, attributes);
      } else {
        omitted_lists_.insert(extra.key);
      }
    }
    Entries result_attributes;
    if (result_flags) {
      add_flags(result_attributes, kParameterResultFlags,
                fixed_list<3>(*result_flags, "a parameter's \"OA\""));
    }
    return make<Operation>({.name = interned(ParameterOp::nr_key),
                            .attributes = to_attributes(attributes),
                            .results = {read_result(*result)},
                            .result_attributes = result_attributes});
  }

  Array<Region> read_regions(Json json, size_t depth) {
    std::vector<Ref<Region>> regions;
    for (const Json region : list(json, "\"regions\""))
      regions.push_back(read_region(region, depth));
    return regions;
  }

  [[gnu::noinline]] Operands read_operands(Json json) {
    std::vector<Optional<Value>> operands;
    for (const Json operand : list(json, "\"I\"")) {
      const int64_t id = integer(*members(operand, "an operand", "%")[0], "a value's id");
      const auto found = values_.find(id);
      if (id != 0 && (found == values_.end() || !found->second)) {
        malformed(fmt::format("operand {} is the value {}, which is {}", operands.size(), id,
                              found == values_.end() ? "not defined before it"
                                                     : "defined in a block that has ended"));
      }
      operands.emplace_back(id != 0 ? found->second : nullptr);
    }
    return operands;
  }

  [[gnu::noinline]] Array<Value> read_results(Json json) {
    std::vector<Ref<Value>> results;
    for (const Json result : list(json, "\"O\"")) results.push_back(read_result(result));
    return results;
  }

  Ref<Value> read_result(Json json) {
    const auto [id, type] = members(json, "a result", "%", "TT");
    if (integer(*id, "a value's id") != 0) return define(*id, *type);
    if (!read_type(*type).same_as(BuiltinType::get("null"))) {
      malformed("the null value, 0, must have the null type");
    }
    return make<Value>({.type = BuiltinType::get("absent")});
  }

  Ref<Value> define(Json id, Json type) {
    const int64_t number = integer(id, "a value's id");
    if (number == 0) malformed("a block argument cannot be the null value, 0");
    const auto [entry, is_new] = values_.emplace(number, make<Value>({.type = read_type(type)}));
    if (!is_new) malformed(fmt::format("the value {} is defined twice", number));
    in_scope_.push_back(&entry->second);
    return entry->second;
  }

  [[gnu::noinline]] Attributes read_attributes(Json json) {
    Entries entries;
    append_attributes(json, entries);
    return to_attributes(entries);
  }

  void append_attributes(Json json, Entries& entries) {
    for (const Json entry : list(json, "the attributes")) {
      const auto [value, key] = members(entry, "an attribute", "AT", "N");
      const std::string_view name = text(*key, "an attribute's name");
      try {
        entries.push_back({interned(name), read_attribute(*value)});
      } catch (const Error& error) {
        throw error.at("attribute " + quote(name));
      }
    }
  }

  // Ops share one string for each name.
  const String& interned(std::string_view name) {
    return strings_.try_emplace(name, name).first->second;
  }

  const String& op_name(std::string_view tag) {
    String& name = op_names_[tag];
    if (name.empty()) name = name_of_tag(tag);
    return name;
  }

  struct Place {
    size_t block = 0;
    size_t index = 0;
    std::string_view op;
  } place_;

  size_t blocks_ = 0;
  std::unordered_map<int64_t, Ref<Value>> values_;  // Null once the value's block has ended.
  std::vector<Ref<Value>*> in_scope_;
  std::unordered_map<std::string_view, String> strings_;
  std::unordered_map<std::string_view, String> op_names_;
  std::set<std::string_view> omitted_lists_;
};

}  // namespace

Any read_program(std::string_view text) {
  simdjson::dom::parser parser;
  Json root;
  simdjson::error_code error = parser.allocate(text.size(), kMaxJsonDepth);
  if (error == simdjson::SUCCESS) error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::DEPTH_ERROR) {
    malformed(
        fmt::format("the file nests too deeply: the limits are {} levels of regions and {} of "
                    "attributes and types",
                    kMaxRegionDepth, kMaxAttributeDepth));
  }
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::CAPACITY) malformed("a Paddle file must be smaller than 4 GiB");
  if (error != simdjson::SUCCESS) {
    check(nr_json_check(text.data(), text.size()));
    malformed(simdjson::error_message(error));
  }
  return Reader().read(root);
}

}  // namespace noderef::paddle
