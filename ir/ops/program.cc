// The verifiers of operations and programs.
#include <fmt/format.h>

#include <memory_resource>
#include <unordered_map>

#include "definition.h"
#include "noderef/pass.h"
#include "scopes.h"

namespace noderef::ops {
namespace {

class DefinitionCheck {
 public:
  explicit DefinitionCheck(const std::function<bool(const Value*)>& is_outer)
      : is_outer_(is_outer) {}

  void check_block(const Block& block) {
    check_region_depth(trail_.size());
    for_each_argument(block, [&](const Ref<Value>& argument) { define(argument, "an argument"); });
    trail_.emplace_back();
    for (const Ref<Operation>& op : block.ops) {
      trail_.back().op = op.get();
      check_op(*op);
      ++trail_.back().index;
    }
    trail_.pop_back();
    if (trail_.empty()) return;
    for_each_argument(block, [&](const Ref<Value>& argument) { visible_[argument.get()] = false; });
    for (const Ref<Operation>& op : block.ops) {
      for (const Ref<Value>& result : op->results) visible_[result.get()] = false;
    }
  }

  void check_alone(const Operation& op) {
    trail_.push_back({&op, 0});
    check_op(op);
  }

  void expect(size_t values) { visible_.reserve(values); }

 private:
  struct Step {
    const Operation* op = nullptr;
    size_t index = 0;
  };

  void check_op(const Operation& op) {
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const Value* value = operand_at(op.operands, i);
      if (value == nullptr) continue;
      const auto found = visible_.find(value);
      if (found == visible_.end() && !is_outer_(value)) {
        fail(fmt::format("operand {} is used before it is defined", i));
      } else if (found != visible_.end() && !found->second) {
        fail(fmt::format("operand {} is used outside the block that defines it", i));
      }
    }
    // Sharing such ops could make a small graph stand for an exponentially large program.
    if (!op.regions.empty() && !visible_.emplace(&op, false).second) {
      fail("an op with regions may occur only once");
    }
    for (const Ref<Region>& region : op.regions) {
      for (const Ref<Block>& block : region->blocks) check_block(*block);
    }
    for (const Ref<Value>& result : op.results) define(result, "a result");
  }

  void define(const Ref<Value>& value, const char* role) {
    if (!visible_.emplace(value.get(), true).second || is_outer_(value.get())) {
      fail(fmt::format("{} is already defined elsewhere", role));
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    std::string message;
    for (const Step& step : trail_) {
      message += fmt::format("op {} ({}): ", step.index, step.op->name.view());
    }
    throw Error(NR_ERROR_VALUE, message + cause);
  }

  const std::function<bool(const Value*)>& is_outer_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const void*, bool> visible_{&memory_};
  std::vector<Step> trail_;
};

}  // namespace

void check_region_depth(size_t depth) {
  if (depth <= kMaxRegionDepth) return;
  throw Error(NR_ERROR_VALUE, fmt::format("regions nest deeper than {} levels", kMaxRegionDepth));
}

void check_definitions(const Operation& op, const std::function<bool(const Value*)>& is_outer) {
  DefinitionCheck(is_outer).check_alone(op);
}

void Program::verify() const {
  const std::function<bool(const Value*)> none = [](const Value*) { return false; };
  DefinitionCheck definitions(none);
  definitions.expect(block->ops.size());
  definitions.check_block(*block);
}

void Operation::verify() const { OpInfo(name).verify(*this); }

Ref<Attribute> Operation::attribute_of_type(std::string_view key, const nr_type* type) const {
  return find_attribute(name, attributes, result_attributes, key, type);
}

Object Operation::attributes_as(const nr_type* definition) const {
  return OpInfo(definition).decode(attributes);
}

void verify(const Ref<Program>& program) {
  walk<Operation>(program, [](const Ref<Operation>& op, const nr_walker* walker) {
    try {
      op->verify();
    } catch (const Error& error) {
      const std::string path = path_of(walker);
      throw error.at(path, path.c_str());
    }
  });
}

}  // namespace noderef::ops
