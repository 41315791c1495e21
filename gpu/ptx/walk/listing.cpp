// Reads a function's text a line at a time, as compilers write it.
#include "gpu/ptx/walk/listing.hpp"

#include <algorithm>
#include <charconv>

namespace warpwalk::ptx::walk {
namespace {

constexpr std::size_t longest_statement = 400;

std::string_view without_blanks(std::string_view text) {
  text = text.substr(0, text.find("//"));
  const std::size_t first = text.find_first_not_of(" \t\r");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

int number_in(std::string_view word) {
  int number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

/// From the opcode on, or nothing if there are several statements.
std::string_view unguarded(std::string_view statement) {
  if (std::ranges::count(statement, ';') > 1) return {};
  if (!statement.starts_with('@')) return statement;
  return statement.substr(std::min(statement.find(' '), statement.size() - 1) + 1);
}

/// The statement that begins at `lines[first]`, on one line and with single spaces.
std::string statement_at(const std::vector<std::string_view>& lines, std::size_t first) {
  std::string text;
  for (std::size_t at = first; at < lines.size() && text.size() < longest_statement; ++at) {
    for (const std::string_view word : words_of(lines[at].substr(0, longest_statement), " \t"))
      text.append(text.empty() || text.back() == '(' || word[0] == ')' ? "" : " ").append(word);
    if (lines[at].find(';') != std::string_view::npos) break;
  }
  return text;
}

}  // namespace

Listing::Listing(const Kernel& kernel, const Routine& routine) {
  std::vector<std::string_view> lines;
  for (std::string_view rest = routine.function->body; !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    lines.push_back(without_blanks(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  // The decoder adds the last instruction.
  const int last = routine.end - 1;
  int pc = routine.begin;
  int column = 0;
  bool has_line = true;
  std::vector<std::string_view> targets;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view text = lines[at];
    const int line = routine.function->body_line + static_cast<int>(at);
    if (pc < last && kernel.code[pc].ptx_line <= line) {
      const int first = pc;
      while (pc < last && kernel.code[pc].ptx_line <= line) ++pc;
      statements.push_back({line, first, pc, statement_at(lines, at), column, has_line});
      if (kernel.code[pc - 1].op == Op::branch && text.size() > 1)
        targets.push_back(words_of(text, " \t;").back());
    } else if (text.starts_with(".loc") && !text.starts_with(".local")) {
      const std::vector<std::string_view> words = words_of(text, " \t,");
      has_line = words.size() > 2 && number_in(words[2]) > 0;
      column = words.size() > 3 ? number_in(words[3]) : 0;
    } else if (text.ends_with(':')) {
      labels.emplace(text.substr(0, text.size() - 1), Label{line, pc});
    }
  }
  for (const std::string_view target : targets) {
    if (const auto found = labels.find(target); found != labels.end())
      found->second.is_target = true;
  }
}

const Listing::Label* Listing::label(std::string_view name) const {
  const auto found = labels.find(name);
  return found == labels.end() ? nullptr : &found->second;
}

std::vector<std::string_view> written_registers(std::string_view statement) {
  std::string_view rest = unguarded(statement);
  rest.remove_prefix(std::min(rest.find(' '), rest.size()));
  rest = without_blanks(rest);
  if (rest.starts_with('[') || rest.starts_with('(')) return {};
  return words_of(rest.substr(0, rest.find(rest.starts_with('{') ? '}' : ',')), "{ ,|;");
}

std::string_view operation_name(std::string_view statement) {
  const std::vector<std::string_view> words = words_of(unguarded(statement), " ,;");
  if (words.empty()) return {};
  const std::string_view name = words[0].substr(0, words[0].find('.'));
  if (name != "call") return name;
  const auto callee = std::find_if(words.begin() + 1, words.end(),
                                   [](std::string_view word) { return word[0] != '('; });
  return callee == words.end() ? std::string_view() : *callee;
}

}  // namespace warpwalk::ptx::walk
