// Reads tokens and numbers, and skips bodies without reading their tokens.
#include "gpu/ptx/parse/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "gpu/base/error.hpp"

namespace warpwalk::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }
constexpr bool is_name_part(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

template <class T, class... Format>
bool read_whole(std::string_view text, T& value, Format... format) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, format...);
  return error == std::errc() && stop == end;
}

bool read_number(std::string_view text, Number& number) {
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? Number::Kind::f32 : Number::Kind::f64;
    return read_whole(text.substr(2), number.bits, 16);
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    const bool valid = read_whole(text, value);
    number = {Number::Kind::f64, std::bit_cast<std::uint64_t>(value)};
    return valid;
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x' || prefix == 'b')
    return read_whole(text.substr(2), number.bits, prefix == 'x' ? 16 : 2);
  return read_whole(text, number.bits, text.starts_with('0') ? 8 : 10);
}

}  // namespace

Lexer::Lexer(std::string_view text, int first_line) : text_(text), line_(first_line) { advance(); }

void Lexer::fail(std::string_view problem) const {
  throw BadInput(fmt::format("Line {} of the PTX is not valid: {}.", token_.line, problem));
}

bool Lexer::skip_comment() {
  if (text_[at_] != '/' || at_ + 1 == text_.size()) return false;
  if (text_[at_ + 1] == '/') {
    at_ = std::min(text_.find('\n', at_), text_.size());
    return true;
  }
  if (text_[at_ + 1] != '*') return false;
  const std::size_t end = text_.find("*/", at_ + 2);
  if (end == std::string_view::npos) fail("a comment does not end");
  line_ += static_cast<int>(std::count(&text_[at_], &text_[end], '\n'));
  at_ = end + 2;
  return true;
}

void Lexer::skip_string() {
  for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) at_ += text_[at_] == '\\' ? 1 : 0;
  if (at_++ >= text_.size()) fail("a string does not end");
}

void Lexer::advance() {
  while (at_ < text_.size()) {
    if (static_cast<unsigned char>(text_[at_]) <= ' ') {
      line_ += text_[at_++] == '\n' ? 1 : 0;
    } else if (!skip_comment()) {
      break;
    }
  }
  const std::size_t begin = at_;
  const auto ahead = [&](std::size_t by) {
    return at_ + by < text_.size() ? text_[at_ + by] : '\0';
  };
  const char first = ahead(0);
  Token::Kind kind = Token::Kind::sign;
  if (at_ == text_.size()) {
    kind = Token::Kind::end;
  } else if (first == '"') {
    kind = Token::Kind::string;
    skip_string();
  } else if (first == '.' || first == '%' || is_name_part(first)) {
    kind = first == '.'      ? Token::Kind::directive
           : is_digit(first) ? Token::Kind::number
                             : Token::Kind::name;
    for (++at_;; ++at_) {
      const char c = ahead(0);
      if (is_name_part(c) || (c == '.' && first != '.')) continue;
      if (c == ':' && ahead(1) == ':') {
        ++at_;
      } else if (kind != Token::Kind::number || (c != '-' && c != '+') ||
                 (text_[at_ - 1] | ' ') != 'e' || is_letter(text_[begin + 1])) {
        break;
      }
    }
  } else {
    ++at_;
  }
  token_ = {kind, text_.substr(begin, at_ - begin), line_};
}

Token Lexer::next() {
  if (at(Token::Kind::end)) fail("it ends too early");
  const Token taken = token_;
  advance();
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("'{}' should come before '{:.40}'", text, token_.text));
}

std::string_view Lexer::name() {
  if (!at(Token::Kind::name)) fail(fmt::format("'{:.40}' is not a name", token_.text));
  return next().text;
}

std::string Lexer::string() {
  if (!at(Token::Kind::string)) fail("a string is missing");
  const std::string_view quoted = next().text;
  std::string text;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    unsigned code = 0;
    if (quoted[at] != '\\') {
      text += quoted[at];
    } else if (read_whole(quoted.substr(at + 1, 3), code, 8)) {
      text += static_cast<char>(code);
      at += 3;
    } else {
      text += quoted[++at];
    }
  }
  return text;
}

Number Lexer::number() {
  const bool negative = accept("-");
  Number number;
  if (!at(Token::Kind::number) || !read_number(token_.text, number))
    fail(fmt::format("'{:.40}' is not a number", token_.text));
  advance();
  if (!negative) return number;
  const int sign_bit = number.kind == Number::Kind::f32 ? 31 : 63;
  number.bits = number.kind == Number::Kind::integer ? -number.bits
                                                     : number.bits ^ std::uint64_t{1} << sign_bit;
  return number;
}

std::uint64_t Lexer::count(std::uint64_t most) {
  const Number read = number();
  if (read.kind != Number::Kind::integer || read.bits > most)
    fail(fmt::format("a number exceeds the limit of {}", most));
  return read.bits;
}

void Lexer::skip_line(int line) {
  while (!at(Token::Kind::end) && token_.line == line) advance();
}

std::string_view Lexer::skip_statement() {
  const char* begin = token_.text.data();
  while (!at(";")) next();
  return {begin, next().text.data()};
}

std::string_view Lexer::skip_braces() {
  if (!at("{")) expect("{");
  const std::size_t begin = at_;
  for (int depth = 1; depth > 0;) {
    if (at_ == text_.size()) fail("a '{' has no '}'");
    const char c = text_[at_];
    if (c == '"') {
      skip_string();
    } else if (c != '/' || !skip_comment()) {
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      line_ += c == '\n' ? 1 : 0;
      ++at_;
    }
  }
  const std::string_view inside = text_.substr(begin, at_ - 1 - begin);
  advance();
  return inside;
}

}  // namespace warpwalk::ptx
