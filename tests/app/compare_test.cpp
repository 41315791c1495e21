// Arrays as sources, --expect and --against, from the command line and in the window.
#include "app/io/array_file.hpp"
#include "app/io/expected.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/command.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/screen.hpp"

// The capture header knows CUDA's types by their names.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
struct __half {
  std::uint16_t bits;
};

namespace warpwalk {
namespace {

using sample::npy;
using sample::raw;
using sample::struct_npy;

std::string cells_of(const HostArray& array) {
  std::string text;
  for (int cell = 0; cell < array.length(); ++cell)
    text += (cell > 0 ? " " : "") + array.at(cell).text(array.type);
  return text;
}

/// "2 × 2 f32: 1 2 3 4", or the error.
std::string array_in(const std::string& bytes) {
  Progress progress;
  std::vector<std::string> notes;
  try {
    const HostArray array = ArrayFile("a.npy", bytes, progress).read(0, notes);
    return fmt::format("{} {}: {}", shape_text(array.shape), array.type.name, cells_of(array));
  } catch (const BadInput& error) {
    return error.what();
  }
}

TEST(ArrayFiles, KeepTheirValuesInAnyOrderAndType) {
  EXPECT_EQ(
      array_in(npy("<i2", "2, 3, 2", raw<short>({0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}), true)),
      "2 × 3 × 2 i16: 0 1 2 3 4 5 6 7 8 9 10 11");
  EXPECT_EQ(array_in(npy(">u8", "", std::string(7, '\xFF') + "\xFE")),
            "1 u64: 18446744073709551614");
  EXPECT_EQ(array_in(npy(">f2", "2,", "\x3C\x01\xC1\x80")), "2 f16: 1.0009766 -2.75");
  EXPECT_EQ(array_in(npy("<V2", "1,", "\x20\xC0")), "1 bf16: -2.5");
  EXPECT_EQ(array_in(npy("<c8", "1,", raw<float>({1, -2}))), "1 struct: (1, -2)");
  EXPECT_EQ(array_in(npy("|b1", "0, 3", "")), "0 × 3 bool: ");
  EXPECT_EQ(array_in(struct_npy("[('a', '|u1'), ('', '|V2'), ('b', [('c', '>i2', (2,))])]",
                                "\7..\1\2\xFF\xFE")),
            "1 struct: (7, 258, -2)");
}

TEST(ArrayFiles, RefuseOtherTypesByName) {
  EXPECT_PRED2(mentions, array_in(npy("<U1", "1,", "abcd")), "a.npy: it holds text (<U1)");
  EXPECT_PRED2(mentions, array_in(npy("|O", "1,", "")), "Python objects");
  EXPECT_PRED2(mentions, array_in(npy("<M8[s]", "1,", "12345678")), "dates or times");
  EXPECT_PRED2(mentions, array_in(npy("<f4", "2,", "1234")), "cut short");
}

/// The values that a table gives for a buffer of `length` cells, or the error.
std::string table_for(const CellType& type, int length, const std::string& text) {
  Progress progress;
  std::vector<std::string> notes;
  try {
    return cells_of(read_expected_table({"a.csv", text, progress}, {"c", type}, length, notes));
  } catch (const BadInput& error) {
    return error.what();
  }
}

TEST(ExpectedTables, AreReadAsScriptsAndSpreadsheetsSaveThem) {
  const CellType f32 = element_type<float>;
  EXPECT_EQ(table_for(f32, 4, "# NumPy\n1.0e+00 2.5e-01\nnan -inf\n"), "1 0.25 NaN -inf");
  EXPECT_EQ(table_for(f32, 4, ",0,1\n0,5,6\n1,7,8\n"), "5 6 7 8");
  EXPECT_EQ(table_for(f32, 4, "0,1\n5,6\n7,8\n"), "5 6 7 8");
  EXPECT_EQ(table_for(f32, 4, "0,1\n5,6\n"), "0 1 5 6");
  EXPECT_EQ(table_for(f32, 2, "Results\r\nrun;c\r\n1;0,5\r\n2;1,25\r\n"), "0.5 1.25");
  EXPECT_EQ(table_for(element_type<std::int64_t>, 2, "9007199254740993\n3.0e+00\n"),
            "9007199254740993 3");
  EXPECT_EQ(table_for(element_type<int>, 2, "1\n2.5\n"), "1 2.5");
  EXPECT_EQ(table_for(element_type<bool>, 2, "c\nTrue\nFALSE\n"), "1 0");
}

TEST(ExpectedTables, AreRefusedRatherThanShifted) {
  const CellType f32 = element_type<float>;
  EXPECT_PRED2(mentions, table_for(f32, 4, "1,2\n3,\n"), "line 2 has no value in column 2");
  EXPECT_PRED2(mentions, table_for(f32, 3, "1\n2x\n3\n"), "on line 2, '2x' is not a number");
  EXPECT_PRED2(mentions, table_for(f32, 3, "c\n1\n#N/A\n3\n"), "on line 3, '#N/A'");
  EXPECT_PRED2(mentions, table_for(f32, 3, "c\n(1)\n2\n3\n"), "on line 2, '(1)' is not a number");
  EXPECT_PRED2(mentions, table_for(f32, 2, "c\n\"1,200\"\n7\n"), "decimals or thousands");
}

class Comparisons : public testing::Test {
 protected:
  Finished run(const std::string& line) const {
    std::vector<std::string> words = {"env", "-C", scratch.path(""), program_path(), "run"};
    for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
    words.insert(words.end(), {"--device", "cpu"});
    return finish(words);
  }

  /// Each step has a name, and the one value of the buffer x.
  void capture(const char* name, const std::vector<std::pair<const char*, float>>& steps) const {
    Capture recording(scratch.path(name));
    for (const auto& [step, value] : steps) {
      recording.watch("x", &value, 1);
      recording.step(step);
    }
  }

  Scratch scratch;
};

TEST_F(Comparisons, AcceptWhatDumpWrites) {
  for (const char* run_and_buffer :
       {"kdtree --set size=9 --dump nodes", "sah --set size=3 --dump triangles",
        "scan --set type=f32 --step 0 --dump input", "compact --step 1 --dump flags",
        "compact --set keep=after --dump output", "radix --step 1 --dump keys"}) {
    for (const char* file : {"a.npy", "a.csv", "a.txt"}) {
      std::string line = fmt::format("{}={}", run_and_buffer, file);
      ASSERT_EQ(run(line).status, 0) << line;
      const Finished expected = run(line.replace(line.find("--dump"), 6, "--json --expect"));
      ASSERT_EQ(expected.status, 0) << line << expected.output << expected.errors;
      EXPECT_EQ(expected.json()["correct"], true);
    }
  }
}

TEST_F(Comparisons, GiveAFindingWithItsFirstAndWorstCell) {
  scratch.write("a.npy", npy("<f4", "2, 2", raw<float>({1, 2.000001F, 3.5F, 8})));
  scratch.write("right.npz", sample::npz({{"other", sample::fortran_npy},
                                          {"a", npy("<f8", "4,", raw<double>({1, 2, 3, 4}))}}));
  const Finished wrong = run("a.npy --json --expect a=right.npz");
  EXPECT_EQ(wrong.status, 1);
  const Json report = wrong.json();
  EXPECT_EQ(report["correct"], false);
  EXPECT_EQ(report["findings"][0]["kind"], "wrong-result");
  EXPECT_EQ(report["findings"][0]["cell"], 2);
  EXPECT_EQ(report["comparisons"][0]["count"], 2);
  EXPECT_EQ(report["comparisons"][0]["worst"],
            Json::parse(R"({"cell": 3, "index": [1, 1], "value": 8, "expected": 4, "error": 1})"));
  EXPECT_EQ(run("a.npy --expect a=right.npz:a --tolerance 1").status, 0);
  EXPECT_EQ(run("a.npy --json --expect a=right.npz --tolerance 0").json()["findings"][0]["cell"],
            1);
  for (const char* bad : {"b=right.npz", "a=right.npz:b", "a=absent.npy", "a=a.png", "a",
                          "a=a.npy --tolerance -1", "a=right.npz --dump a=a.npy"})
    EXPECT_EQ(run(std::string("a.npy --expect ") + bad).status, 2) << bad;
}

TEST_F(Comparisons, PairStepsOnlyWhereBothRunsTakeThem) {
  capture("a.wwk", {{"input", 1}, {"half", 5}, {"result", 3}});
  capture("b.wwk", {{"start", 1}, {"middle", 5.01F}, {"end", 3}});
  capture("c.wwk", {{"input", 1}, {"result", 3}});
  capture("d.wwk", {{"input", 2}, {"result", 4}});
  EXPECT_EQ(run("a.wwk --json --against b.wwk").json()["difference"]["step"], 1);
  EXPECT_EQ(run("a.wwk --against b.wwk --tolerance 0.01").status, 0);
  const Json shorter = run("a.wwk --json --against c.wwk").json();
  EXPECT_TRUE(shorter["difference"].is_null());
  EXPECT_EQ(shorter["compared"]["steps"], "last");
  EXPECT_EQ(run("a.wwk --json --against d.wwk").json()["difference"]["step"], 0);
}

TEST_F(Comparisons, TakeAnyTwoSources) {
  scratch.write("keys.npy", npy("<i2", "3,", raw<short>({1, 2, 3})));
  EXPECT_EQ(run("bitonic --values 3,1,2 --against radix").status, 0);
  const Finished arrays = run("bitonic --values 3,1,2 --against keys.npy");
  EXPECT_EQ(arrays.status, 0);
  EXPECT_PRED2(mentions, arrays.output, "Not compared: index.");
  EXPECT_EQ(run("scan --against variant=shuffle --set block=32").status, 0);
  EXPECT_EQ(run("scan --against mode=inclusive").status, 1);
  EXPECT_PRED2(mentions, run("scan --against keys.npy").errors, "paired by name");
}

TEST_F(Comparisons, SeeACapturedHalfAsANumber) {
  {
    const std::vector<__half> halves = {{0x3E00}, {0xC500}};
    Capture recording(scratch.path("a.wwk"));
    recording.watch("h", halves);
    recording.step("input");
  }
  EXPECT_EQ(run("a.wwk --json --dump h=h.txt").json()["buffers"][0]["type"], "f16");
  EXPECT_EQ(scratch.read("h.txt"), "1.5\n-5\n");
}

using ComparingWindow = OnScreen;

TEST_F(ComparingWindow, LeadsFromAChosenFileToTheWrongCellsStep) {
  start("bitonic --values 4,3,2,1 --step 0");
  choose("top bar/more", "Compare with a file…");
  click("compare/Expected values…");
  enter_file(scratch.write("right.txt", "1\n2.5\n3\n9\n"));
  click("comparison/Worst");
  EXPECT_TRUE(shows("step 3/3"));
  const std::string picture = export_svg();
  EXPECT_PRED2(mentions, picture, "2 of 4 cells differ by more than 1e-5");
  click("comparison/tolerance");
  enter("0.3");
  EXPECT_TRUE(eventually([&] { return controls_named("comparison/Worst").empty(); }));
}

TEST_F(ComparingWindow, OpensArraysOrGivesThemToTheLab) {
  const std::string file = scratch.write("a.npy", npy("<f4", "2,", raw<float>({2, 1})));
  start("bitonic --step end");
  act("key ctrl+o");
  enter_file(file);
  click("Use it as the input of bitonic");
  EXPECT_TRUE(shows("step 1/1"));
  act("key ctrl+o");
  enter_file(file);
  click("Open its arrays");
  EXPECT_TRUE(shows("a.npy · step 0/0"));
}

}  // namespace
}  // namespace warpwalk
