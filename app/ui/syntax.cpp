// Recognizes comments, strings, preprocessor directives, numbers and words.
#include "app/ui/syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace warpwalk {
namespace {

constexpr std::array keywords = {
    "alignas",  "asm",      "auto",      "break",         "case",
    "catch",    "class",    "const",     "const_cast",    "constexpr",
    "continue", "decltype", "default",   "delete",        "do",
    "else",     "enum",     "explicit",  "extern",        "for",
    "goto",     "if",       "inline",    "namespace",     "new",
    "operator", "private",  "protected", "public",        "reinterpret_cast",
    "return",   "sizeof",   "static",    "static_assert", "static_cast",
    "struct",   "switch",   "template",  "this",          "throw",
    "try",      "typedef",  "typename",  "union",         "using",
    "virtual",  "volatile", "while"};
constexpr std::array types = {"bool",   "char",   "dim3",   "double", "float", "float2",   "float3",
                              "float4", "half",   "int",    "int2",   "int3",  "int4",     "long",
                              "short",  "signed", "uchar4", "uint2",  "uint4", "unsigned", "void"};
constexpr std::array constants = {"blockDim", "blockIdx",  "false", "gridDim",
                                  "nullptr",  "threadIdx", "true",  "warpSize"};
constexpr std::array raw_string_prefixes = {"R", "LR", "uR", "UR", "u8R"};

bool is_digit(unsigned char character) { return std::isdigit(character) != 0; }

/// Bytes from 0x80 up belong to UTF-8 characters, which must stay whole.
bool is_in_word(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_' || character >= 0x80;
}

bool is_among(std::string_view word, const auto& words) {
  return std::ranges::find(words, word) != words.end();
}

Token::Kind kind_of_word(std::string_view word) {
  const bool is_capitalized = std::isupper(static_cast<unsigned char>(word[0])) != 0;
  const bool is_macro =
      is_capitalized && word.size() > 2 &&
      std::ranges::none_of(word, [](unsigned char letter) { return std::islower(letter) != 0; });
  if (is_among(word, keywords) || word.starts_with("__") || word.starts_with("atomic"))
    return Token::Kind::keyword;
  if (is_among(word, constants) || is_macro) return Token::Kind::constant;
  return is_among(word, types) || is_capitalized || word.ends_with("_t") ? Token::Kind::type
                                                                         : Token::Kind::name;
}

/// A number may hold a point, digit separators and an exponent's sign, as in 1'000.5e-3f.
std::size_t number_length(std::string_view text) {
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const char next = text[end];
    const bool is_sign = (next == '+' || next == '-') &&
                         std::string_view("eEpP").find(text[end - 1]) != std::string_view::npos;
    if (!is_in_word(next) && next != '.' && next != '\'' && !is_sign) break;
  }
  return end;
}

std::size_t end_of_word(std::string_view text, std::size_t from) {
  while (from < text.size() && is_in_word(text[from])) ++from;
  return std::min(from, text.size());
}

}  // namespace

Colour Token::colour() const {
  switch (kind) {
    case Kind::name:
      return theme::text;
    case Kind::keyword:
    case Kind::directive:
      return theme::keyword;
    case Kind::type:
      return theme::type;
    case Kind::constant:
    case Kind::string:
      return theme::number;
    case Kind::comment:
      return mix(theme::muted, theme::secondary, 0.5F);
    default:
      return theme::secondary;
  }
}

Token Tokenizer::open(std::string_view rest, std::size_t opener, Token::Kind kind,
                      std::string closer) {
  open_kind_ = kind;
  closer_ = std::move(closer);
  return take_open(rest, opener);
}

Token Tokenizer::take_open(std::string_view rest, std::size_t from) {
  const bool has_escapes = closer_ == "\"" || closer_ == "'";
  for (std::size_t at = from; at < rest.size(); ++at) {
    if (rest.substr(at).starts_with(closer_))
      return {rest.substr(0, at + std::exchange(closer_, "").size()), open_kind_};
    if (has_escapes && rest[at] == '\\') ++at;
  }
  return {rest, open_kind_};
}

Token Tokenizer::next_token(std::string_view rest, bool starts_line) {
  using Kind = Token::Kind;
  if (!closer_.empty()) return take_open(rest, 0);
  if (rest.starts_with("//")) return open(rest, 2, Kind::comment, "\n");
  if (rest.starts_with("/*")) return open(rest, 2, Kind::comment, "*/");
  if (rest[0] == '"' || rest[0] == '\'') return open(rest, 1, Kind::string, {rest[0]});
  if (rest[0] == '<' && in_include_) return open(rest, 1, Kind::string, ">");
  if (rest[0] == '#' && starts_line && !in_directive_) {
    const std::string_view directive =
        rest.substr(0, end_of_word(rest, rest.find_first_not_of(" \t", 1)));
    in_directive_ = true;
    in_include_ = directive.ends_with("include");
    return {directive, Kind::directive};
  }
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
    return {rest.substr(0, number_length(rest)), Kind::constant};
  const std::string_view word = rest.substr(0, end_of_word(rest, 0));
  if (word.empty()) return {rest.substr(0, 1), Kind::punctuation};
  if (is_among(word, raw_string_prefixes) && rest.substr(word.size()).starts_with('"')) {
    if (const std::size_t bracket = rest.find('('); bracket != std::string_view::npos) {
      std::string closer(")");
      closer.append(rest.substr(word.size() + 1, bracket - word.size() - 1)) += '"';
      return open(rest, bracket + 1, Kind::string, std::move(closer));
    }
  }
  return {word, kind_of_word(word)};
}

std::span<const Token> without_last_comment(std::span<const Token> tokens) {
  while (!tokens.empty() && (tokens.back().kind == Token::Kind::comment ||
                             tokens.back().text.find_first_not_of(" \t") == std::string_view::npos))
    tokens = tokens.first(tokens.size() - 1);
  return tokens;
}

std::vector<Token> Tokenizer::next_line(std::string_view line) {
  std::vector<Token> tokens;
  bool starts_line = true;
  for (std::string_view rest = line; !rest.empty(); rest.remove_prefix(tokens.back().text.size())) {
    const Token& token = tokens.emplace_back(next_token(rest, starts_line));
    starts_line = starts_line &&
                  (token.kind == Token::Kind::comment || token.text == " " || token.text == "\t");
  }
  if (!line.ends_with('\\')) {
    // Only a block comment and a raw string go on without a backslash. Their closers are longer.
    if (closer_.size() == 1) closer_.clear();
    in_directive_ = in_include_ = false;
  }
  return tokens;
}

}  // namespace warpwalk
