// Operations by name, for the C ABI and every binding.
#include "definition.h"
#include "methods.h"
#include "register.h"

namespace noderef::ops {
namespace {

const nr_type* attribute_kind(const String& key) { return find_type(key.str().c_str()); }

void register_attribute_functions() {
  register_function("ops.Attribute.data", "The plain value that an attribute holds.", {"self"},
                    &plain_value);
  register_function("ops.StrAttribute.size", "The length in bytes.", {"self"},
                    [](const StrAttribute& self) { return self.size(); });
  register_function(
      "ops.StrAttribute.less", "Whether it comes before another, by bytes.", {"self", "other"},
      [](const StrAttribute& self, const StrAttribute& other) { return self < other; });
  register_function("ops.ArrayAttribute.size", "The number of items.", {"self"},
                    [](const ArrayAttribute& self) { return self.size(); });
  register_function("ops.ArrayAttribute.empty", "Whether it has no items.", {"self"},
                    [](const ArrayAttribute& self) { return self.empty(); });
  register_function("ops.ArrayAttribute.at", "An item. The index is checked.", {"self", "index"},
                    [](const ArrayAttribute& self, size_t index) { return self.at(index); });
  register_function("ops.Operation.attribute",
                    "An attribute or its default, which must be of the type `kind`.",
                    {"self", "name", {"kind", Attribute::nr_key}},
                    [](const Operation& self, const String& name, const String& kind) {
                      return self.attribute_of_type(name, attribute_kind(kind));
                    });
}

void register_definition_functions() {
  using Count = Optional<int32_t>;
  register_function(
      "ops.define",
      "Gives a subtype of ops.Definition its counts (none: any number) and its verifier, which "
      "takes the attributes, as a node of that type, and the ops.Operation.",
      {"name",
       {"operands", nullptr},
       {"results", nullptr},
       {"regions", 0},
       {"extra_attributes", false},
       {"verify", nullptr},
       {"replace", false}},
      [](const String& name, const Count& operands, const Count& results, const Count& regions,
         bool extra_attributes, const Optional<Function>& verifier, bool replace) {
        define(find_type(name.str().c_str()),
               {operands.value_or(kAnyNumber), results.value_or(kAnyNumber),
                regions.value_or(kAnyNumber), extra_attributes},
               verifier, replace);
      });
  register_function("ops.names", "The sorted names of the registered ops.", {}, &op_names);
  register_function("ops.describe", "A registered op's doc, origin, counts and attributes.",
                    {"name"}, &describe);
  register_function("ops.attributes_of", "The attributes for the fields of a definition's node.",
                    {"fields"}, &attributes_of);
  register_function("ops.verify", "Checks every op of a program against today's definitions.",
                    {"program"}, &verify);
}

void register_builder_edits() {
  register_function("ops.Builder", "Opens a program for editing, or starts an empty one.",
                    {{"program", nullptr}},
                    [](const Optional<Program>& program) { return Builder(program); });
  register_method("ops.Builder.snapshot", "The program as it stands, verified.", {"self"},
                  &Builder::snapshot);
  register_method("ops.Builder.freeze", "Verifies and returns the program, and ends the builder.",
                  {"self"}, &Builder::freeze);
  register_method("ops.Builder.insert_before", "Sets the insertion point before an op.",
                  {"self", "op"}, &Builder::insert_before);
  register_method("ops.Builder.insert_after", "Sets the insertion point after an op.",
                  {"self", "op"}, &Builder::insert_after);
  register_method("ops.Builder.insert_at_start", "Sets the insertion point at a block's start.",
                  {"self", "block"}, &Builder::insert_at_start);
  register_method("ops.Builder.insert_at_end", "Sets the insertion point at a block's end.",
                  {"self", "block"}, &Builder::insert_at_end);
  register_method<Builder, OpId, const String&, const Operands&, const PlainAttributes&,
                  const Array<Type>&, const Optional<uint16_t>&>(
      "ops.Builder.build", "Makes an op at the insertion point, and returns its id.",
      {"self",
       "name",
       {"operands", Operands()},
       {"attributes", PlainAttributes()},
       {"result_types", Array<Type>()},
       {"regions", nullptr}},
      &Builder::build);
  register_method("ops.Builder.insert", "Puts an ops.Operation at the insertion point.",
                  {"self", "operation"}, &Builder::insert);
  register_method("ops.Builder.move", "Moves an op to the insertion point.", {"self", "op"},
                  &Builder::move);
  register_method("ops.Builder.erase", "Removes an op whose results are not in use.",
                  {"self", "op"}, &Builder::erase);
  register_method("ops.Builder.replace", "Replaces each result by a value, and erases the op.",
                  {"self", "op", "values"}, &Builder::replace);
  register_method("ops.Builder.replace_all_uses",
                  "Replaces a value in every use, or in each ops.Use that `where` accepts.",
                  {"self", "value", "replacement", {"where", nullptr}}, &Builder::replace_all_uses);
  register_method("ops.Builder.set_operand", "Changes one operand.",
                  {"self", "op", "index", "value"}, &Builder::set_operand);
  register_method("ops.Builder.set_attribute", "Sets an attribute. None removes it.",
                  {"self", "op", "name", "value"}, &Builder::set_attribute);
  register_method("ops.Builder.set_type", "Replaces a value by a new one of that type.",
                  {"self", "value", "type"}, &Builder::set_type);
  register_method("ops.Builder.add_block", "Adds a block to one of an op's regions.",
                  {"self", "op", "region"}, &Builder::add_block);
  register_method("ops.Builder.add_argument", "Adds an argument to a block.",
                  {"self", "block", "type"}, &Builder::add_argument);
}

void register_builder_queries() {
  register_method("ops.Builder.insertion_block", "The block of the insertion point.", {"self"},
                  &Builder::insertion_block);
  register_method("ops.Builder.insertion_op", "The op after the insertion point, or none.",
                  {"self"}, &Builder::insertion_op);
  register_method("ops.Builder.top_block", "The program's block.", {"self"}, &Builder::top_block);
  register_method("ops.Builder.ops", "A block's ops.", {"self", "block"}, &Builder::ops);
  register_method("ops.Builder.arguments", "A block's arguments.", {"self", "block"},
                  &Builder::arguments);
  register_method("ops.Builder.parent_op", "The op that holds a block, or none.", {"self", "block"},
                  &Builder::parent_op);
  register_method("ops.Builder.find", "Every op, or those of one name, nested ones included.",
                  {"self", {"name", nullptr}}, &Builder::find);
  register_method("ops.Builder.contains", "Whether an op is in this builder.", {"self", "op"},
                  &Builder::contains);
  register_method("ops.Builder.name", "An op's name.", {"self", "op"}, &Builder::name);
  register_method("ops.Builder.operands", "An op's operands.", {"self", "op"}, &Builder::operands);
  register_method("ops.Builder.operand", "One operand.", {"self", "op", "index"},
                  &Builder::operand);
  register_method("ops.Builder.results", "An op's results.", {"self", "op"}, &Builder::results);
  register_method("ops.Builder.result", "One result.", {"self", "op", {"index", 0}},
                  &Builder::result);
  register_method("ops.Builder.attributes", "An op's attributes.", {"self", "op"},
                  &Builder::attributes);
  register_function("ops.Builder.attribute",
                    "An attribute or its default, which must be of the type `kind`.",
                    {"self", "op", "name", {"kind", Attribute::nr_key}},
                    [](const Builder& self, OpId op, const String& name, const String& kind) {
                      return self.attribute_of_type(op, name, attribute_kind(kind));
                    });
  register_method("ops.Builder.fields", "A registered op's attributes, as its definition's node.",
                  {"self", "op"}, &Builder::fields);
  register_method("ops.Builder.regions", "The blocks of each of an op's regions.", {"self", "op"},
                  &Builder::regions);
  register_method("ops.Builder.parent_block", "The block that holds an op.", {"self", "op"},
                  &Builder::parent_block);
  register_method("ops.Builder.operation", "An op as it stands, as a node.", {"self", "op"},
                  &Builder::operation);
  register_method("ops.Builder.defining_op", "The op whose result a value is, or none.",
                  {"self", "value"}, &Builder::defining_op);
  register_method("ops.Builder.uses", "Where a value is an operand.", {"self", "value"},
                  &Builder::uses);
  register_method("ops.Builder.use_count", "How often a value is an operand.", {"self", "value"},
                  &Builder::use_count);
}

}  // namespace

void register_functions() {
  register_attribute_functions();
  register_definition_functions();
  register_builder_edits();
  register_builder_queries();
}

}  // namespace noderef::ops
