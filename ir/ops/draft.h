// A program as a builder holds it: linked lists of ops, and of the uses of each value.
#pragma once

#include <memory>
#include <unordered_map>

#include "exclusive.h"
#include "nodes.h"
#include "slot_pool.h"

namespace noderef::ops {

struct BlockSlot;
struct OpSlot;
struct ValueSlot;

// An operand, and its link in the list of its value's uses.
struct UseSlot {
  OpSlot* owner = nullptr;
  ValueSlot* value = nullptr;
  UseSlot* next = nullptr;
  UseSlot** link = nullptr;  // What points to this use.

  void point_to(ValueSlot* target);
  uint32_t index() const;
};

struct ValueSlot {
  Ref<Value> node;
  OpSlot* op = nullptr;  // Either an op or a block defines the value.
  BlockSlot* block = nullptr;
  UseSlot* uses = nullptr;  // The newest first.
  size_t use_count = 0;
};

struct OpSlot {
  int64_t id = 0;
  BlockSlot* parent = nullptr;
  OpSlot* previous = nullptr;
  OpSlot* next = nullptr;

  String name;
  std::vector<UseSlot> operands;  // Never resized, since use lists point into it.
  Attributes attributes{adopt, nullptr};
  Attributes result_attributes{adopt, nullptr};
  Array<Value> results{adopt, nullptr};
  std::vector<std::vector<BlockSlot*>> regions;

  // Null after an edit. Otherwise it is the op as it stands, unless its blocks have changed.
  Ref<Operation> node;
  bool marked = false;  // Only during Draft::erase.

  Operands operand_values() const;
};

struct BlockSlot {
  int64_t id = 0;
  OpSlot* parent = nullptr;
  OpSlot* first = nullptr;
  OpSlot* last = nullptr;
  std::vector<Ref<Value>> arguments;
  KeywordArguments keyword_arguments;
  Ref<Block> node;  // The block when it was last read or made, for reuse if it is still the same.
};

// Appends the ops from `first` up to `end`, each before those nested in it.
void list_ops(OpSlot* first, const OpSlot* end, std::vector<OpSlot*>& out);

// These verify what has changed, and share what has not.
Ref<Operation> node_of(OpSlot& op, size_t depth = 0);
Ref<Block> node_of(BlockSlot& block, size_t depth = 0);

class Draft {
 public:
  explicit Draft(const Optional<Program>& program);

  // These throw for what is not in this draft.
  OpSlot& op(OpId id);
  BlockSlot& block(BlockId id);
  ValueSlot& value(const Value* value);

  bool contains(OpId id) { return ops_.find(static_cast<int64_t>(id)) != nullptr; }
  bool contains(const Value* value) const { return values_.contains(value); }
  BlockSlot& top() const { return *top_; }
  Ref<Program> program();

  // Adds an op at the insertion point. Its operands must be in the draft, and its results not.
  OpSlot& add(const Operation& fields, Ref<Operation> node);
  BlockSlot& add_block(OpSlot* parent);
  void define(const Ref<Value>& value, OpSlot* op, BlockSlot* block);
  void move(OpSlot& op);

  // With `replacements`, one for each result, the results may be in use.
  void erase(OpSlot& op, const std::vector<ValueSlot*>& replacements);

  // Puts another node in the place of a value's.
  void rename(ValueSlot& value, const Ref<Value>& node);

  struct {
    BlockSlot* block = nullptr;
    OpSlot* before = nullptr;  // Null for the end of the block.
  } point;

 private:
  OpSlot& add_to(BlockSlot& block, OpSlot* before, const Operation& fields, Ref<Operation> node);
  BlockSlot& read_block(const Ref<Block>& node, OpSlot* parent);
  void unlink(OpSlot& op);
  void discard(OpSlot& op);

  SlotPool<OpSlot> ops_;
  SlotPool<BlockSlot> blocks_;
  std::unordered_map<const Value*, ValueSlot> values_;
  BlockSlot* top_ = nullptr;
  Optional<Program> program_;
};

// What a Builder is a handle to.
struct BuilderState {
  static constexpr const char* nr_handle_kind = "ops.Builder";
  explicit BuilderState(const Optional<Program>& program)
      : draft(std::make_unique<Draft>(program)) {}

  std::atomic_flag in_use;
  std::unique_ptr<Draft> draft;  // Null once it is frozen.
};

// The draft of a builder that is not frozen, for the length of one call.
class OpenDraft {
 public:
  explicit OpenDraft(const Builder& builder) : state_(builder) {
    if (!state_->draft) {
      throw Error(NR_ERROR_VALUE, "the builder is frozen: open its program in a new one");
    }
  }

  Draft* operator->() const { return state_->draft.get(); }
  void close() const { state_->draft.reset(); }

 private:
  Exclusive<BuilderState> state_;
};

// Throws unless the op has an operand, result or region of that index.
void check_index(const OpSlot& op, size_t index, size_t count, const char* noun);

}  // namespace noderef::ops
