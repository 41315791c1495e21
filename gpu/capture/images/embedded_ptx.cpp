// ptxas blanks each `.loc`, so the instructions between two blank lines share a source line. One
// table takes a machine instruction to its line of PTX, and another takes it to its source line.
#include "gpu/capture/images/embedded_ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <map>

#include "gpu/base/text.hpp"
#include "gpu/capture/images/line_table.hpp"

namespace warpwalk::images {
namespace {

constexpr std::string_view text_section = ".nv_debug_ptx_txt";

/// Files and lines: the outermost call first, and the inlined code last.
using InlineStack = std::vector<std::pair<int, std::uint32_t>>;

InlineStack stack_at(const std::vector<LineRow>& rows, std::uint64_t address) {
  InlineStack stack;
  std::uint64_t number =
      std::ranges::upper_bound(rows, address, {}, &LineRow::address) - rows.begin();
  for (; number > 0; number = rows[number - 1].caller)
    stack.emplace_back(rows[number - 1].file, rows[number - 1].line);
  std::ranges::reverse(stack);
  return stack;
}

/// By line of PTX, from 1: the source lines of its machine instructions.
using Origins = std::multimap<std::size_t, InlineStack>;

Origins origins_in(std::string_view section, const LineTable& ptx, const LineTable& source) {
  Origins origins;
  for (const auto& [symbol, rows] : ptx.functions) {
    const auto source_rows = source.functions.find(symbol);
    if (source_rows == source.functions.end()) continue;
    for (const LineRow& row : rows) {
      // In a linked cubin, the file of a row is the section with its text.
      if (section != text_section && ptx.files[row.file] != section) continue;
      if (InlineStack stack = stack_at(source_rows->second, row.address); !stack.empty())
        origins.emplace(row.line, std::move(stack));
    }
  }
  return origins;
}

/// For the lines [begin, end) of PTX.
std::string loc_directives(const Origins& origins, std::size_t begin, std::size_t end) {
  std::map<InlineStack, int> counts;
  for (auto at = origins.lower_bound(begin); at != origins.lower_bound(end); ++at)
    ++counts[at->second];
  if (counts.empty()) return ".loc 1 0 0\n";
  const InlineStack& stack =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  std::string text;
  for (std::size_t depth = 0; depth < stack.size(); ++depth) {
    text += fmt::format(".loc {} {} 0", stack[depth].first, stack[depth].second);
    if (depth > 0)
      text += fmt::format(", function_name .debug_str, inlined_at {} {} 0", stack[depth - 1].first,
                          stack[depth - 1].second);
    text += '\n';
  }
  return text;
}

std::string file_directive(std::size_t number, std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fmt::format(".file {} \"{}\"\n", number, escaped);
}

std::string restore_lines(std::string_view stored, const Origins& origins,
                          const std::vector<std::string>& files) {
  const std::vector<std::string_view> lines = split(stored, '\0');
  std::string text;
  std::ptrdiff_t depth = 0;
  bool in_function = false;  // Braces also enclose a variable's initial values.
  bool is_between_statements = false;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (line.empty()) continue;
    if (in_function && is_between_statements && lines[at - 1].empty() && files.size() > 1) {
      const auto blank = std::find(lines.begin() + at, lines.end(), "");
      text += loc_directives(origins, at + 1, blank - lines.begin() + 1);
    }
    text.append(line).append(1, '\n');
    const std::string_view code = trim(line.substr(0, line.find("//")));
    if (code.empty()) continue;
    if (depth == 0) in_function = code.find('=') == code.npos;
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    in_function = in_function && depth > 0;
    is_between_statements = std::string_view(";:{}").find(code.back()) != code.npos;
  }
  for (std::size_t number = 1; number < files.size(); ++number)
    text += file_directive(number, files[number]);
  return text;
}

}  // namespace

std::vector<std::string> embedded_ptx(const Cubin& cubin) {
  const LineTable ptx(cubin, ".nv_debug_line_sass");
  const LineTable source(cubin, ".debug_line");
  std::vector<std::string> texts;
  for (const std::string_view name : cubin.section_names()) {
    if (name.starts_with(text_section))
      texts.push_back(
          restore_lines(cubin.section(name), origins_in(name, ptx, source), source.files));
  }
  return texts;
}

}  // namespace warpwalk::images
