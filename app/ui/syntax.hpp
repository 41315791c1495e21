// Splits CUDA source into tokens, to colour them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/ui/theme.hpp"

namespace warpwalk {

struct Token {
  enum class Kind : std::uint8_t {
    name,
    keyword,
    type,
    constant,
    string,
    comment,
    directive,
    punctuation
  };

  std::string_view text;
  Kind kind;

  /// In the current theme.
  Colour colour() const;
};

/// A line's tokens without the comment and the spaces at its end.
std::span<const Token> without_last_comment(std::span<const Token> tokens);

/// Takes a file's lines in order, because a comment, a string or a directive can span several.
class Tokenizer {
 public:
  /// The tokens make up the whole line, in order.
  std::vector<Token> next_line(std::string_view line);

 private:
  Token next_token(std::string_view rest, bool starts_line);
  /// Begins a comment or a string, whose opening mark is the first `opener` bytes of `rest`.
  Token open(std::string_view rest, std::size_t opener, Token::Kind kind, std::string closer);
  /// Takes as much of the open comment or string as this line has. Its end is at `from` or later.
  Token take_open(std::string_view rest, std::size_t from);

  Token::Kind open_kind_ = Token::Kind::comment;
  std::string closer_;  ///< What ends the open comment or string; empty if none is open.
  bool in_directive_ = false;
  bool in_include_ = false;
};

}  // namespace warpwalk
