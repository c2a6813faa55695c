// Standard output and standard error, for people.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace noderef::cli {

// Writes the bytes as they are. Once the reader has closed the pipe, output is dropped quietly, so
// that the exit status still tells the result. Any other failure throws.
void write(std::string_view bytes);
void write_line(std::string_view bytes = "");
void flush();

// "noderef: MESSAGE", as one line on standard error.
void report(std::string_view message);

// Spells out the characters that a terminal would act on, and line breaks and tabs unless
// `keep_layout`. In a JSON string the result means the same.
std::string printable(std::string_view text, bool keep_layout = false);

bool is_terminal();

enum class Style { kPlain, kBold, kDim, kName, kRemoved, kAdded };

// Printable text, in colour if standard output is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style);

// An empty line, then the title.
void write_heading(std::string_view title);

// Text folded to the terminal's width.
void write_paragraph(std::string_view text, std::string_view indent = "");

// "1 node", "2 nodes".
std::string counted(size_t count, std::string_view noun);

struct Column {
  Style style = Style::kPlain;
  bool right_aligned = false;
  const char* title = nullptr;
};

// Aligned columns. Those with no text are left out. On a terminal the last one is folded, and goes
// below its row if there is no room beside it; otherwise a row is always one line.
class Table {
 public:
  explicit Table(std::vector<Column> columns, std::string_view indent = "")
      : columns_(std::move(columns)), indent_(indent) {}

  void add(std::vector<std::string> cells);
  bool empty() const { return rows_.empty(); }
  void print() const;

 private:
  void print_row(const std::vector<std::string>& cells, const std::vector<size_t>& widths,
                 bool is_header) const;

  std::vector<Column> columns_;
  std::string indent_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace noderef::cli
