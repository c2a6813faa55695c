#include "terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "errors.h"
#include "generate.h"
#include "invisible.h"

namespace noderef::cli {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kWidestParagraph = 100;
constexpr size_t kNarrowestFold = 28;
// A longer cell pushes the rest of its own row aside instead of widening every row.
constexpr size_t kWidestColumn = 72;

bool pipe_is_closed = false;

void handle_failed_write() {
  if (errno != EPIPE) fail("cannot write to standard output: {}", std::strerror(errno));
  pipe_is_closed = true;
}

bool uses_colour() {
  static const bool colour = [] {
    const char* no_colour = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return is_terminal() && (no_colour == nullptr || *no_colour == '\0') &&
           (terminal == nullptr || std::strcmp(terminal, "dumb") != 0);
  }();
  return colour;
}

size_t terminal_width() {
  static const size_t width = [] {
    winsize size{};
    const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
    return known ? size.ws_col : SIZE_MAX;
  }();
  return width;
}

// fmt pads by display width, and has no other way to ask for it.
size_t width_of(std::string_view text) {
  const size_t field = 2 * text.size() + 1;
  return field + text.size() - fmt::formatted_size("{:<{}}", text, field);
}

}  // namespace

void write(std::string_view bytes) {
  if (pipe_is_closed || bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) handle_failed_write();
}

void write_line(std::string_view bytes) {
  write(bytes);
  if (!bytes.ends_with('\n')) write("\n");
}

void flush() {
  if (!pipe_is_closed && std::fflush(stdout) != 0) handle_failed_write();
}

void report(std::string_view message) {
  std::fprintf(stderr, "noderef: %s\n", printable(message).c_str());
}

std::string printable(std::string_view text, bool keep_layout) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto [size, code_point] = generate::invisible_at(text);
    const bool is_layout = code_point == '\n' || code_point == '\t';
    if (size == 0 || (keep_layout && is_layout)) {
      safe += text.front();
    } else if (is_layout) {
      safe += code_point == '\n' ? "\\n" : "\\t";
    } else {
      safe += fmt::format("\\u{:04x}", code_point);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return safe;
}

bool is_terminal() { return isatty(STDOUT_FILENO) != 0; }

std::string styled(std::string_view text, Style style) {
  static constexpr const char* kCodes[] = {"", "1", "2", "36", "31", "32"};
  if (style == Style::kPlain || text.empty() || !uses_colour()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(style)], printable(text));
}

void write_heading(std::string_view title) { write_line("\n" + styled(title, Style::kBold)); }

void write_paragraph(std::string_view text, std::string_view indent) {
  write(generate::comment(text, indent, std::min(terminal_width(), kWidestParagraph)));
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Table::add(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

void Table::print() const {
  std::vector<size_t> widths(columns_.size());
  std::vector<std::string> header(columns_.size());
  for (size_t column = 0; column < columns_.size(); ++column) {
    for (const auto& row : rows_) widths[column] = std::max(widths[column], width_of(row[column]));
    if (widths[column] != 0 && columns_[column].title != nullptr) {
      header[column] = columns_[column].title;
    }
    widths[column] = std::clamp(widths[column], header[column].size(), kWidestColumn);
  }
  if (!empty() && columns_.front().title != nullptr) print_row(header, widths, true);
  for (const auto& row : rows_) print_row(row, widths, false);
}

void Table::print_row(const std::vector<std::string>& cells, const std::vector<size_t>& widths,
                      bool is_header) const {
  std::string line;
  size_t written = 0;
  size_t start = indent_.size();
  for (size_t column = 0; column < cells.size(); ++column) {
    const std::string& cell = cells[column];
    const Style style = is_header ? Style::kDim : columns_[column].style;
    const size_t width = width_of(cell);
    const size_t slack = std::max(widths[column], width) - width;
    const size_t room = terminal_width() - std::min(start, terminal_width());
    if (column + 1 == cells.size() && width > room) {
      const bool beside = room >= kNarrowestFold;
      const size_t margin = beside ? start : indent_.size() + 2 * kGap;
      bool new_line = !beside;
      for (const std::string& part : generate::wrap(cell, terminal_width() - margin)) {
        line += new_line ? "\n" + std::string(margin, ' ') : std::string(start - written, ' ');
        line += styled(part, style);
        new_line = true;
      }
    } else if (width != 0) {
      const size_t at = start + (columns_[column].right_aligned ? slack : 0);
      line.append(at - written, ' ').append(styled(cell, style));
      written = at + width;
    }
    if (widths[column] != 0) start += width + slack + kGap;
  }
  write_line(line);
}

}  // namespace noderef::cli
