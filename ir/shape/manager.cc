#include <fmt/format.h>

#include <map>

#include "../ops/exclusive.h"
#include "../ops/messages.h"
#include "equalities.h"

namespace noderef::shape {
namespace {

using ops::OpId;

// Moves the insertion point to the end of the top block, for as long as it lives.
class AtEnd {
 public:
  explicit AtEnd(const ops::Builder& builder)
      : builder_(builder), block_(builder.insertion_block()), before_(builder.insertion_op()) {
    builder.insert_at_end(builder.top_block());
  }
  AtEnd(const AtEnd&) = delete;
  AtEnd& operator=(const AtEnd&) = delete;

  // This fails only if another thread is using the builder, which is told so itself.
  ~AtEnd() {
    nr_error_free(guard(
        [&] { before_ ? builder_.insert_before(*before_) : builder_.insert_at_end(block_); }));
  }

 private:
  const ops::Builder& builder_;
  ops::BlockId block_;
  Optional<OpId> before_;
};

// The ops are the only record of values and flags, so edits through the builder count at once.
class SymbolTable {
 public:
  static constexpr const char* nr_handle_kind = "shape.SymbolicDimManager";

  explicit SymbolTable(ops::Builder opened) : builder(std::move(opened)) {
    std::vector<OpId> ties;
    for (const OpId op : builder.ops(builder.top_block())) {
      const String name = builder.name(op);
      if (name == SymbolicDim::nr_key) add(read_dim(builder, op)->sym_name.str(), op);
      if (name == TieProductEqualOp::nr_key) ties.push_back(op);
    }
    for (const OpId tie : ties) replay(tie);
  }

  std::string declare(const SymbolicDim& dim) {
    std::string name = dim.sym_name.str();
    if (symbols.contains(name)) {
      throw Error(NR_ERROR_CONFLICT, "there is already a symbol " + ops::quote(name));
    }
    const AtEnd at_end(builder);
    add(name, builder.build(dim));
    return name;
  }

  std::string unused_name() {
    while (symbols.contains(fmt::format("S{}", next_number_))) ++next_number_;
    return fmt::format("S{}", next_number_);
  }

  std::string constant(int64_t value) {
    if (value == kDynamic) throw Error(NR_ERROR_VALUE, "the dynamic marker is not a constant");
    const std::string name = fmt::format("C{}", value);
    if (!symbols.contains(name)) return declare(constant_dim(name, value));
    if (facts(name)->value != value) {
      throw Error(NR_ERROR_CONFLICT, fmt::format("the symbol {} is not {}", name, value));
    }
    return root(name);
  }

  const std::string& root(const std::string& name) {
    Entry* entry = &find(name);
    while (entry->second.parent != entry) {
      entry = entry->second.parent = entry->second.parent->second.parent;
    }
    return entry->first;
  }

  Term simplify(const Term& term) {
    int64_t factor = term.factor;
    std::vector<std::string> dynamic;
    for (const std::string& symbol : term.symbols) {
      const Ref<SymbolicDim> dim = facts(symbol);
      const int64_t value = dim->is_dynamic() && dim->knownNegativeOne ? -1 : dim->value;
      if (value == kDynamic) {
        dynamic.push_back(root(symbol));
      } else if (__builtin_mul_overflow(factor, value, &factor) || factor == INT64_MIN) {
        throw Error(NR_ERROR_OVERFLOW, "the product " + term.text() + " does not fit in 64 bits");
      }
    }
    return {factor, std::move(dynamic)};
  }

  Equation simplify(const Equation& equation) {
    return cancel(simplify(equation.first), simplify(equation.second), is_non_zero_);
  }

  bool make_equal(const Equation& equation) {
    const Outcome outcome = assume(equation);
    if (outcome.learnt) record(*outcome.learnt);
    return outcome.is_possible;
  }

  bool are_equal(const Equation& question) {
    const Equation simplified = simplify(question);
    if (simplified.first == simplified.second) return true;
    // Values and flags may have changed since the facts were recorded.
    ProductClasses classes(is_non_zero_);
    for (const Equation& fact : product_facts_) {
      const Equation current = simplify(fact);
      if (is_impossible(current, is_non_zero_)) {
        throw Error(NR_ERROR_VALUE, fmt::format("the equality {} == {} has become impossible",
                                                fact.first.text(), fact.second.text()));
      }
      classes.add(current);
      classes.add({simplify(fact.first), simplify(fact.second)});
    }
    return classes.imply(simplified) ||
           classes.imply({simplify(question.first), simplify(question.second)});
  }

  struct Symbol;
  using Entry = std::pair<const std::string, Symbol>;
  struct Symbol {
    OpId op;
    Entry* parent;  // Towards the root of its class.
  };

  std::atomic_flag in_use;
  ops::Builder builder;
  std::map<std::string, Symbol, NameOrder> symbols;

 private:
  struct Outcome {
    bool is_possible = true;
    std::optional<Equation> learnt = std::nullopt;  // In the form that replays to the same state.
  };

  void add(const std::string& name, OpId op) {
    const auto [entry, is_new] = symbols.emplace(name, Symbol{op, nullptr});
    if (is_new) entry->second.parent = &*entry;
  }

  Entry& find(const std::string& name) {
    const auto found = symbols.find(name);
    if (found == symbols.end()) throw Error(NR_ERROR_KEY, "there is no symbol " + ops::quote(name));
    return *found;
  }

  OpId root_op(const std::string& name) { return find(root(name)).second.op; }

  Ref<SymbolicDim> facts(const std::string& name) {
    Ref<SymbolicDim> dim = read_dim(builder, root_op(name));
    if (dim->sym_name != root(name)) {
      throw Error(NR_ERROR_VALUE, "the symbol " + ops::quote(root(name)) +
                                      " was renamed while its manager was in use");
    }
    return dim;
  }

  Outcome unite(const std::string& left, const std::string& right) {
    const auto [first, second] = std::minmax(root(left), root(right), NameOrder());
    if (first == second) return {};
    if (!merge(builder, root_op(first), root_op(second))) return {.is_possible = false};
    find(second).second.parent = &find(first);
    return {.learnt = Equation({1, {first}}, {1, {second}})};
  }

  Outcome assume(const Equation& equation) {
    if (equation.first.is_symbol() && equation.second.is_symbol()) {
      return unite(equation.first.symbols[0], equation.second.symbols[0]);
    }
    auto [left, right] = simplify(equation);
    if (left == right) return {};
    if (is_impossible({left, right}, is_non_zero_)) return {.is_possible = false};
    if (left.is_symbol() && right.is_symbol()) return unite(left.symbols[0], right.symbols[0]);
    if (left.symbols.empty()) std::swap(left, right);
    if (right.symbols.empty() && left.symbols.size() == 1) {
      const int64_t value = right.factor / left.factor;
      // This comes first so that a failure leaves no new constant behind.
      if (!merged(*facts(left.symbols[0]), constant_dim("C", value))) return {.is_possible = false};
      return unite(left.symbols[0], constant(value));
    }
    product_facts_.push_back(equation);
    return {.learnt = equation};
  }

  // Writes an equation into the program.
  void record(const Equation& equation) {
    const AtEnd at_end(builder);
    std::vector<Optional<ops::Value>> operands;
    const auto add_operands = [&](const Term& term) {
      const Array<ops::Type> index{ops::BuiltinType::get("index")};
      if (term.factor != 1) {
        const ops::PlainAttributes value{{"value", term.factor}};
        operands.emplace_back(
            builder.result(builder.build(ops::ConstantOp::nr_key, {}, value, index)));
      }
      for (const std::string& symbol : term.symbols) {
        operands.emplace_back(builder.build<DimOp>({.name = symbol}, {}, index).result());
      }
      return static_cast<int64_t>(operands.size());
    };
    const int64_t left = add_operands(equation.first);
    const int64_t right = add_operands(equation.second) - left;
    builder.build<TieProductEqualOp>({.lhs_len = left, .rhs_len = right}, operands);
  }

  Term read_operand(OpId tie, size_t index) {
    const Optional<ops::Value> value = builder.operand(tie, index);
    if (const Optional<OpId> source = value ? builder.defining_op(*value) : nullptr) {
      if (const auto dim = builder.view<DimOp>(*source)) return {1, {dim.get(&DimOp::name).str()}};
      if (builder.name(*source) == ops::ConstantOp::nr_key) {
        const Any number = ops::plain_value(builder.attribute(*source, "value"));
        if (number.is<int64_t>()) return {number.as<int64_t>(), {}};
      }
    }
    throw Error(NR_ERROR_VALUE, fmt::format("operand {} of {} is not an integer constant or a {}",
                                            index, TieProductEqualOp::nr_key, DimOp::nr_key));
  }

  Term read_product(OpId tie, int64_t first, int64_t count) {
    std::optional<Term> number = Term(1, {});
    std::vector<std::string> names;
    for (int64_t i = first; i < first + count; ++i) {
      const Term operand = read_operand(tie, i);
      names.insert(names.end(), operand.symbols.begin(), operand.symbols.end());
      number = multiply(*number, {operand.factor, {}});
      if (!number) throw Error(NR_ERROR_OVERFLOW, "a product in the program exceeds 64 bits");
    }
    return {number->factor, std::move(names)};
  }

  void replay(OpId tie) {
    const Ref<TieProductEqualOp> lengths = builder.operation(tie)->as<TieProductEqualOp>();
    const Equation equation{read_product(tie, 0, lengths->lhs_len),
                            read_product(tie, lengths->lhs_len, lengths->rhs_len)};
    if (!assume(equation).is_possible) {
      throw Error(NR_ERROR_VALUE, fmt::format("the program's equality {} == {} is impossible",
                                              equation.first.text(), equation.second.text()));
    }
  }

  std::vector<Equation> product_facts_;  // Those that are more than an equality of two symbols.
  int64_t next_number_ = 0;
  const IsNonZero is_non_zero_ = [this](const std::string& name) {
    return facts(name)->knownNonSizeZero;
  };
};

using Table = ops::Exclusive<SymbolTable>;

Equation equation_of(const String& left, const String& right) {
  return {{1, {left.str()}}, {1, {right.str()}}};
}

}  // namespace

SymbolicDimManager::SymbolicDimManager(const ops::Builder& builder)
    : Handle(Handle::make<SymbolTable>(builder)) {}

Array<String> SymbolicDimManager::symbols() const {
  const Table table(*this);
  std::vector<String> names;
  for (const auto& entry : table->symbols) names.emplace_back(entry.first);
  return names;
}

Optional<OpId> SymbolicDimManager::lookup(const String& name) const {
  const Table table(*this);
  const auto found = table->symbols.find(name.str());
  return found != table->symbols.end() ? Optional<OpId>(found->second.op) : nullptr;
}

String SymbolicDimManager::new_symbol(const Optional<String>& name, bool non_zero) const {
  const Table table(*this);
  return table->declare(
      {.sym_name = name ? *name : String(table->unused_name()), .knownNonSizeZero = non_zero});
}

String SymbolicDimManager::constant(int64_t value) const { return Table(*this)->constant(value); }
String SymbolicDimManager::root(const String& name) const { return Table(*this)->root(name.str()); }

Array<String> SymbolicDimManager::symbols_for(const Ref<ops::DenseTensorType>& type) const {
  if (!type) throw Error(NR_ERROR_VALUE, "the type cannot be null");
  std::vector<String> names;
  for (const int64_t size : type->dims) names.push_back(size < 0 ? new_symbol() : constant(size));
  return names;
}

bool SymbolicDimManager::make_equal(const String& left, const String& right) const {
  return Table(*this)->make_equal(equation_of(left, right));
}

bool SymbolicDimManager::make_products_equal(const Ref<Product>& left,
                                             const Ref<Product>& right) const {
  return Table(*this)->make_equal({Term(left), Term(right)});
}

bool SymbolicDimManager::is_equal(const String& left, const String& right) const {
  return Table(*this)->are_equal(equation_of(left, right));
}

bool SymbolicDimManager::are_products_equal(const Ref<Product>& left,
                                            const Ref<Product>& right) const {
  return Table(*this)->are_equal({Term(left), Term(right)});
}

Ref<Product> SymbolicDimManager::simplify(const Ref<Product>& product) const {
  return Table(*this)->simplify(Term(product)).node();
}

Array<Product> SymbolicDimManager::simplify_pair(const Ref<Product>& left,
                                                 const Ref<Product>& right) const {
  const Equation simplified = Table(*this)->simplify({Term(left), Term(right)});
  return {simplified.first.node(), simplified.second.node()};
}

}  // namespace noderef::shape
