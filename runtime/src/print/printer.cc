// The printer makes two passes. The first counts the edges to each object. The second writes text
// depth first onto the end of `pending_`, from where a finished node can be moved to a line of its
// own in `out_` and replaced by its name.
#include <algorithm>
#include <vector>

#include "print/form.h"
#include "print/literal.h"
#include "print/names.h"
#include "structure/cursor.h"
#include "values/pointer_map.h"
#include "values/stack.h"

namespace noderef::impl {
namespace {

using Part = nr_form::Part;

constexpr size_t kLongestNested = 100;
constexpr size_t kLongestRepeated = 60;
constexpr size_t kLongestRepeatedString = 256;
constexpr size_t kOneLineLimit = 200;
constexpr int64_t kDeepestIndent = 24;

// The object behind a value that gets a name if it is shared, or null.
const nr_object* nameable(nr_any value) {
  if (value.kind == NR_OBJECT)
    return may_have_children(value.as.object) ? value.as.object : nullptr;
  const bool long_string =
      value.kind == NR_STRING && nr_string_size(&value.as.string) > kLongestRepeatedString;
  return long_string ? value.as.object : nullptr;
}

class Printer {
 public:
  Printer(uint32_t flags, size_t limit)
      : plain_((flags & NR_PRINT_PLAIN) != 0),
        one_line_((flags & NR_PRINT_ONE_LINE) != 0),
        limit_(limit != 0  ? limit
               : one_line_ ? kOneLineLimit
                           : SIZE_MAX) {}

  String run(nr_any root) {
    if (!one_line_) count_edges(root);
    lines_.push({0, 0, {}});
    write(root, INT32_MIN, true);
    while (!frames_.empty() && !is_over_limit()) advance();
    if (out_.size() <= limit_) flush(0, "");
    if (out_.size() > limit_) {
      out_.truncate(cut_utf8(out_.view(), limit_).size());
      out_.append("...");
    }
    return out_.take();
  }

 private:
  struct Shared {
    Names::Kept text;  // What stands for it once it has been written.
    int32_t precedence;
    bool is_met_again;
  };

  struct Line {
    size_t start;  // In `pending_`.
    uint32_t breaks;
    Names::Kept name;  // Once a first part of it is in `out_`.
  };

  struct Frame {
    const nr_object* object;
    size_t start;  // In `pending_`.
    size_t next;   // A slot, or a part of the form.
    size_t first_part;
    uint32_t breaks_before;
    int32_t precedence;
    bool has_form;
    bool wrote_field;
    bool parenthesized;
    bool in_place;
    bool owns_line;
    bool shared;
    bool repeatable;
  };

  bool may_have_form(const nr_object* object) const {
    return type_of(object).hooks[NR_HOOK_PRINT].load(std::memory_order_relaxed) != nullptr &&
           !plain_;
  }

  bool list_parts(const nr_object* object) {
    return may_have_form(object) && form_.list_parts(object);
  }

  void count_edges(nr_any root) {
    Stack<const nr_object*> waiting;
    const auto count = [&](nr_any value, bool retained = false) __attribute__((always_inline)) {
      const nr_object* object = nameable(value);
      if (object == nullptr) return;
      if (retained || is_shared(object)) {
        const auto [shared, added] = shared_.insert(object);
        shared.is_met_again = !added;
        if (!added) return;
        if (retained) kept_.emplace_back(share, object);
      }
      if (value.kind == NR_OBJECT && (!type_of(object).is_plain_data || may_have_form(object)))
        waiting.push(object);
    };
    count(root);
    while (!waiting.empty()) {
      const nr_object* object = waiting.pop();
      if (list_parts(object)) {
        for (const Part& part : form_.parts.items()) {
          if (part.kind != Part::kName) count(part.value, part.retained);
        }
        form_.drop_parts_from(0);
      } else if (is_node(object)) {
        for (const Field* field : type_of(object).all_fields()) {
          if (field->stored_as < NR_KIND_STRING) continue;
          const nr_any value = read_field(object, *field);
          if (nameable(value) != nullptr && !is_at_default(*field, value)) count(value);
        }
      } else {
        for (size_t slot = 0, slots = slot_count(object); slot < slots; ++slot)
          count(slot_value(object, slot));
      }
    }
  }

  // Moves the text from `start` on to the output.
  void flush(size_t start, std::string_view name) {
    const auto indent = static_cast<size_t>(2 * std::clamp<int64_t>(indent_, 0, kDeepestIndent));
    if (out_.size() != 0) out_.append('\n');
    out_.commit(std::fill_n(out_.reserve(indent), indent, ' '));
    if (!name.empty()) {
      out_.append(name);
      out_.append(" = ");
    }
    out_.append(pending_.view().substr(start));
    pending_.truncate(start);
  }

  void write_name(const Part& part, std::string_view text) {
    const auto [name, added] = variable_names_.insert(part.value.as.object);
    if (added) {
      kept_.emplace_back(share, part.value.as.object);
      name = names_.add(text.substr(0, part.number), text.substr(part.number));
    }
    pending_.append(names_.view(name));
  }

  void break_line(int32_t levels) {
    if (one_line_) return pending_.append(' ');
    Line& line = lines_.top();
    const bool names_it = line.breaks++ == 0 && lines_.size() > 1;
    if (names_it) line.name = names_.add("%", "");
    flush(line.start, names_it ? names_.view(line.name) : "");
    indent_ += levels;
  }

  void write_stand_in(const Shared& shared, int32_t least_precedence) {
    if (shared.precedence < least_precedence) pending_.append('(');
    pending_.append(names_.view(shared.text));
    if (shared.precedence < least_precedence) pending_.append(')');
  }

  // False if it left a frame, to go on with later.
  [[gnu::always_inline]] bool write(nr_any value, int32_t least_precedence, bool in_place) {
    const nr_object* object = nameable(value);
    if (object == nullptr) {
      append_literal(pending_, value);
      return true;
    }
    if (is_shared(object) || may_have_form(object) || value.kind != NR_OBJECT) {
      return write_with_care(value, least_precedence, in_place);
    }
    Frame frame{};
    frame.object = object;
    frame.start = pending_.size();
    frame.breaks_before = lines_.top().breaks;
    frame.in_place = in_place;
    open_brackets(object);
    if (!type_of(object).is_plain_data) {
      frames_.push(frame);
      return false;
    }
    // A node of scalars needs no turn on the stack.
    for (const Field* field : type_of(object).all_fields()) {
      const nr_any scalar = read_field(object, *field);
      if (write_label(frame, *field, scalar)) append_literal(pending_, scalar);
    }
    pending_.append(')');
    close(frame);
    return true;
  }

  [[gnu::always_inline]] void open_brackets(const nr_object* object) {
    if (is_node(object)) pending_.append(type_of(object).key_text);
    pending_.append(is_node(object) ? '(' : nr_type_index(object) == NR_INDEX_MAP ? '{' : '[');
  }

  // False if the field is left out.
  [[gnu::always_inline]] bool write_label(Frame& frame, const Field& field, nr_any value) {
    if (is_at_default(field, value)) return false;
    if (std::exchange(frame.wrote_field, true)) pending_.append(", ");
    pending_.append(field.name_text);
    pending_.append('=');
    return true;
  }

  // For what may be shared, or may have a form.
  [[gnu::noinline]] bool write_with_care(nr_any value, int32_t least_precedence, bool in_place) {
    const nr_object* object = value.as.object;
    Shared* counted = is_shared(object) ? shared_.find(object) : nullptr;
    if (counted != nullptr && counted->text.size != 0) {
      write_stand_in(*counted, least_precedence);
      return true;
    }

    Frame frame{};
    frame.object = object;
    // An edge that the first pass missed makes the second sight a shared one.
    frame.shared = counted != nullptr && std::exchange(counted->is_met_again, true);
    frame.in_place = in_place;
    frame.first_part = form_.parts.size();
    frame.has_form = list_parts(object);
    frame.next = frame.has_form ? frame.first_part : 0;
    frame.precedence = frame.has_form ? form_.precedence : INT32_MAX;
    frame.parenthesized = frame.precedence < least_precedence;
    const uint32_t style = frame.has_form ? form_.style : 0;
    frame.repeatable = (style & NR_FORM_REPEATABLE) != 0 || !is_node(object);
    frame.owns_line =
        !one_line_ && (frame.shared || ((style & NR_FORM_STATEMENT) != 0 && !in_place));
    if (frame.parenthesized) pending_.append('(');
    frame.start = pending_.size();
    if (frame.owns_line) lines_.push({frame.start, 0, {}});
    frame.breaks_before = lines_.top().breaks;

    if (value.kind == NR_STRING) {
      append_literal(pending_, value);
      close(frame);
      return true;
    }
    if (!frame.has_form) open_brackets(object);
    frames_.push(frame);
    return false;
  }

  bool is_over_limit() const { return (one_line_ ? pending_ : out_).size() > limit_; }

  // Goes on with the top frame until it ends or a part needs a frame of its own.
  [[gnu::always_inline]] void advance() {
    Frame& frame = frames_.top();
    if (frame.has_form) return advance_form(frame);
    const nr_object* object = frame.object;
    if (is_node(object)) {
      for (const auto fields = type_of(object).all_fields(); frame.next < fields.size();) {
        const Field& field = *fields[frame.next++];
        const nr_any value = read_field(object, field);
        if (write_label(frame, field, value) && !write(value, INT32_MIN, false)) return;
      }
      pending_.append(')');
    } else {
      const bool is_map = nr_type_index(object) == NR_INDEX_MAP;
      for (const size_t count = slot_count(object); frame.next < count;) {
        const size_t slot = frame.next++;
        if (slot != 0) pending_.append(is_map && slot % 2 == 1 ? ':' : ',');
        if (slot != 0) pending_.append(' ');
        if (!write(slot_value(object, slot), INT32_MIN, false) || is_over_limit()) return;
      }
      pending_.append(is_map ? '}' : ']');
    }
    close(frames_.pop());
  }

  void advance_form(Frame& frame) {
    // The parts of the frames above this one have been dropped.
    while (frame.next < form_.parts.size()) {
      const size_t index = frame.next++;
      const Part part = form_.parts[index];
      if (part.kind == Part::kText) {
        pending_.append_escaped(form_.text_of(index), '\0');
      } else if (part.kind == Part::kName) {
        write_name(part, form_.text_of(index));
      } else if (part.kind == Part::kBreak) {
        break_line(part.number);
      } else if (!write(part.value, part.number, part.kind == Part::kValueInPlace) ||
                 is_over_limit()) {
        return;
      }
    }
    form_.drop_parts_from(frame.first_part);
    close(frames_.pop());
  }

  [[gnu::always_inline]] void close(const Frame& frame) {
    if (frame.owns_line || frame.parenthesized || pending_.size() - frame.start > kLongestNested)
      place(frame);
  }

  // Decides whether the finished text stays where it is.
  [[gnu::noinline]] void place(const Frame& frame) {
    const Line line = frame.owns_line ? lines_.pop() : lines_.top();
    const bool whole = line.breaks == frame.breaks_before;
    const size_t size = whole ? pending_.size() - frame.start : 0;
    const bool repeats = frame.shared && frame.repeatable && whole && size <= kLongestRepeated;
    const bool moves = frame.owns_line ? !repeats
                                       : size > kLongestNested && is_node(frame.object) &&
                                             !frame.in_place && !one_line_;
    if (repeats)
      shared_[frame.object] = {names_.keep(pending_.view().substr(frame.start)), frame.precedence,
                               true};
    if (!moves) return pending_.append(frame.parenthesized ? ")" : "");

    const bool is_variable = type_of(frame.object).is(NR_TYPE_VARIABLE) && !frame.has_form;
    const Names::Kept name =
        whole ? names_.add("%", is_variable ? name_of(frame.object) : "") : line.name;
    flush(frame.start, whole ? names_.view(name) : "");
    pending_.truncate(frame.start - (frame.parenthesized ? 1 : 0));
    pending_.append(names_.view(name));
    if (frame.shared) shared_[frame.object] = {name, INT32_MAX, true};
  }

  bool plain_;
  bool one_line_;
  size_t limit_;
  TextBuffer out_;
  TextBuffer pending_;
  nr_form form_;
  Stack<Frame> frames_;
  Stack<Line> lines_;
  int64_t indent_ = 0;
  PointerMap<Shared> shared_;
  Names names_;
  PointerMap<Names::Kept> variable_names_;
  std::vector<Object> kept_;  // A hook may list a temporary, whose address must not come up again.
};

}  // namespace
}  // namespace noderef::impl

nr_error* nr_print(nr_any value, uint32_t flags, size_t limit, nr_string* out) {
  using namespace noderef::impl;
  return noderef::guard([&] {
    need(out, "result pointer");
    *out = Printer(flags, limit).run(need_value(value)).release();
  });
}
