#include "values/errors.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <numeric>

#include "noderef/dtype.h"
#include "values/text.h"
#include "values/text_buffer.h"

struct nr_error {
  mutable std::atomic<uint32_t> count{1};
  nr_error_kind kind = NR_ERROR_MEMORY;
  std::string message;
  std::string path;
  const void* owner = nullptr;
  std::shared_ptr<void> payload;  // Shared with the errors that add a place to this one.
};

namespace noderef::impl {
namespace {

// Reporting that memory ran out must need none. The message fits a string's inline buffer.
nr_error* out_of_memory() {
  alignas(nr_error) static char storage[sizeof(nr_error)];
  static auto* const error =
      new (storage) nr_error{{1}, NR_ERROR_MEMORY, "out of memory", {}, {}, {}};
  return nr_error_copy(error);
}

template <class Make>
nr_error* new_error(Make make) {
  try {
    return make();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

// Every binding takes a message for UTF-8, though it may quote a path or a name that is not.
std::string as_utf8(const char* given) {
  const std::string_view text = given != nullptr ? given : "";
  if (is_utf8(text)) return std::string(text);
  TextBuffer buffer;
  buffer.append_escaped(text, '\0');
  return std::string(buffer.view());
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t differs = lower(a[i - 1]) != lower(b[j - 1]) ? 1 : 0;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + differs});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

const char* closest(std::string_view name, const char* const* candidates, size_t count) {
  constexpr size_t kLongestName = 200;
  if (name.size() > kLongestName) return nullptr;
  const char* best = nullptr;
  size_t best_distance = std::min<size_t>((name.size() + 2) / 3, 4) + 1;
  for (size_t i = 0; i < count; ++i) {
    const std::string_view whole = need(candidates[i], "candidate");
    // People leave out the prefix of a dotted name. That ranks just behind a whole match.
    const std::string_view last = whole.substr(whole.rfind('.') + 1);
    const size_t distance = std::min(edit_distance(name, whole), edit_distance(name, last) + 1);
    if (distance < best_distance) {
      best = candidates[i];
      best_distance = distance;
    }
  }
  return best;
}

std::string escaped(std::string_view text, char quote) {
  constexpr size_t kLongest = 80;
  const std::string_view shown = cut_utf8(text, kLongest);
  TextBuffer buffer;
  buffer.append(quote);
  buffer.append_escaped(shown, quote);
  if (shown.size() < text.size()) buffer.append("...");
  buffer.append(quote);
  return std::string(buffer.view());
}

std::string describe_object(const nr_object* object) {
  if (object == nullptr) return "a null object";
  const nr_type* type = nr_type_of(object);
  const bool vowel = std::string_view("AEIOU").find(type->key[0]) != std::string_view::npos;
  return fmt::format("{} {}{}", vowel ? "an" : "a", type->key,
                     (type->flags & NR_TYPE_STAND_IN) != 0 ? " stand-in" : "");
}

}  // namespace

void fail_with(nr_error_kind kind, const std::string& message) { throw Error(kind, message); }

void fail_null(const char* argument) { fail(NR_ERROR_VALUE, "the {} is null", argument); }

std::string describe(nr_any value) {
  switch (value.kind) {
    case NR_NONE: return "none";
    case NR_BOOL: return value.as.integer != 0 ? "the bool true" : "the bool false";
    case NR_INT: return fmt::format("the int {}", value.as.integer);
    case NR_UINT: return fmt::format("the int {}", value.as.bits);
    case NR_FLOAT: {
      TextBuffer buffer;
      buffer.append_real(value.as.real);
      return fmt::format("the float {}", buffer.view());
    }
    case NR_DTYPE: return "the dtype " + DataType::of(value.as.dtype).str();
    case NR_DEVICE: return "the device " + Device::of(value.as.device).str();
    case NR_POINTER: return "a pointer";
    case NR_ABSENT: return "nothing";
    case NR_STRING:
      if (!is_well_formed(value)) return "a string";
      return "the string " + escaped(Traits<String>::read(value), '"');
    case NR_OBJECT: return describe_object(value.as.object);
    default: return fmt::format("a value of the unknown kind {}", value.kind);
  }
}

std::string in_quotes(std::string_view text) { return escaped(text, '\''); }

std::string did_you_mean(std::string_view name, const std::vector<const char*>& candidates) {
  const char* best = closest(name, candidates.data(), candidates.size());
  return best != nullptr ? fmt::format(" Did you mean '{}'?", best) : "";
}

}  // namespace noderef::impl

using namespace noderef::impl;

nr_error* nr_error_new(nr_error_kind kind, const char* message) {
  return new_error([&] { return new nr_error{{1}, kind, as_utf8(message), {}, {}, {}}; });
}

nr_error* nr_error_new_foreign(nr_error_kind kind, const char* message, const void* owner,
                               void* payload, nr_release_fn release) {
  return new_error([&] {
    const std::shared_ptr<void> held(payload, release != nullptr ? release : +[](void*) {});
    return new nr_error{{1}, kind, as_utf8(message), {}, owner, held};
  });
}

nr_error* nr_error_at(nr_error* error, const char* place, const char* path) {
  if (error == nullptr || place == nullptr) return error;
  nr_error* placed = new_error([&] {
    return new nr_error{{1},
                        error->kind,
                        as_utf8(place) + ": " + error->message,
                        path != nullptr ? as_utf8(path) : error->path,
                        error->owner,
                        error->payload};
  });
  nr_error_free(error);
  return placed;
}

nr_error* nr_error_copy(const nr_error* error) {
  if (error != nullptr) error->count.fetch_add(1, std::memory_order_relaxed);
  return const_cast<nr_error*>(error);
}

void nr_error_free(nr_error* error) {
  if (error != nullptr && error->count.fetch_sub(1, std::memory_order_acq_rel) == 1) delete error;
}

nr_error_kind nr_error_kind_of(const nr_error* error) {
  return error != nullptr ? error->kind : NR_ERROR_RUNTIME;
}

const char* nr_error_kind_name(nr_error_kind kind) {
  static constexpr std::array kNames = {"runtime", "type",   "value", "overflow", "key",
                                        "index",   "format", "io",    "conflict", "memory"};
  return static_cast<size_t>(kind) < kNames.size() ? kNames[kind] : "unknown";
}

const char* nr_error_message(const nr_error* error) {
  return error != nullptr ? error->message.c_str() : "";
}

const char* nr_error_path(const nr_error* error) {
  return error != nullptr ? error->path.c_str() : "";
}

void* nr_error_payload(const nr_error* error, const void* owner) {
  return error != nullptr && error->owner == owner ? error->payload.get() : nullptr;
}

const char* nr_suggest(const char* name, const char* const* candidates, size_t count) {
  const char* best = nullptr;
  nr_error_free(noderef::guard([&] {
    best = closest(need(name, "name"), need(candidates, count, "list of candidates"), count);
  }));
  return best;
}
