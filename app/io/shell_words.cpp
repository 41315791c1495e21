// Quotes words, and has GLib split a line.
#include "app/io/shell_words.hpp"

#include <glib.h>

#include <algorithm>

#include "gpu/base/error.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {

std::string shell_word(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_=.,:/").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  if (plain) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + '\'';
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::vector<std::string> split_shell_line(const std::string& line) {
  if (trim(line).empty()) return {};
  int count = 0;
  char** parts = nullptr;
  if (g_shell_parse_argv(line.c_str(), &count, &parts, nullptr) == 0)
    throw BadInput(
        "The arguments are read as a shell would. Close each quote, and put # and \\ "
        "in quotes.");
  std::vector<std::string> words(parts, parts + count);
  g_strfreev(parts);
  return words;
}

}  // namespace warpwalk
