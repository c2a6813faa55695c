// Writes an ops.Program as a Paddle PIR file. Values, blocks and regions are numbered as Paddle
// numbers them, and keys come in its order, so a file that Paddle wrote comes back byte for byte.
#include <fmt/format.h>

#include <algorithm>
#include <memory_resource>

#include "../../ops/messages.h"
#include "noderef/ir/ops/builtin.h"
#include "write_attributes.h"

namespace noderef::paddle {
namespace {

using namespace ops;

// A parameter keeps this attribute in QA, and any other that is not positional in DA.
constexpr std::string_view kQuantizationAttribute = "struct_name";

template <size_t kSize>
bool is_among(const std::array<const char*, kSize>& names, std::string_view name) {
  return std::ranges::count(names, name) != 0;
}

// Whether the short form "p" can hold all of an op.
bool fits_parameter_form(const Operation& op) {
  if (op.name != ParameterOp::nr_key) return false;
  for (const auto [key, attribute] : op.attributes) {
    if (is_among(kParameterFlags, key) && !attribute.is<BoolAttribute>()) return false;
  }
  for (const auto [key, attribute] : op.result_attributes) {
    if (!is_among(kParameterResultFlags, key) || !attribute.is<BoolAttribute>()) return false;
  }
  return true;
}

template <class T>
T program_fact(const Program& program, const char* key, const T& fallback) {
  const Any* attribute = program.attributes.find(key);
  try {
    return attribute != nullptr ? plain_value(attribute->as<Attribute>()).as<T>() : fallback;
  } catch (const Error& error) {
    throw error.at(fmt::format("the program's attribute '{}'", key));
  }
}

class Writer : AttributeWriter {
 public:
  explicit Writer(const Program& program)
      : trainable_(program_fact(program, kTrainable, false)),
        omitted_lists_(program_fact(program, kOmittedLists, Array<String>())) {
    for (const auto entry : program.attributes) {
      if (is_among(std::array{kVersion, kTrainable, kOmittedLists}, entry.key)) continue;
      throw Error(NR_ERROR_VALUE,
                  "a Paddle file cannot hold the program's attribute " + quote(entry.key));
    }
    ids_.reserve(program.block->ops.size());
    out = fmt::format(
        R"({{"base_code":{{"magic":"pir","trainable":{},"version":{}}},"program":{{"regions":[)",
        trainable_, program_fact<int64_t>(program, kVersion, 1));
    write_region({program.block});
    out += "]}}";
  }

  const std::string& text() const { return out; }

 private:
  void write_region(const Array<Block>& blocks) {
    out += fmt::format(R"({{"#":"region_{}","blocks":)", regions_++);
    write_list(blocks, [&](const Ref<Block>& block) { write_block(*block); });
    out += '}';
  }

  void write_block(const Block& block) {
    const size_t number = blocks_++;
    out += fmt::format(R"({{"#":"block_{}","args":)", number);
    write_list(block.arguments, [&](const Ref<Value>& argument) { write_argument(argument); });
    if (block.keyword_arguments) {
      out += R"(,"kwargs":)";
      write_list(*block.keyword_arguments,
                 [&](const auto& entry) { write_argument(entry.value, &entry.key); });
    }
    out += R"(,"ops":)";
    write_list(block.ops, [&](const Ref<Operation>& op) {
      try {
        fits_parameter_form(*op) ? write_parameter(*op) : write_op(*op);
      } catch (const Error& error) {
        throw error.at(fmt::format("op {} in block {} ({})", &op - block.ops.begin(), number,
                                   op->name.view()));
      }
      if (!op->regions.empty()) {
        out += R"(,"regions":)";
        write_list(op->regions, [&](const Ref<Region>& region) { write_region(region->blocks); });
      }
      out += '}';
    });
    out += '}';
  }

  void write_argument(const Ref<Value>& argument, const String* key = nullptr) {
    write_definition(R"({"#":)", argument, --last_argument_);
    if (key != nullptr) {
      out += R"(,"key":)";
      write_string(*key);
    }
    out += '}';
  }

  void write_result(const Ref<Value>& result) {
    write_definition(R"({"%":)", result, result->type.same_as(absent_) ? 0 : ++last_result_);
    out += '}';
  }

  void write_definition(const char* opening, const Ref<Value>& value, int64_t id) {
    ids_.emplace(value.get(), id);
    out += opening;
    write_integer(id);
    out += R"(,"TT":)";
    write(value->type);
  }

  // This and write_parameter leave the op's object open.
  [[gnu::noinline]] void write_op(const Operation& op) {
    if (op.name == "p") throw Error(NR_ERROR_VALUE, "in a Paddle file, 'p' means a parameter");
    std::string& tag = tags_[op.name];
    if (tag.empty()) tag = tag_of_name(op.name);
    out += R"({"#":)";
    write_string(tag);
    write_attributes("A", op.attributes);
    out += R"(,"I":[)";
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const Value* operand = operand_at(op.operands, i);
      out += i == 0 ? R"({"%":)" : R"(,{"%":)";
      write_integer(operand != nullptr ? ids_.at(operand) : 0);
      out += '}';
    }
    out += R"(],"O":)";
    write_list(op.results, [&](const Ref<Value>& result) { write_result(result); });
    if (trainable_ || !op.result_attributes.empty()) write_attributes("OA", op.result_attributes);
  }

  [[gnu::noinline]] void write_parameter(const Operation& op) {
    const auto flag = [](const Attributes& attributes, std::string_view name, bool fallback) {
      const Any* found = attributes.find(name);
      return (found != nullptr ? found->as<BoolAttribute>()->value : fallback) ? '1' : '0';
    };
    std::vector<Attributes::Entry> distributed;
    std::vector<Attributes::Entry> quantization;
    for (const auto entry : op.attributes) {
      if (entry.key == kParameterName || is_among(kParameterFlags, entry.key)) continue;
      (entry.key == kQuantizationAttribute ? quantization : distributed).push_back(entry);
    }
    const auto write_extras = [&](const char* key, const std::vector<Attributes::Entry>& entries) {
      const bool is_omitted =
          entries.empty() &&
          std::ranges::any_of(omitted_lists_, [&](const String& list) { return list == key; });
      if (!is_omitted) write_attributes(key, entries);
    };

    // The defaults are those that Paddle writes for a missing flag.
    out += R"({"#":"p","A":[)";
    for (const std::string_view name : kParameterFlags) {
      out.append({flag(op.attributes, name, name == "is_parameter"), ','});
    }
    write_string(op.attribute<StrAttribute>(kParameterName)->value);
    out += ']';
    write_extras("DA", distributed);
    out += R"(,"O":)";
    write_result(op.results[0]);
    if (!op.result_attributes.empty()) {
      out += R"(,"OA":)";
      write_list(kParameterResultFlags,
                 [&](const char* name) { out += flag(op.result_attributes, name, true); });
    }
    write_extras("QA", quantization);
  }

  template <class Entries>
  void write_attributes(const char* key, const Entries& entries) {
    out.append(",\"").append(key).append("\":");
    write_list(entries, [&](const Attributes::Entry& entry) {
      out += R"({"AT":)";
      try {
        write(entry.value);
      } catch (const Error& error) {
        throw error.at("attribute " + quote(entry.key));
      }
      out += R"(,"N":)";
      write_string(entry.key);
      out += '}';
    });
  }

  const bool trainable_;
  const Array<String> omitted_lists_;
  const Ref<Type> absent_ = BuiltinType::get("absent");
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const Value*, int64_t> ids_{&memory_};
  std::unordered_map<std::string_view, std::string> tags_;
  int64_t last_result_ = 0;
  int64_t last_argument_ = 0;
  size_t regions_ = 0;
  size_t blocks_ = 0;
};

}  // namespace

String write_program(const Ref<Program>& program) { return Writer(*program).text(); }

}  // namespace noderef::paddle
