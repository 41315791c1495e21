// Tables as people save them: each gives the right numbers, or a message that names the cause.
#include "app/io/text.hpp"
#include "tests/support/reading.hpp"
#include "tests/support/samples.hpp"

namespace warpwalk {
namespace {

using namespace std::string_literals;

struct TableCase {
  std::string text;
  const char* columns;
  Numbers numbers;
  const char* note = nullptr;  ///< Part of a note that it must give.
};

void expect_tables(InputKind kind, const std::vector<TableCase>& cases) {
  for (const auto& [text, columns, numbers, note] : cases) {
    SCOPED_TRACE(text.substr(0, 100));
    Input input;
    const std::string& bytes = text;
    const char* named = columns;
    EXPECT_EQ(error_of([&] { input = read_as("a.csv", bytes, kind, named); }), "no error");
    EXPECT_EQ(input.numbers, numbers);
    if (note != nullptr) {
      EXPECT_PRED2(mentions, notes_of(input), note);
    }
  }
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Tables, ColumnsAreChosenByNameOrNumberPastQuotedFields) {
  const std::string table = "name,Lat,lon\r\n\"Union, \"\"East\"\"\",1.5,-2\r\nWest,3,4e1\r\n";
  EXPECT_EQ(read_as("a.csv", table, InputKind::numbers, "LAT").numbers, (Numbers{1.5, 3}));
  EXPECT_EQ(read_as("a.csv", table, InputKind::points, "3,2").numbers, (Numbers{-2, 1.5, 40, 3}));
  EXPECT_PRED2(mentions, refusal_of("a.csv", table, InputKind::numbers, "height"), "height");
}

TEST(Tables, ComeInTheShapesThatPeopleSave) {
  for (const char* table :
       {"1.5\n2\n3\n", "1.5,2,3", "\uFEFFvalue\n1.5\n\n2\n3", "# a note\n1.5 2 3\n",
        "# my three keys\n1.5 2 3\n", "a;b\n1,5;x\n2;y\n3;z\n", "keys\n1.5,2,3\n", "1,5\n2\n3\n",
        "v\n1,5\n2,0\n3,0\n", "sep=;\nn;v\na;1,5\nb;2\nc;3\n",
        "Rows,3\nn,t,v\na,b,1.5\na,b,2\na,b,3", "#created,2019\nn,v\na,1.5\nb,2\nc,3\n",
        ",v\n0,1.5\n1,2\n2,3\n"})
    expect_tables(InputKind::numbers, {{table, "", {1.5, 2, 3}}});
}

TEST(Tables, ALineWithACommentMarkIsDataIfItFits) {
  expect_tables(
      InputKind::numbers,
      {{"song,plays\nOne,30\n#9,10\nTwo,20\n", "plays", {30, 10, 20}, "as data (on line 3)"},
       {"song,plays\n#9,10\nTwo,20\n", "", {10, 20}},
       {"colour,n\n#ff0000,5\n#00ff00,6\n", "n", {5, 6}},
       {"#ff0000,5\n#00ff00,6\nred,7\n", "", {5, 6, 7}},
       {"#ff0000 5\n#00ff00 6\n", "", {5, 6}},
       {"#,v\n1,5\n2,6\n", "v", {5, 6}},
       {"n,v\na,1\n# a \"note, with, commas\nb,2\n", "v", {1, 2}, "1 comment (on line 3)"},
       {"n v\na 1\n# 5\nb 2\n", "v", {1, 2}, "1 comment"},
       {"x,y\n1,2\n# 3,4\n5,6\n", "y", {2, 6}, "1 comment"},
       {"x,y\n1,2\n#3,4\n5,6\n", "x", {1, 5}, "1 comment"},
       {"#version 2\n1 2\n3 4\n", "2", {2, 4}}});
}

TEST(Tables, EveryRowThatIsSkippedIsCounted) {
  expect_tables(InputKind::points,
                {{"x,y\n1,2\nNA,3\n4,\n5,6\n", "", {1, 2, 5, 6}, "skipped 2 rows"},
                 {"x,y\n1,2\n,\n5,6\n,\n", "", {1, 2, 5, 6}, "1 empty row"},
                 {"x,y,z\n1,2,\n3,4,\n", "", {1, 2, 3, 4}, "the points are 2D"},
                 {"x,y\nm,m\n1,2\n", "x,y", {1, 2}, "skipped 1 line"},
                 {"1,2x\n3,4\n5,6\n", "", {3, 4, 5, 6}, "'1,2x', as the header"},
                 {"7\n1 2\n3 4\n", "", {1, 2, 3, 4}, "single number 7"}});
  expect_tables(InputKind::numbers, {{"a\n#DIV/0!\n1\n", "", {1}, "skipped 1 row"},
                                     {"a\nabout 3\n1\n2\n", "", {1, 2}, "begin on line 3"},
                                     {"3,NA,1", "", {3, 1}, "skipped 1 field"},
                                     {"1 2 3\n4 6\n7 8 9\n", "2", {2, 6, 8}, "fewer fields"},
                                     {"price,n\n$5,1\n$6,2\n", "", {1, 2}, "'$5' on line 2"},
                                     {"n,a\nb,1\nc,2\nTotal,3\n", "", {1, 2, 3}, "'Total'"}});
  EXPECT_PRED2(mentions, refusal_of("a.csv", "n,v\nBob,unknown\nAl,3\n", InputKind::numbers),
               "line 2, 'unknown'");
  EXPECT_PRED2(mentions,
               refusal_of("a.csv", "n,v\nz,0\n\"a,1\nb,2\n\"c\",3\n", InputKind::numbers, "v"),
               "quote on line 3");
}

TEST(Tables, TheSeparatorIsTheOneThatFitsTheWholeFile) {
  Numbers twos(300, 2);
  twos.push_back(3);
  expect_tables(
      InputKind::numbers,
      {{"name,age,note\na,31,ok\nb,45,\"moved; 2019; left\"\nc,28,ok\n", "age", {31, 45, 28}},
       {"site,mass\n" + repeated("a,2\n", 300) + "b;1,3\n", "mass", twos},
       {repeated("a;1,2\n", 300) + "b,3\n", "", twos},
       {"a,b\n1,200\n3,400\n5\n", "b", {200, 400}, "skipped 1 row"},
       {"1,2\n3,4\n5\n", "", {1.2, 3.4, 5}, "--separator comma"},
       {"a,2\nb|1,3\n", "", {2, 3}},
       {"ids,n\n1;2,3\n4;5,6\n", "n", {3, 6}},
       {"a;1,5\nb;2,5\n", "", {1.5, 2.5}},
       {"Flat 5,3\nFlat 6,4\n", "", {3, 4}},
       {"a|b, c|1\nd|e, f|2\n", "", {1, 2}}});
  expect_tables(InputKind::points, {{"1,5 2,5\n3,5 400,5\n", "", {1.5, 2.5, 3.5, 400.5}},
                                    {"Points\n1,2\n3,4\n", "", {1, 2, 3, 4}},
                                    {"1, 200\n3, 400\n", "", {1, 200, 3, 400}}});
  EXPECT_EQ(
      read_as("a.csv", "1;2,3\n4;5,6\n", InputKind::numbers, "", {{"separator", "comma"}}).numbers,
      (Numbers{3, 6}));
}

TEST(Tables, TheHeaderIsFoundWhereverItStands) {
  for (const char* table :
       {"//X,Y,Z\n1,2,3\n4,5,6\n", "//X,Y,Z\n2\n1,2,3\n4,5,6\n", "# x y z\n1 2 3\n4 5 6\n",
        "# x y z\n1,2,3\n4,5,6\n", "% Columns: z, y, x\n% in metres\n3 2 1\n6 5 4\n",
        "x y z\n1 2 3\n// second scan\n4 5 6\n", "x y z\n2\n1 2 3 # first\n4 5 6\n",
        "\"x\" \"y\" \"z\"\n\"7\" 1 2 3\n\"9\" 4 5 6\n", "x,y,z\n1,1,2,3\n2,4,5,6\n",
        "x\ty\tz\na\t1\t2\t3\nb\t4\t5\t6\n", "x,y,z\n1,2,3,\n4,5,6,\n",
        "A scan of the old mill\nx y z\n1 2 3\n4 5 6\n", "p,p,p\nx,y,z\n1,2,3\n4,5,6\n"}) {
    for (const char* columns : {"", "x,y,z"})
      expect_tables(InputKind::points, {{table, columns, {1, 2, 3, 4, 5, 6}}});
  }
  expect_tables(InputKind::points,
                {{"My scan\n1 2 3\n4 5 6\n", "", {1, 2, 3, 4, 5, 6}, "--header 1"}});
}

TEST(Tables, AHeaderOfYearsNeedsTheFlag) {
  for (const auto& [table, line] : {std::pair("land,2019,2020\na,5,6\nb,7,8\n", "1"),
                                    {"Sales,,\nland,2019,2020\na,5,6\nb,7,8\n", "2"},
                                    {"2010,2020\n5,6\n7,8\n", "1"},
                                    {"land,2020\na,6\nb,8\n", "1"}}) {
    EXPECT_PRED2(mentions, refusal_of("a.csv", table, InputKind::numbers), "--header "s + line);
    EXPECT_EQ(read_as("a.csv", table, InputKind::numbers, "2020", {{"header", line}}).numbers,
              (Numbers{6, 8}));
  }
  EXPECT_EQ(read_as("a.csv", "a,2020\nb,6\n", InputKind::numbers, "", {{"header", "no"}}).numbers,
            (Numbers{2020, 6}));
  expect_tables(InputKind::numbers, {{",2019,2020\na,5,6\nb,7,8\n", "2020", {6, 8}},
                                     {"Sales,,\nid,2019,2020\n1,5,6\n2,7,8\n", "2020", {6, 8}},
                                     {",0,1\n0,5,6\n1,7,8\n", "", {5, 7}},
                                     {"a,1999,2004\nb,1950,2020\n", "2", {1999, 1950}},
                                     {"2000\n5\n", "", {2000, 5}}});
}

TEST(Tables, ThousandsSeparatorsAreReadWhereTheyAreClear) {
  expect_tables(InputKind::numbers,
                {{"n;v\na;1.200\nb;950,5\n", "", {1200, 950.5}},
                 {"v\n3.5\n\"1,200\"\n", "", {3.5, 1200}},
                 {"n,v\na,\"1,200\"\nb,\"-1,234,567\"\n", "", {1200, -1234567}},
                 {"n;v\na;1.234,5\nb;7\n", "", {1234.5, 7}},
                 {"n;v\na;1\u00A0234,5\nb;12 000\nc;1'500\n", "", {1234.5, 12000, 1500}},
                 {"n,v\na,\"12,34,567\"\n", "v", {1234567}},
                 {"a;b\n12.000;3.000,25\n", "a", {12000}},
                 {"1.200\n3.125\n", "", {1.2, 3.125}},
                 {"n;v\na;1,200\nb;0,125\n", "", {1.2, 0.125}},
                 {"n;v\na;1,200\nb;3,125\n", "", {1.2, 3.125}, "--decimal point"}});
  const Input late =
      read_as("a.csv", "n;v\n" + repeated("a;1.200\n", 300) + "b;9,5\n", InputKind::numbers);
  EXPECT_EQ(late.numbers.at(0), 1200);
  EXPECT_PRED2(mentions, refusal_of("a.csv", "n;v\na;1\nb;1.20,5\n", InputKind::numbers),
               "'1.20,5'");
}

TEST(Tables, AnAmbiguousNumberNeedsTheFlag) {
  for (const auto& [table, thousands, decimals] :
       {std::tuple("n,v\na,\"1,200\"\nb,7\n", "point", "comma"),
        {"n;v\na;1.200\nb;7\n", "comma", "point"},
        {"v;w\n1.200;2,5\n7;3\n", "comma", "point"}}) {
    EXPECT_PRED2(mentions, refusal_of("a.csv", table, InputKind::numbers, "v"), "200' on line 2");
    EXPECT_PRED2(mentions, refusal_of("a.csv", table, InputKind::numbers, "v"), "--decimal");
    EXPECT_EQ(read_as("a.csv", table, InputKind::numbers, "v", {{"decimal", thousands}}).numbers,
              (Numbers{1200, 7}));
    EXPECT_EQ(read_as("a.csv", table, InputKind::numbers, "v", {{"decimal", decimals}}).numbers,
              (Numbers{1.2, 7}));
  }
}

TEST(Text, KeepsEveryCharacterInEachEncoding) {
  const std::u16string utf16 = u"\uFEFFé𝑥😀\n";
  std::string little = sample::raw(std::vector(utf16.begin(), utf16.end()));
  EXPECT_EQ(to_utf8(little), "é𝑥😀\n");
  for (std::size_t at = 0; at < little.size(); at += 2) std::swap(little[at], little[at + 1]);
  EXPECT_EQ(to_utf8(little), "é𝑥😀\n");
  for (const char* utf8 : {"", "1", "a,µm\n", "// café\n", "😀\n"}) EXPECT_EQ(to_utf8(utf8), utf8);
  EXPECT_EQ(to_utf8("\xE9\n1\n"), "é\n1\n");
  EXPECT_EQ(to_utf8("\x80 \x81\n"), "€ \uFFFD\n");
}

TEST(Text, WithNoByteOrderMarkNeedsTheFlag) {
  const std::string bytes = sample::raw<char16_t>({'3', '\n', '1', '\n'});
  EXPECT_PRED2(mentions, refusal_of("a.txt", bytes, InputKind::numbers), "--encoding UTF-16LE");
  EXPECT_EQ(read_as("a.txt", bytes, InputKind::numbers, "", {{"encoding", "UTF-16LE"}}).numbers,
            (Numbers{3, 1}));
}

}  // namespace
}  // namespace warpwalk
