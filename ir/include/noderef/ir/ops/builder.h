// The builder: a mutable copy of a program, with use lists, that freezes into a new program.
#pragma once

#include <bit>

#include "noderef/handle.h"
#include "noderef/ir/ops/definition.h"

namespace noderef::ops {

// These name an op or a block of one builder. Any other builder refuses them, and so does their
// own once they are erased.
enum class OpId : int64_t {};
enum class BlockId : int64_t {};

class Builder;

}  // namespace noderef::ops

namespace noderef {

template <class Id>
  requires(std::is_same_v<Id, ops::OpId> || std::is_same_v<Id, ops::BlockId>)
struct Traits<Id> {
  static std::string spec() { return "i64"; }
  static bool holds(const nr_any& value) { return value.kind == NR_INT; }
  static Id read(const nr_any& value) { return Id{value.as.integer}; }
  static nr_any view(Id id) { return nr_int(static_cast<int64_t>(id)); }
};

template <>
struct Traits<ops::Builder> : detail::BuiltinTraits<ops::Builder, NR_INDEX_HANDLE> {};

}  // namespace noderef

namespace noderef::ops {

struct Use {
  NR_NODE(Use, "ops.Use", Node, "One operand of an op in a builder.");
  OpId NR_FIELD(op, "The op's id.") = required;
  uint32_t NR_FIELD(index, "Which of its operands.") = required;
};

// Attributes, or plain values that become attributes of the kinds that the op declares.
using PlainAttributes = Map<String, Any>;

template <class Def>
class OpView;

// Copies of a Builder share one state. A call that fails changes nothing. Calls must not overlap:
// one made while another runs, in another thread or from a verifier, is an error.
//
// An op is verified when it is built, unless it has regions to fill. Edits may pass through
// invalid states; `snapshot` and `freeze` verify the edited ops, and that values are defined
// before they are used.
class NR_API Builder : public Handle {
 public:
  // Opens a program, or starts an empty one. The insertion point is the end of the top block.
  explicit Builder(const Optional<Program>& program = nullptr);

  // The program as it stands. It shares the ops that were not edited with the one that was opened.
  Ref<Program> snapshot() const;

  // The same, and ends the builder, unless it fails.
  Ref<Program> freeze() const;

  // The insertion point is in a block, before an op or at its end.
  void insert_before(OpId op) const;
  void insert_after(OpId op) const;
  void insert_at_start(BlockId block) const;
  void insert_at_end(BlockId block) const;
  BlockId insertion_block() const;
  Optional<OpId> insertion_op() const;

  // Makes an op at the insertion point, with the defaults of a registered op filled in. Each
  // region starts with one empty block; their number defaults to that in the op's signature.
  OpId build(const String& name, const Operands& operands = {},
             const PlainAttributes& attributes = {}, const Array<Type>& result_types = {},
             const Optional<uint16_t>& regions = nullptr) const;

  template <class Def>
    requires requires { Def::nr_key; }
  OpView<Def> build(Def fields, const Operands& operands = {},
                    const Array<Type>& result_types = {}) const {
    const PlainAttributes attributes(
        adopt, attributes_of(noderef::make<Def>(std::move(fields))).release());
    return {*this, build(Def::nr_key, operands, attributes, result_types)};
  }

  // Puts an op that was made elsewhere at the insertion point, with everything nested in it.
  OpId insert(const Ref<Operation>& operation) const;

  // Moves an op to the insertion point.
  void move(OpId op) const;

  // Fails if anything outside the op uses a value that it, or its regions, define.
  void erase(OpId op) const;

  // Makes the users of each result use one of `values` instead, then erases the op.
  void replace(OpId op, const Array<Value>& values) const;

  // With `where`, only the uses for which where(Use) is true. It may read the builder.
  void replace_all_uses(const Ref<Value>& value, const Ref<Value>& replacement,
                        const Optional<Function>& where = nullptr) const;
  void set_operand(OpId op, size_t index, const Optional<Value>& value) const;

  // A registered op checks the name, kind and bounds at once. None removes the attribute.
  void set_attribute(OpId op, const String& name, const Any& value) const;

  // Values never change, so this returns a new one that takes the place of `value` everywhere.
  Ref<Value> set_type(const Ref<Value>& value, const Ref<Type>& type) const;

  BlockId add_block(OpId op, size_t region) const;
  Ref<Value> add_argument(BlockId block, const Ref<Type>& type) const;

  BlockId top_block() const;
  Array<OpId> ops(BlockId block) const;
  Array<Value> arguments(BlockId block) const;
  Optional<OpId> parent_op(BlockId block) const;

  // Every op, or those of one name, in program order. An op comes before those nested in it.
  Array<OpId> find(const Optional<String>& name = nullptr) const;

  bool contains(OpId op) const;
  String name(OpId op) const;
  Operands operands(OpId op) const;
  Optional<Value> operand(OpId op, size_t index) const;
  Array<Value> results(OpId op) const;
  Ref<Value> result(OpId op, size_t index = 0) const;
  Attributes attributes(OpId op) const;
  Array<Array<BlockId>> regions(OpId op) const;
  BlockId parent_block(OpId op) const;

  // The op as it stands, verified.
  Ref<Operation> operation(OpId op) const;

  // As Operation::attribute.
  template <class T = Attribute>
  Ref<T> attribute(OpId op, std::string_view name) const {
    return {adopt, attribute_of_type(op, name, type_of<T>()).release()};
  }
  Ref<Attribute> attribute_of_type(OpId op, std::string_view name, const nr_type* type) const;

  // The attributes of a registered op, as a node of the type that defines it.
  Ref<Definition> fields(OpId op) const;

  // A typed view of the op, which is null if this is another op.
  template <class Def>
  OpView<Def> view(OpId op) const {
    return {*this, name(op) == Def::nr_key ? op : OpId{}};
  }

  // None for a block's argument.
  Optional<OpId> defining_op(const Ref<Value>& value) const;

  // In no particular order, but the same in every run.
  Array<Use> uses(const Ref<Value>& value) const;
  size_t use_count(const Ref<Value>& value) const;
};

// An op in a builder, with a getter and an updater for each field of its definition:
// `dim.get(&SymbolicDim::value)` and `dim.set(&SymbolicDim::value, 4)`.
template <class Def>
class OpView {
 public:
  explicit operator bool() const { return op_ != OpId{}; }
  operator OpId() const { return op_; }
  const Builder& builder() const { return builder_; }

  Ref<Def> fields() const { return {adopt, builder_.fields(op_).release()}; }
  Optional<Value> operand(size_t index) const { return builder_.operand(op_, index); }
  Ref<Value> result(size_t index = 0) const { return builder_.result(op_, index); }

  template <class T = Attribute>
  Ref<T> attribute(std::string_view name) const {
    return builder_.attribute<T>(op_, name);
  }

  template <class Field>
  Field get(Field Def::* member) const {
    return (*fields()).*member;
  }

  template <class Field>
  void set(Field Def::* member, const std::type_identity_t<Field>& value) const {
    // A pointer to a data member is its offset, and every member but `super` is a field.
    const nr_field* const* field = type_of<Def>()->fields;
    while ((*field)->offset != std::bit_cast<size_t>(member)) ++field;
    builder_.set_attribute(op_, (*field)->name, value);
  }

 private:
  friend class Builder;
  OpView(Builder builder, OpId op) : builder_(std::move(builder)), op_(op) {}

  Builder builder_;
  OpId op_;
};

}  // namespace noderef::ops
