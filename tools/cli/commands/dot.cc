#include "command.h"
#include "diagram.h"
#include "errors.h"
#include "files.h"
#include "noderef/compare.h"
#include "terminal.h"

namespace noderef::cli {
namespace {

constexpr Option kLimit = {"--limit", "N",
                           "Draw the N boxes nearest to the root. The default is 2000."};

// Text inside an HTML-like label, where Graphviz still expands escapes such as \N.
std::string label_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case ']': escaped += "&#93;"; break;
      case '\\': escaped += "\\\\"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

// Boxes of one title have one colour, in every drawing.
const char* colour_of(std::string_view title) {
  static constexpr const char* kColours[] = {"#dbeafe", "#dcfce7", "#fef3c7", "#fce7f3",
                                             "#ede9fe", "#cffafe", "#ffedd5"};
  size_t sum = 0;
  for (const char c : title) sum += static_cast<unsigned char>(c);
  return kColours[sum % std::size(kColours)];
}

std::string box_text(size_t number, const Box& box) {
  if (box.title.empty())
    return fmt::format("  n{} [label=\"…\", shape=plain, style=\"\"];\n", number);
  std::string title = fmt::format("<b>{}</b>", label_text(box.title));
  if (!box.subtitle.empty()) {
    title += fmt::format(R"(  <font color="#6b7280" point-size="9">{}</font>)",
                         label_text(box.subtitle));
  }
  std::string rows = fmt::format(R"(<tr><td align="left">{}</td></tr>)", title);
  for (const std::string& line : box.lines) {
    rows += fmt::format(R"(<tr><td align="left"><font point-size="10">{}</font></td></tr>)",
                        label_text(line));
  }
  return fmt::format(
      "  n{} [fillcolor=\"{}\", label=<<table border=\"0\" cellspacing=\"0\" "
      "cellpadding=\"1\">{}</table>>];\n",
      number, box.is_variable ? "#ffffff" : colour_of(box.title), rows);
}

std::string dot_text(const Diagram& diagram) {
  std::string text =
      "digraph noderef {\n"
      "  graph [nodesep=0.35, ranksep=0.15];\n"
      "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, height=0.3,"
      " margin=\"0.14,0.06\", color=\"#6b7280\"];\n"
      "  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7, color=\"#4b5563\","
      " fontcolor=\"#4b5563\"];\n";
  for (size_t number = 0; number < diagram.boxes.size(); ++number) {
    text += box_text(number, diagram.boxes[number]);
  }
  for (const Arrow& arrow : diagram.arrows) {
    const std::string label =
        arrow.label.empty() ? "" : fmt::format(" [label=<&#160;{}>]", label_text(arrow.label));
    text += fmt::format("  n{} -> n{}{};\n", arrow.from, arrow.to, label);
  }
  return text + "}\n";
}

Status run(const Invocation& invocation) {
  const size_t limit = invocation.number(kLimit, 2000);
  const Any root = load_file(invocation.operands[0]);
  const char* path = invocation.operands.size() > 1 ? invocation.operands[1].c_str() : "";
  const Diagram diagram = make_diagram(get_path(root, path), limit);
  write_text(invocation, dot_text(diagram));
  if (diagram.is_cut && !invocation.has(kLimit)) {
    report(fmt::format("drew the {} boxes nearest to the root. Give a PATH, or raise --limit.",
                       limit));
  }
  return Status::kFine;
}

}  // namespace

extern const Command kDotCommand = {
    .name = "dot",
    .operands = {"FILE", "[PATH]"},
    .summary = "Draw a graph, or its part at a path, for Graphviz.",
    .details =
        "Arrows run from a value to its user. Attrs, types, constants and variables that are used "
        "once are folded into their user's box. Ignored fields and defaults are left out.",
    .options = {kLimit, kOutput},
    .examples = {"dot model.json | dot -Tsvg > model.svg",
                 "dot model.json 'functions[\"main\"].body' --limit 12 -o tail.dot"},
    .run = run};

}  // namespace noderef::cli
