// Splits PTX text into tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpwalk::ptx {

struct Token {
  /// A name keeps its dots, as "ld.global.u32" and "%tid.x" do. A directive ends at its next dot.
  enum class Kind : std::uint8_t { name, directive, number, string, sign, end };

  Kind kind = Kind::end;
  std::string_view text;
  int line = 0;
};

struct Number {
  enum class Kind : std::uint8_t { integer, f32, f64 };

  Kind kind = Kind::integer;
  std::uint64_t bits = 0;
};

/// Every failure is a `BadInput` that names the line.
class Lexer {
 public:
  explicit Lexer(std::string_view text, int first_line = 1);

  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }
  Token next();
  /// Takes the token if it has this text.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view name();
  /// With its escapes replaced.
  std::string string();
  /// It may have a minus sign.
  Number number();
  /// A whole number from 0 to `most`.
  std::uint64_t count(std::uint64_t most);

  /// Skips the tokens that are left on this line.
  void skip_line(int line);
  /// Takes all up to and including the next `;`, and returns the text before it.
  std::string_view skip_statement();
  /// At a `{`: takes all up to its `}`, and returns the text between them.
  std::string_view skip_braces();

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void advance();
  /// Skips a comment, if one begins here.
  bool skip_comment();
  void skip_string();

  std::string_view text_;
  std::size_t at_ = 0;
  int line_;
  Token token_;
};

}  // namespace warpwalk::ptx
