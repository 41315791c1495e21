// Blanks comments and strings, and splits what is left into words.
#include "app/sources/code/bare_code.hpp"

#include <algorithm>
#include <cctype>

namespace warpwalk {

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string bare_code(const SourceFile& file) {
  std::string code;
  for (const std::string_view line : file.lines) code.append(line) += '\n';
  for (std::size_t at = 0; at < code.size(); ++at) {
    std::size_t end = at;
    if (code.compare(at, 2, "//") == 0) end = code.find('\n', at);
    if (code.compare(at, 2, "/*") == 0)
      end = std::min(code.find("*/", at + 2), code.size() - 2) + 2;
    if (code[at] == '"' && (at == 0 || code[at - 1] != '\'')) {
      for (end = at + 1; code[end] != '"' && code[end] != '\n';)
        end += code[end] == '\\' && code[end + 1] != '\n' ? 2 : 1;
      ++end;
    }
    for (std::size_t blank = at; blank < end; ++blank)
      code[blank] = code[blank] == '\n' ? '\n' : ' ';
    at = std::max(at + 1, end) - 1;
  }
  return code;
}

std::vector<std::string_view> words_of(std::string_view code) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0, end = 1; at < code.size(); at = end++) {
    while (is_name_letter(code[at]) && end < code.size() && is_name_letter(code[end])) ++end;
    if (std::isspace(static_cast<unsigned char>(code[at])) == 0)
      words.push_back(code.substr(at, end - at));
  }
  return words;
}

int line_of(std::string_view code, std::string_view word) {
  return static_cast<int>(std::count(code.data(), word.data(), '\n')) + 1;
}

}  // namespace warpwalk
