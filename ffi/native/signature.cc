#include "signature.h"

#include <charconv>
#include <initializer_list>

#include "prototype_tokens.h"

namespace noderef::native {
namespace {

using Direction = Parameter::Direction;
using Form = CType::Form;

constexpr int kMaxIndirection = 8;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The usual name for an integer type's words, which C takes in any order; or "" if they clash.
std::string integer_name(const std::vector<std::string_view>& words) {
  const auto count = [&](std::string_view word) { return std::ranges::count(words, word); };
  const auto longs = count("long");
  const auto widths = count("char") + count("short") + (longs != 0 ? 1 : 0);
  if (count("signed") + count("unsigned") > 1 || widths > 1 || longs > 2 ||
      count("int") + count("char") > 1) {
    return "";
  }
  const std::string sign = count("unsigned") != 0 ? "unsigned " : "";
  if (count("char") != 0) return (count("signed") != 0 ? "signed " : sign) + "char";
  if (count("short") != 0) return sign + "short";
  return sign + (longs == 2 ? "long long" : longs == 1 ? "long" : "int");
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  std::shared_ptr<const Signature> prototype() {
    tokens_.accept("extern");
    const size_t start = tokens_.position();
    CTypeRef result = type().type;
    std::string name(tokens_.at_name() ? tokens_.take() : "");
    tokens_.expect("(");
    if (name.empty() && tokens_.peek() == "*") name = pointer_declarator();
    const auto signature = function(std::move(result), start, 0);
    signature->name = std::move(name);
    tokens_.accept(";");
    if (!tokens_.peek().empty()) tokens_.fail_expecting("the end");
    return signature;
  }

 private:
  struct QualifiedType {
    CTypeRef type;
    bool is_const;
  };

  // A length that names a parameter, which may come later.
  struct NamedLength {
    size_t parameter;
    std::string_view name;
    size_t position;
  };

  // Returns whether `const` is among them.
  bool qualifiers() {
    bool is_const = false;
    while (is_one_of(tokens_.peek(), {"const", "volatile", "restrict", "__restrict", "__restrict__",
                                      "_Nullable", "_Nonnull"})) {
      is_const |= tokens_.take() == "const";
    }
    return is_const;
  }

  std::string type_name(bool& is_const) {
    const size_t start = tokens_.position();
    std::vector<std::string_view> words;
    while (is_one_of(tokens_.peek(), {"signed", "unsigned", "char", "short", "int", "long"})) {
      words.push_back(tokens_.take());
      is_const |= qualifiers();
    }
    if (!words.empty()) {
      if (tokens_.peek() == "double") PrototypeTokens::fail(start, "long double is not supported");
      std::string name = integer_name(words);
      if (name.empty()) PrototypeTokens::fail(start, "these words make no integer type");
      return name;
    }
    const bool is_enum = tokens_.accept("enum");
    const bool is_union = !is_enum && !tokens_.accept("struct") && tokens_.accept("union");
    if (!tokens_.at_name()) tokens_.fail_expecting("a type");
    const std::string name(tokens_.take());
    if (is_union) return "union " + name;
    return is_enum ? "int" : name;
  }

  QualifiedType type() {
    bool is_const = qualifiers();
    const size_t start = tokens_.position();
    CTypeRef type = named_type(type_name(is_const));
    is_const |= qualifiers();
    if (is_one_of(tokens_.peek(), {"_Complex", "complex", "long", "__int128"})) {
      PrototypeTokens::fail(start,
                            fmt::format("{} {} is not supported", type->name, tokens_.peek()));
    }
    for (int stars = 0; tokens_.accept("*"); ++stars) {
      if (stars == kMaxIndirection) PrototypeTokens::fail(start, "too many levels of pointers");
      type = pointer_to(type, is_const);
      is_const = qualifiers();
    }
    if (type->is(Form::kOpaque)) {
      PrototypeTokens::fail(
          start,
          fmt::format(
              "the type '{}' is unknown, so it can only be passed by pointer. Write the "
              "type that it stands for, or for a struct the key of a node type with its fields",
              type->name));
    }
    return {type, is_const};
  }

  // What follows the first parenthesis of "(*name)(".
  std::string pointer_declarator() {
    tokens_.expect("*");
    qualifiers();
    std::string name(tokens_.at_name() ? tokens_.take() : "");
    if (tokens_.peek() == "(")
      PrototypeTokens::fail(tokens_.position(), "write a function pointer result as void*");
    tokens_.expect(")");
    tokens_.expect("(");
    return name;
  }

  void array_length(Parameter& parameter, size_t index, std::vector<NamedLength>& named) {
    qualifiers();
    const size_t position = tokens_.position();
    if (tokens_.at_name()) {
      named.push_back({index, tokens_.take(), position});
    } else if (tokens_.peek() != "]") {
      const std::string_view digits = tokens_.peek();
      const auto [end, error] =
          std::from_chars(digits.begin(), digits.end(), parameter.fixed_length.emplace());
      if (error != std::errc() || end != digits.end()) tokens_.fail_expecting("a length");
      tokens_.take();
    }
    tokens_.expect("]");
  }

  Parameter parameter(size_t index, int depth, std::vector<NamedLength>& named) {
    const size_t start = tokens_.position();
    Parameter parameter;
    parameter.direction = tokens_.accept("in")      ? Direction::kIn
                          : tokens_.accept("out")   ? Direction::kOut
                          : tokens_.accept("inout") ? Direction::kInOut
                                                    : Direction::kPlain;
    const QualifiedType declared = type();
    parameter.type = declared.type;
    bool is_array = false;
    if (tokens_.accept("(")) {
      parameter.name = pointer_declarator();
      parameter.type = pointer_to(function(declared.type, start, depth + 1));
    } else {
      if (tokens_.at_name()) parameter.name = tokens_.take();
      is_array = tokens_.accept("[");
    }
    if (is_array) {
      array_length(parameter, index, named);
      parameter.type = pointer_to(declared.type, declared.is_const);
    }
    const bool is_sized =
        parameter.fixed_length || (!named.empty() && named.back().parameter == index);
    if (const char* cause = misuse(parameter, is_array, is_sized))
      PrototypeTokens::fail(start, cause);
    return parameter;
  }

  static const char* misuse(const Parameter& parameter, bool is_array, bool is_sized) {
    const CType& type = *parameter.type;
    if (is_array && type.target->is(Form::kOpaque)) return "the items' type is unknown";
    if (parameter.direction == Direction::kPlain) return nullptr;
    if (!type.is(Form::kPointer) || !type.target->has_layout()) {
      return "in, out and inout need a pointer to a type of known size";
    }
    if (parameter.gives_result() && type.target_is_const) return "an out parameter cannot be const";
    if (parameter.direction != Direction::kOut)
      return is_array ? "in and inout are for single values" : nullptr;
    if ((is_array || type.target->is_char) && !is_sized) {
      return "an out buffer needs a length, as in 'out char text[64]'";
    }
    return nullptr;
  }

  // Reads from after the opening parenthesis.
  std::shared_ptr<Signature> function(CTypeRef result, size_t start, int depth) {
    if (depth == kMaxIndirection) PrototypeTokens::fail(start, "too many levels of pointers");
    auto signature = std::make_shared<Signature>();
    signature->result = std::move(result);
    std::vector<NamedLength> named;
    if (tokens_.peek() != ")") parameters(*signature, depth, named);
    tokens_.expect(")");
    signature->text = tokens_.text_since(start);
    for (const NamedLength& length : named) resolve(*signature, length);
    prepare(*signature);
    return signature;
  }

  void parameters(Signature& signature, int depth, std::vector<NamedLength>& named) {
    std::vector<Parameter>& list = signature.parameters;
    do {
      if (!list.empty() && !signature.variadic_from && tokens_.accept("...")) {
        signature.variadic_from = list.size();
        if (!tokens_.accept(",")) {
          tokens_.fail_expecting(
              "the variadic arguments' types, as in '..., int, double' or '..., void'");
        }
      }
      const size_t start = tokens_.position();
      if (list.size() == kMaxParameters) {
        PrototypeTokens::fail(start, fmt::format("more than {} parameters", kMaxParameters));
      }
      Parameter next = parameter(list.size(), depth, named);
      if (next.type->is(Form::kVoid)) {
        if (list.size() == signature.variadic_from.value_or(0) && next.name.empty()) return;
        PrototypeTokens::fail(start, "a parameter cannot be void");
      }
      if (signature.variadic_from) next.type = promoted(next.type);
      if (next.name.empty()) next.name = fmt::format("arg{}", list.size());
      list.push_back(std::move(next));
    } while (tokens_.accept(","));
  }

  static void resolve(Signature& signature, const NamedLength& length) {
    std::vector<Parameter>& list = signature.parameters;
    const auto source = std::ranges::find(list, length.name, &Parameter::name);
    if (source == list.end() || !source->takes_argument() || !source->value_type().is_integer()) {
      PrototypeTokens::fail(length.position,
                            fmt::format("'{}' is not an integer parameter", length.name));
    }
    list[length.parameter].length_argument =
        std::ranges::count_if(list.begin(), source, &Parameter::takes_argument);
  }

  static void prepare(Signature& signature) {
    for (const Parameter& parameter : signature.parameters)
      signature.ffi_parameters.push_back(parameter.type->ffi);
    const auto count = static_cast<unsigned>(signature.parameters.size());
    ffi_type* result = signature.result->ffi;
    ffi_type** types = signature.ffi_parameters.data();
    const ffi_status status =
        signature.variadic_from
            ? ffi_prep_cif_var(&signature.cif, FFI_DEFAULT_ABI, *signature.variadic_from, count,
                               result, types)
            : ffi_prep_cif(&signature.cif, FFI_DEFAULT_ABI, count, result, types);
    if (status != FFI_OK) throw Error(NR_ERROR_VALUE, "libffi does not support these types");
  }

  PrototypeTokens tokens_;
};

}  // namespace

std::shared_ptr<const Signature> parse_prototype(std::string_view text) {
  try {
    return Parser(text).prototype();
  } catch (const Error& error) {
    throw error.at(fmt::format("prototype {:?}", text.substr(0, 200)));
  }
}

}  // namespace noderef::native
