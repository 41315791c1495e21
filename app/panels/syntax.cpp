// Splits a line into words, numbers, strings, a comment and the rest.
#include "app/panels/syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace warpwalk {
namespace {

constexpr std::array keywords = {"auto",     "break",    "class",  "const",    "constexpr",
                                 "continue", "do",       "else",   "enum",     "for",
                                 "if",       "include",  "inline", "operator", "return",
                                 "struct",   "template", "using",  "while"};
constexpr std::array types = {"bool", "char",   "double",   "float",    "int",
                              "long", "uchar4", "uint64_t", "unsigned", "void"};
constexpr std::array constants = {"blockDim", "blockIdx", "false", "gridDim", "threadIdx", "true"};

bool is_in_word(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

Colour colour_of_word(std::string_view word) {
  const auto among = [word](const auto& words) {
    return std::ranges::find(words, word) != words.end();
  };
  const bool shouted = word.size() > 2 && std::ranges::none_of(word, [](unsigned char letter) {
                         return std::islower(letter) != 0;
                       });
  if (among(keywords) || word.starts_with("__") || word.starts_with("atomic"))
    return theme::keyword;
  if (among(constants) || shouted || std::isdigit(static_cast<unsigned char>(word[0])) != 0)
    return theme::number;
  return among(types) || std::isupper(static_cast<unsigned char>(word[0])) != 0 ? theme::type
                                                                                : theme::text;
}

}  // namespace

std::vector<Token> colour_line(std::string_view line) {
  std::vector<Token> tokens;
  while (!line.empty()) {
    Token token{line.substr(0, 1), theme::secondary};
    if (line.starts_with("//")) {
      token = {line, mix(theme::muted, theme::secondary, 0.5F)};
    } else if (line[0] == '"') {
      token = {line.substr(0, std::min(line.find('"', 1), line.size() - 1) + 1), theme::number};
    } else if (is_in_word(line[0])) {
      token.text = line.substr(0, std::ranges::find_if_not(line, is_in_word) - line.begin());
      token.colour = colour_of_word(token.text);
    } else if (static_cast<unsigned char>(line[0]) >= 0x80) {
      token.text = line;
    }
    tokens.push_back(token);
    line.remove_prefix(token.text.size());
  }
  return tokens;
}

}  // namespace warpwalk
