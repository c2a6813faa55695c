// Symbolic dimensions by name.
#include "../ops/methods.h"
#include "../ops/register.h"
#include "symbolic_dim.h"

namespace noderef::shape {

void register_shapes() {
  using Manager = SymbolicDimManager;
  using ops::register_method;
  ops::register_ops<SymbolicDim, DimOp, TieProductEqualOp>();

  register_function("shape.is_dynamic", "Whether a shape.SymbolicDim op has no known value.",
                    {"builder", "dim"}, &is_dynamic);
  register_function("shape.merge",
                    "Gives `dim` what is known of `other`, or returns false and changes nothing.",
                    {"builder", "dim", "other"}, &merge);
  register_function("shape.Product.divide", "The exact quotient, or none.", {"self", "divisor"},
                    &divide);

  register_function("shape.SymbolicDimManager", "Reads the symbols and equalities in a builder.",
                    {"builder"}, [](const ops::Builder& builder) { return Manager(builder); });
  register_method("shape.SymbolicDimManager.symbols", "The names of the symbols, in order.",
                  {"self"}, &Manager::symbols);
  register_method("shape.SymbolicDimManager.lookup", "The op that declares a symbol, or none.",
                  {"self", "name"}, &Manager::lookup);
  register_method("shape.SymbolicDimManager.new_symbol", "Declares a symbol, and returns its name.",
                  {"self", {"name", nullptr}, {"non_zero", false}}, &Manager::new_symbol);
  register_method("shape.SymbolicDimManager.constant", "The symbol for a size.", {"self", "value"},
                  &Manager::constant);
  register_method("shape.SymbolicDimManager.symbols_for", "A symbol for each axis of a tensor.",
                  {"self", "type"}, &Manager::symbols_for);
  register_method("shape.SymbolicDimManager.root", "The first symbol that is equal to this one.",
                  {"self", "name"}, &Manager::root);
  register_method("shape.SymbolicDimManager.make_equal",
                  "Records that two symbols are equal, or returns false if they cannot be.",
                  {"self", "left", "right"}, &Manager::make_equal);
  register_method("shape.SymbolicDimManager.make_products_equal",
                  "Records that two products are equal, or returns false if they cannot be.",
                  {"self", "left", "right"}, &Manager::make_products_equal);
  register_method("shape.SymbolicDimManager.is_equal", "Whether two symbols are known to be equal.",
                  {"self", "left", "right"}, &Manager::is_equal);
  register_method("shape.SymbolicDimManager.are_products_equal",
                  "Whether two products are known to be equal.", {"self", "left", "right"},
                  &Manager::are_products_equal);
  register_method("shape.SymbolicDimManager.simplify",
                  "A product of roots, with known values folded into its factor.",
                  {"self", "product"}, &Manager::simplify);
  register_method("shape.SymbolicDimManager.simplify_pair",
                  "Two simplified products, with what they share cancelled.",
                  {"self", "left", "right"}, &Manager::simplify_pair);
}

}  // namespace noderef::shape
