#include "json/graph.h"
#include "json/number.h"
#include "json/tokens.h"
#include "json/type_table.h"
#include "types/node.h"
#include "values/base64.h"
#include "values/dtype.h"
#include "values/stack.h"
#include "values/tensor.h"

namespace noderef::impl {
namespace {

// Rows are parsed about this many bytes at a time, so the parser's index stays in the cache and
// takes no memory to speak of.
constexpr size_t kWindowSize = 32 * 1024;

// Marks a row whose reference has gone to its first parent, which keeps it alive from then on.
constexpr uint64_t kLent = 2;

// Values that are owned until they are handed on.
class OwnedValues : public Stack<nr_any> {
 public:
  OwnedValues() = default;
  OwnedValues(const OwnedValues&) = delete;
  OwnedValues& operator=(const OwnedValues&) = delete;
  ~OwnedValues() { drop_all(); }

  void drop_all() {
    while (!empty()) release(pop());
  }

  // Room is made first, so that the value cannot be lost.
  template <class Read>
  [[gnu::always_inline]] void add(Read read) {
    push(nr_none());
    const size_t position = size() - 1;
    const nr_any value = read();
    (*this)[position] = value;
  }

  // The caller owns them now. They stay readable until the next push.
  std::span<const nr_any> take_from(size_t first) {
    const std::span<const nr_any> taken = items().subspan(first);
    truncate(first);
    return taken;
  }
};

// Every `read_` function returns an owned value.
class GraphReader {
 public:
  explicit GraphReader(TypeTable& table) : table_(table) {}

  // `rows` and `root` are JSON text. With `in_windows`, a row is taken to start at each line that
  // starts with a bracket. Where that is wrong, a window is not JSON.
  Any read(std::string_view rows, std::string_view root, bool in_windows) {
    if (!rows.starts_with('[')) fail(NR_ERROR_FORMAT, "'nodes' must be a list of rows");
    rows = rows.substr(1, rows.size() - 2);
    while (true) {
      const size_t cut = in_windows ? rows.find("],\n[", kWindowSize) : std::string_view::npos;
      const bool last = cut == std::string_view::npos;
      for_each_item(last ? rows : rows.substr(0, cut + 1),
                    [&](ondemand::value row) { read_row(row); });
      if (last) break;
      rows.remove_prefix(cut + 2);
    }
    Any result;
    try {
      for_each_item(root, [&](ondemand::value value) { result = Any(adopt, read_any(value)); });
    } catch (const Error& error) {
      throw error.at("the root");
    }
    return result;
  }

  GraphReader(const GraphReader&) = delete;
  GraphReader& operator=(const GraphReader&) = delete;
  ~GraphReader() {
    for (const uint64_t word : rows_.items()) {
      if ((word & (kLent | 1U)) == 0) nr_string_release({word});
    }
  }

 private:
  // `items` is the inside of a JSON list.
  template <class Visit>
  void for_each_item(std::string_view items, Visit visit) {
    const size_t size = items.size() + 2;
    window_.truncate(0);
    char* text = window_.reserve(size + simdjson::SIMDJSON_PADDING);
    text[0] = '[';
    items.copy(text + 1, items.size());
    text[size - 1] = ']';
    std::memset(text + size, ' ', simdjson::SIMDJSON_PADDING);
    if (size > parser_.capacity()) {
      const auto error =
          parser_.allocate(size > kWindowSize && size < 2 * kWindowSize ? 2 * kWindowSize : size);
      if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    }
    ondemand::document document =
        must(parser_.iterate(text, size, size + simdjson::SIMDJSON_PADDING));
    for (auto item : must(document.get_array())) visit(must(item));
    if (document.current_location().error() == simdjson::SUCCESS)
      throw BadSyntax(simdjson::TRAILING_CONTENT);
  }

  [[gnu::always_inline]] void read_row(ondemand::value row) {
    rows_.push(0);
    plan_ = nullptr;
    try {
      ondemand::array items;
      if (row.get_array().get(items) != simdjson::SUCCESS)
        unexpected("a row, which is a list", row);
      ondemand::array_iterator item = must(items.begin());
      if (!has_more(item)) fail(NR_ERROR_FORMAT, "the row is empty");
      ondemand::value head = must(*item);
      uint64_t position = 0;
      if (head.get_uint64().get(position) == simdjson::SUCCESS) [[likely]] {
        rows_.top() =
            reinterpret_cast<uintptr_t>(read_node(table_.plan(position), ++item).release());
      } else {
        if (must(head.type()) != Kind::string) unexpected("a type's number or a kind of row", head);
        const std::string_view kind = must(head.get_string());
        rows_.top() = read_builtin(kind, ++item).as.bits;
      }
    } catch (const Error& error) {
      fail_in_row(error);
    }
    ++rows_done_;
  }

  [[noreturn, gnu::noinline]] void fail_in_row(const Error& error) const {
    const std::string place = fmt::format("node {}", rows_done_);
    const std::string_view message = error.what();
    // Errors from making the node start with its key already.
    const std::string field_prefix = plan_ != nullptr ? plan_->type->key_text + ", field" : "";
    if (plan_ == nullptr || !message.starts_with(field_prefix)) throw error.at(place);
    const size_t cause = message.find(": ");
    const Error bare(error.kind(), std::string(message.substr(cause + 2)));
    const size_t key_size = plan_->type->key_text.size();
    throw bare.at(fmt::format("{} ({}){}", place, plan_->type->key,
                              message.substr(key_size, cause - key_size)),
                  error.path());
  }

  [[gnu::always_inline]] Object read_node(const RowPlan& plan, ondemand::array_iterator& item) {
    plan_ = &plan;
    for (size_t i = 0; i < plan.type->field_count; ++i) values_.push(nr_absent());
    for (const Column& column : plan.columns) {
      if (!has_more(item)) fail_on_length(plan, "fewer");
      ondemand::value value = must(*item);
      try {
        const nr_any read = read_column(plan, column, value);
        column.destination != kDropped ? void(values_[column.destination] = read) : release(read);
      } catch (const Error& error) {
        throw inside(error, fmt::format("{}, field '{}'", plan.type->key, column.name),
                     fmt::format(".{}", column.name));
      }
      ++item;
    }
    if (has_more(item)) {
      must(must(*item).type());
      fail_on_length(plan, "more");
    }
    Object node = make_node(*plan.type, values_.take_from(0), NR_MOVE);
    return plan.upgrade == nullptr ? std::move(node) : plan.upgrade->apply(node);
  }

  [[noreturn]] static void fail_on_length(const RowPlan& plan, const char* how) {
    fail(NR_ERROR_FORMAT, "{} has {} fields, and the row has {} values", plan.type->key,
         plan.columns.size(), how);
  }

  [[gnu::noinline]] nr_any read_builtin(std::string_view kind, ondemand::array_iterator& item) {
    const auto read_all = [&](auto read) {
      for (; has_more(item); ++item) {
        ondemand::value value = must(*item);
        values_.add([&] { return read(value); });
      }
    };
    if (kind == "refs") {
      read_all([&](ondemand::value& value) {
        return read_reference(value, [](nr_any) { return true; });
      });
    } else if (kind == "array" || kind == "map") {
      read_all([&](ondemand::value& value) { return read_any(value); });
    } else if (kind == "floats") {
      read_all([&](ondemand::value& value) { return read_tagged("float", value); });
    } else {
      return read_data(kind, item);
    }
    if (kind != "map") return array_from(0);
    if (values_.size() % 2 != 0) fail(NR_ERROR_FORMAT, "the map's last key has no value");
    Any map = make_map_of_distinct(values_.items());
    values_.drop_all();
    return map.release();
  }

  nr_any array_from(size_t first) {
    const std::span<const nr_any> items = values_.take_from(first);
    return nr_any_object(make_array(NR_STORE_ANYS, items.data(), items.size(), NR_MOVE).release());
  }

  nr_any read_data(std::string_view kind, ondemand::array_iterator& item) {
    const auto next = [&](auto read) {
      if (!has_more(item)) fail(NR_ERROR_FORMAT, "the {} row is too short", kind);
      ondemand::value value = must(*item);
      auto result = read(value);
      ++item;
      return result;
    };
    Any result;
    if (kind == "str") {
      result = String(adopt, trusted_string(next(read_text)));
    } else if (kind == "bytes") {
      result = decode_base64(next(read_text));
    } else if (kind == "tensor") {
      const nr_dtype dtype = parse_dtype(next(read_text));
      const std::vector<int64_t> shape = next(read_shape);
      const std::string_view text = next(read_text);
      Object tensor = allocate_tensor(dtype, shape, decoded_size(text));
      decode_base64(text, data_to_fill(tensor));
      result = std::move(tensor);
    } else {
      fail(NR_ERROR_FORMAT, "{} is not a kind of row", in_quotes(kind));
    }
    if (has_more(item)) fail(NR_ERROR_FORMAT, "the {} row is too long", kind);
    return result.release();
  }

  // `keeps(value)` says that the parent will hold this very object for as long as it lives. Then
  // it takes the table's reference, which saves two atomic operations on nearly every node.
  template <class Keeps>
  [[gnu::always_inline]] nr_any row_value(uint64_t row, Keeps keeps) {
    if (row >= rows_done_) [[unlikely]] {
      fail(NR_ERROR_FORMAT,
           "it refers to node {}, but only earlier nodes can be referred to, and there are {}", row,
           size_t{rows_done_});
    }
    uint64_t& word = rows_[row];
    if ((word & 1U) != 0) return nr_any_string({word});
    const auto* object = reinterpret_cast<const nr_object*>(word & ~kLent);
    const nr_any value =
        nr_any_of(nr_type_index(object) == NR_INDEX_STRING ? NR_STRING : NR_OBJECT, word & ~kLent);
    if ((word & kLent) == 0 && keeps(value)) {
      word |= kLent;
    } else {
      nr_add_reference(object);
    }
    return value;
  }

  template <class Keeps>
  [[gnu::always_inline]] nr_any read_reference(ondemand::value& value, Keeps keeps) {
    uint64_t row = 0;
    if (value.get_uint64().get(row) == simdjson::SUCCESS) [[likely]] {
      return row_value(row, keeps);
    }
    const Kind kind = must(value.type());
    if (kind != Kind::null && kind != Kind::array)
      unexpected("the number of an earlier node", value);
    return read_any(value);
  }

  nr_any read_object(ondemand::value& value) {
    return read_reference(value, [](nr_any) { return false; });
  }

  // A value of a known kind. One of another kind is left for the field's check to word the error.
  [[gnu::always_inline]] nr_any read_column(const RowPlan& plan, const Column& column,
                                            ondemand::value& value) {
    const Spec& spec = *column.spec;
    if (spec.kind == NR_KIND_OBJECT) {
      return read_reference(value, [&](nr_any child) __attribute__((always_inline)) {
        return plan.upgrade == nullptr && !plan.type->is(NR_TYPE_UNIQUED) &&
               column.destination != kDropped &&
               (is_node(child.as.object) ||
                fits_at_once(plan.type->field(column.destination).rules(), child));
      });
    }
    int64_t integer = 0;
    if (spec.is_integer() && value.get_int64().get(integer) == simdjson::SUCCESS)
      return nr_int(integer);
    if (spec.kind != NR_KIND_DTYPE) return read_other(spec, value);
    // A file has few dtypes, so each is parsed once.
    const std::string_view token = value.raw_json_token();
    if (token.size() < 3 || token.size() > 10 || token[0] != '"' || token.back() != '"')
      return read_other(spec, value);
    uint64_t text = 0;
    std::memcpy(&text, token.data() + 1, sizeof text);  // The window is padded.
    text <<= 8 * (10 - token.size());
    KnownDType& known = dtypes_[text * 0x9E3779B97F4A7C15U >> 60U];
    if (known.text != text) {
      known = {text, read_other(spec, value)};
    } else {
      must(value.get_raw_json_string());  // The parser does not check what it skips.
    }
    return known.dtype;
  }

  nr_any read_other(const Spec& spec, ondemand::value& value) {
    const Kind kind = must(value.type());
    if (kind == Kind::number && spec.kind == NR_KIND_STRING) return read_object(value);
    if (kind == Kind::number && spec.is_real()) return nr_float(must(value.get_double()));
    if (kind != Kind::string) return read_any(value);
    const std::string_view text = must(value.get_string());
    if (spec.kind == NR_KIND_DTYPE) return nr_any_dtype(parse_dtype(text));
    if (spec.kind == NR_KIND_DEVICE) return nr_any_device(parse_device(text));
    const nr_any number = spec.is_integer() ? integer_from_text(text)
                          : spec.is_real()  ? real_from_text(text)
                                            : nr_absent();
    return number.kind != NR_ABSENT ? number : nr_any_string(trusted_string(text));
  }

  nr_any read_tagged(std::string_view tag, ondemand::value& value) {
    const Kind kind = must(value.type());
    if (tag == "ref" && kind == Kind::number) return read_object(value);
    if (tag == "float" && kind == Kind::number) return nr_float(must(value.get_double()));
    if (tag == "dtype") return nr_any_dtype(parse_dtype(read_text(value)));
    if (tag == "device") return nr_any_device(parse_device(read_text(value)));
    if (tag == "ref") unexpected("the number of an earlier node", value);
    if (tag != "int" && tag != "float") {
      fail(NR_ERROR_FORMAT, "{} is not one of the tags int, float, dtype, device and ref",
           in_quotes(tag));
    }
    const std::string_view text = read_text(value);
    const nr_any number = tag == "int" ? integer_from_text(text) : real_from_text(text);
    if (number.kind == NR_ABSENT)
      fail(NR_ERROR_VALUE, "{} is not a 64-bit {}", in_quotes(text), tag);
    return number;
  }

  // A value that says what it is.
  nr_any read_any(ondemand::value& value, bool in_list = false) {
    switch (must(value.type())) {
      case Kind::number: return read_number(value);
      case Kind::string: return nr_any_string(trusted_string(must(value.get_string())));
      case Kind::boolean:
      case Kind::null: return read_word(value);
      case Kind::array: {
        if (in_list) fail(NR_ERROR_FORMAT, "a list inside a list needs a row of its own");
        const size_t first = values_.size();
        for (auto item : must(value.get_array())) {
          ondemand::value inner = must(item);
          values_.add([&] { return read_any(inner, true); });
        }
        return array_from(first);
      }
      case Kind::object: break;
      default: throw BadSyntax(simdjson::TAPE_ERROR);
    }
    Any result(adopt, nr_absent());
    for (auto item : must(value.get_object())) {
      ondemand::field member = must(item);
      if (result.kind() != NR_ABSENT) fail(NR_ERROR_FORMAT, "a tagged value has one key");
      const std::string_view tag = must(member.unescaped_key());
      result = Any(adopt, read_tagged(tag, member.value()));
    }
    if (result.kind() == NR_ABSENT) fail(NR_ERROR_FORMAT, "a tagged value has one key");
    return result.release();
  }

  TypeTable& table_;
  ondemand::parser parser_;
  TextBuffer window_;
  Stack<uint64_t> rows_;  // An object or a string's word, owned unless it is lent.
  size_t rows_done_ = 0;
  OwnedValues values_;
  const RowPlan* plan_ = nullptr;
  struct KnownDType {
    uint64_t text;
    nr_any dtype;
  } dtypes_[16] = {};
};

Any read_members(const std::vector<Member>& members, uint32_t flags, bool in_windows) {
  const auto value_of = [&](const char* key) {
    const Member* member = find_member(members, key);
    if (member == nullptr) fail(NR_ERROR_FORMAT, "the file has no '{}'", key);
    return member->value;
  };
  for (const Member& member : members) {
    if (member.key != "noderef" && member.key != "types" && member.key != "root" &&
        member.key != "nodes") {
      fail(NR_ERROR_FORMAT, "a graph file has no member {}", in_quotes(member.key));
    }
  }
  TypeTable table(value_of("types"), flags);
  const std::string_view rows = value_of("nodes");
  return table.checked(GraphReader(table).read(rows, value_of("root"), in_windows));
}

}  // namespace

void check_version(const Member& member, int known_version) {
  const std::optional<double> version = whole_text_as<double>(member.value);
  if (version == known_version) return;
  if (version && *version > known_version) {
    fail(NR_ERROR_FORMAT,
         "the file has format version {}, and this noderef ({}) reads up to version {}", *version,
         nr_version(), known_version);
  }
  fail(NR_ERROR_FORMAT, "{} is not a format version", in_quotes(member.value));
}

Any read_graph(std::string_view text, const std::vector<Member>& members, uint32_t flags) {
  check_version(*find_member(members, "noderef"), kGraphVersion);
  // Bad syntax can also show as a wrong value, and a window that was cut inside a row as either.
  for (bool in_windows = text.size() > kWindowSize;; in_windows = false) {
    try {
      return read_members(members, flags, in_windows);
    } catch (const BadSyntax& bad) {
      check_json(text);
      if (!in_windows) fail(NR_ERROR_FORMAT, "the rows cannot be read: {}", bad.what());
    } catch (const Error& error) {
      if (error.kind() != NR_ERROR_FORMAT && error.kind() != NR_ERROR_TYPE) throw;
      check_json(text);
      if (!in_windows) throw;
    }
  }
}

}  // namespace noderef::impl
