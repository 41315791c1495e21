// The lessons' Markdown, and the colours of source code.
#include "app/lessons/prose.hpp"
#include "app/ui/syntax.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

/// A line for each paragraph, with {bold} and |code| marked so.
std::string prose_of(std::string_view markdown) {
  std::string shown;
  for (const Paragraph& paragraph : parse_prose(markdown)) {
    if (paragraph.listed) shown += "• ";
    for (const auto& [text, style] : paragraph.phrases) {
      shown += style == Phrase::Style::strong ? fmt::format("{{{}}}", text)
               : style == Phrase::Style::code ? fmt::format("|{}|", text)
                                              : text;
    }
    shown += '\n';
  }
  return shown;
}

TEST(Markdown, HasParagraphsListsBoldAndCode) {
  EXPECT_EQ(
      prose_of("One **two\nthree**, `a\nb`.  \r\n\n\nNext:\n- é\ngoes on\n  - b\n\n- c\n\nEnd"),
      "One {two three}, |a b|.\nNext:\n• é goes on\n• b\n• c\nEnd\n");
  EXPECT_EQ(prose_of("**(a)**b **Note: **c `**d**` ` e `"), "{(a)}b {Note: }c |**d**| | e |\n");
  EXPECT_EQ(prose_of("**a****b**`c``d`"), "{ab}|cd|\n");
  EXPECT_EQ(prose_of(" \n"), "");
}

TEST(Markdown, TheOtherMarksArePlainTextInFormat1) {
  for (const std::string text :
       {"2*i*n and _a_ and __shared__", "Span<int> <b>x</b>", "a[i](j) ![k](l)", "[a]: b", "1. one",
        "* two", "+ three", "### four", "---", "~~~", "-1", "a\\*b\\", "&amp;", "2 ** 3", "a ` b"})
    EXPECT_EQ(prose_of(text), text + "\n");
  EXPECT_EQ(prose_of("    a\n==="), "a ===\n");
}

/// The tokens of this kind in these lines, with | after each.
std::string tokens_of(Token::Kind kind, const std::vector<std::string_view>& lines) {
  Tokenizer tokenizer;
  std::string found;
  for (const std::string_view line : lines) {
    std::string whole;
    for (const Token& token : tokenizer.next_line(line)) {
      whole += token.text;
      if (token.kind == kind) found.append(token.text) += '|';
    }
    EXPECT_EQ(whole, line);
  }
  return found;
}

TEST(Syntax, CommentsSpanLinesAndDoNotBeginInStrings) {
  const auto comments = [](const std::vector<std::string_view>& lines) {
    return tokens_of(Token::Kind::comment, lines);
  };
  EXPECT_EQ(comments({"a /* b */ c /*/ d", "", "\" // e */ f // g"}),
            "/* b */|/*/ d|\" // e */|// g|");
  EXPECT_EQ(comments({"// a /* \\", "b", "c"}), "// a /* \\|b|");
  EXPECT_EQ(comments({"f(\"/* //\", '\"'); // é"}), "// é|");
}

TEST(Syntax, StringsHaveEscapesAndMayBeRaw) {
  const auto strings = [](const std::vector<std::string_view>& lines) {
    return tokens_of(Token::Kind::string, lines);
  };
  EXPECT_EQ(strings({R"(f("a\"b", "c\\", '\'', 1'000, 'é');)"}), R"("a\"b"|"c\\"|'\''|'é'|)");
  EXPECT_EQ(strings({"\"a\\", "b\" c", "\"open", "d"}), "\"a\\|b\"|\"open|");
  EXPECT_EQ(strings({"s = R\"x(a)\"", "// \\)x\" + b"}), "R\"x(a)\"|// \\)x\"|");
}

TEST(Syntax, DirectivesBeginLines) {
  const std::vector<std::string_view> lines = {"#include <cub/cub.cuh>",
                                               "  # pragma unroll",
                                               "#define NAME(x) \\",
                                               "  #x",
                                               "#if A < 2 // b",
                                               "#",
                                               "int include;"};
  EXPECT_EQ(tokens_of(Token::Kind::directive, lines), "#include|# pragma|#define|#if|#|");
  EXPECT_EQ(tokens_of(Token::Kind::string, lines), "<cub/cub.cuh>|");
  EXPECT_EQ(tokens_of(Token::Kind::name, lines), "unroll|x|x|include|");
}

TEST(Syntax, WordsAndNumbersAreWhole) {
  const std::vector<std::string_view> line = {
      "__global__ void größe(size_t n) { return 1.5e-3f-.5; }"};
  EXPECT_EQ(tokens_of(Token::Kind::keyword, line), "__global__|return|");
  EXPECT_EQ(tokens_of(Token::Kind::type, line), "void|size_t|");
  EXPECT_EQ(tokens_of(Token::Kind::name, line), "größe|n|");
  EXPECT_EQ(tokens_of(Token::Kind::constant, line), "1.5e-3f|.5|");
}

}  // namespace
}  // namespace warpwalk
