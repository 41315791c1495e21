// Follows a warp through the kernels of kernels/walk.cu, as each compiler has compiled them.
#include "gpu/ptx/walk.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <sstream>

#include "gpu/ptx/address.hpp"
#include "tests/ptx/text_of_file.hpp"

namespace warpwalk::ptx {
namespace {

class Walk : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    ptx = text_of_file(fmt::format("{}/walk.{}.ptx", WARPWALK_TEST_PTX, GetParam()));
    if (ptx.empty()) GTEST_SKIP() << "This compiler is not installed.";
    const std::string path = WARPWALK_TEST_KERNELS "/walk.cu";
    source = text_of_file(path);
    file.id = file_id(path.c_str());
    for (std::size_t at = 0; at < source.size(); at = source.find('\n', at) + 1)
      file.lines.push_back(std::string_view(source).substr(at, source.find('\n', at) - at));
  }

  /// `in` counts from 0. The launch has the steps 1 to 4.
  void walk(const char* name, int threads, int count = 0, int step = 1, int warp = 0) {
    const Module module(ptx);
    const DebugInfo debug(module);
    std::array<std::vector<int>, 3> cells;
    AddressSpace memory;
    for (int id = 0; id < 3; ++id) {
      cells[id].resize(256);
      memory.add({id, (id + 1ULL) << 32, 1024, reinterpret_cast<std::byte*>(cells[id].data())});
    }
    std::iota(cells[0].begin(), cells[0].end(), 0);
    const Kernel kernel = decode_kernel(module, name, [&](const Variable& variable) {
      module.initialize(variable, {}, reinterpret_cast<std::byte*>(cells[2].data()));
      return 3ULL << 32;
    });
    const std::array<std::uint64_t, 3> arguments = {1ULL << 32, 2ULL << 32,
                                                    static_cast<std::uint64_t>(count)};
    const BufferInfo in{"in", element_type<int>};
    const BufferInfo out{"out", element_type<int>};
    const BufferInfo totals{.name = "totals", .type = element_type<int>, .shared = true};
    const std::array<const SourceFile*, 1> files = {&file};
    lines = walk_warp(
        {&kernel, {1, threads}, std::as_bytes(std::span(arguments)), &memory}, {},
        {{0, &in, arguments[0], 256}, {1, &out, arguments[1], 256}, {2, &totals, shared_base, 2}},
        &debug, {step, 0, warp, 1, 4, files});
  }

  std::vector<int> rows_at(const std::string& mark) const {
    std::vector<int> found;
    for (int row = 0; row < lines->all_rows().end; ++row) {
      if (file.line(lines->rows[row].place.line).ends_with("// [" + mark + "]"))
        found.push_back(row);
    }
    return found;
  }
  int row_at(const std::string& mark, int nth = 0) const { return rows_at(mark).at(nth); }
  const WarpRow& at(const std::string& mark, int nth = 0) const {
    return lines->rows[row_at(mark, nth)];
  }

  /// "absent" if the row has no such variable.
  std::string value(int row, std::string_view name, int lane) const {
    const std::vector<LaneVariable> all = lines->variables(row);
    const auto found = std::ranges::find(all, name, &LaneVariable::name);
    return found == all.end() ? "absent" : found->values[lane];
  }
  Assignment assigned(int row, int lane) const { return lines->assignments(row, lane).at(0); }
  static std::string decisions(const Assignment& assignment) {
    std::string text;
    for (const Decision& decision : assignment.decided_by) text += decision.text() + "; ";
    return text;
  }
  std::string inputs(int row, std::string_view name, int lane) const {
    std::vector<std::string> names;
    for (const Term& term : lines->inputs(row, name, lane)) names.push_back(term.name + " ");
    std::ranges::sort(names);
    return std::accumulate(names.begin(), names.end(), std::string());
  }

  std::string ptx;
  std::string source;
  SourceFile file;
  std::shared_ptr<const WarpLines> lines;
};

TEST_P(Walk, LanesPartMeetAndLeaveALoop) {
  walk("collatz", 32);
  EXPECT_TRUE(lines->notes.empty());
  EXPECT_EQ(at("even").lanes, 0xAAAAAAAA);
  EXPECT_EQ(at("odd").lanes, 0x55555554U);
  EXPECT_EQ(at("odd").left_loop, 1U);
  EXPECT_EQ(at("if").first_side, 0xAAAAAAAA);
  EXPECT_EQ(at("if").meets, row_at("count"));
  EXPECT_EQ(at("while").meets, row_at("store"));
  ASSERT_EQ(lines->loops.size(), 1U);
  EXPECT_EQ(lines->loops[0].passes.size(), 111U);
  EXPECT_EQ(lines->loops[0].end, row_at("store"));
  EXPECT_EQ(at("count", 110).pass, 111);
  EXPECT_EQ(at("count", 110).lanes, 1U << 26);
  EXPECT_EQ(at("start").reading & at("store").writing, all_lanes);
  EXPECT_EQ(lines->line_shares(lines->all_rows()).back().share, 1);
  EXPECT_LT(lines->active_share(lines->all_rows()), 0.2);
}

TEST_P(Walk, EveryLaneHasItsOwnValuesInEveryPass) {
  walk("collatz", 32);
  std::array<int, warp_size> values{};
  std::iota(values.begin(), values.end(), 1);
  for (const int row : rows_at("count")) {
    const std::vector<LaneVariable> all = lines->variables(row);
    const LaneVariable& shown = *std::ranges::find(all, "value", &LaneVariable::name);
    for (int lane = 0; lane < warp_size; ++lane) {
      int& own = values[lane];
      if (own != 1) own = own % 2 == 0 ? own / 2 : 3 * own + 1;
      ASSERT_EQ(shown.values[lane], std::to_string(own));
    }
  }
}

TEST_P(Walk, AVariableIsExplainedAsTheSourceComputedIt) {
  walk("collatz", 32);
  const std::vector<Assignment> history = lines->history(row_at("count", 1), "value", 10, 9);
  ASSERT_EQ(history.size(), 3U);
  EXPECT_EQ(history[0].text(), "17 = 34 / 2");
  EXPECT_EQ(history[1].text(), "34 = 3 × 11 + 1");
  EXPECT_EQ(history[1].formula, "3 × value + 1");
  EXPECT_EQ(history[1].before, "11");
  EXPECT_EQ(decisions(history[1]),
            "value % 2 == 0 is false: 11 % 2 == 0; value != 1 is true: 11 != 1; ");
  EXPECT_EQ(history[2].formula, "in[10] + 1");
  EXPECT_EQ(inputs(row_at("store"), "value", 10), "in[10] ");
  EXPECT_EQ(inputs(row_at("store"), "steps", 10), "");
  EXPECT_EQ(lines->assigning_rows(row_at("start"), "value", 1),
            (std::vector{row_at("start"), row_at("even")}));
  EXPECT_EQ(decisions(lines->find_write(lines->all_rows(), 10, {1, 10}).value()),
            "out[10] is chosen by i: 10; ");
}

TEST_P(Walk, OperatorsAreThoseOfTheSource) {
  walk("operators", 32);
  EXPECT_EQ(rows_at("quotient").size(), 1U);
  EXPECT_EQ(assigned(row_at("remainder"), 27).text(), "27 = 27 % 32");
  EXPECT_EQ(assigned(row_at("quotient"), 27).text(), "0 = 27 / 32");
  EXPECT_EQ(assigned(row_at("named"), 27).text(), "6 = 27 / 12 × (27 % 12)");
  EXPECT_EQ(assigned(row_at("shared"), 27).text(), "6 = 27 / 8 + 27 % 8");
  EXPECT_EQ(assigned(row_at("narrow"), 27).formula, "-t");
  const std::string bits = assigned(row_at("bits"), 2).text();
  EXPECT_TRUE(bits == "127 = bits(1) >> 23" || bits == "127 = __float_as_int(1) >> 23") << bits;
  EXPECT_EQ(lines->conditions(row_at("constant first"), 1).at(0).text(),
            "0 < t - 1 is false: 0 < 1 - 1");
}

TEST_P(Walk, VariablesOfEveryKind) {
  walk("kinds", 32, 8);
  const int row = row_at("declared");
  EXPECT_EQ(lines->rows[row].returned, ~0xFFU);
  for (const auto& [name, expected] : {std::pair("n", "8"),
                                       {"late", ""},
                                       {"p.x", "1.5"},
                                       {"cells[2]", "3"},
                                       {"v.x", "0.75"},
                                       {"q", "&in[4]"},
                                       {"letter", "'d'"},
                                       {"wide", "-9000000000"},
                                       {"first", ""},
                                       {"b", "absent"}})
    EXPECT_EQ(value(row, name, 3), expected) << name;
  EXPECT_EQ(value(row, "p.x", 9), "");
  const int last = row_at("last");
  EXPECT_EQ(value(last, "late", 3), "6");
  EXPECT_EQ(value(last, "late", 2), "");
  EXPECT_EQ(value(last, "cells[1]", 4), "5");
  EXPECT_EQ(lines->history(last, "n", 7, 1).at(0).text(), "9 = 8 + 7 / 7");
  EXPECT_EQ(lines->history(last, "p.y", 7, 1).at(0).text(), "2");
  EXPECT_TRUE(lines->history(last, "n", 7, 2).at(1).is_argument);
  // A reference shows what it refers to, and assigns to it.
  EXPECT_EQ(value(row_at("order"), "small", 1), "4");
  EXPECT_EQ(value(row_at("swapped"), "large", 1), "4");
  EXPECT_EQ(value(last, "first", 1), "1");
}

TEST_P(Walk, CallsAreEnteredOrSteppedOver) {
  walk("kinds", 32, 8);
  EXPECT_EQ(at("twice").depth, 1);
  EXPECT_EQ(lines->functions[at("twice").function], "twice");
  EXPECT_EQ(lines->functions[at("order").function], "order");
  EXPECT_TRUE(at("late", 1).resumes);
  EXPECT_EQ(lines->step_over(row_at("declared")), row_at("late", 1));
  EXPECT_EQ(lines->step_back_over(row_at("late", 1)), row_at("declared"));
  EXPECT_EQ(row_at("order"), row_at("inlined") + 1);
  EXPECT_EQ(lines->step_over(row_at("inlined") - 1), row_at("last") - 1);

  walk("loops", 5);
  EXPECT_EQ(at("base", 2).depth, 3);
  EXPECT_EQ(value(row_at("base", 2), "n", 3), "1");
  EXPECT_EQ(at("recursion").returned, 0b10011U);
  EXPECT_EQ(value(rows_at("recursion").back(), "n", 3), "3");
  EXPECT_EQ(lines->rows[rows_at("recursion").back()].lanes, 0b01100U);
}

TEST_P(Walk, ShufflesBarriersAndAtomics) {
  walk("scan", 64, 0, 2, 1);
  ASSERT_EQ(rows_at("shuffle").size(), 5U);
  const LaneExchange round = lines->exchanges(row_at("shuffle", 1)).at(0);
  EXPECT_EQ(round.sources[3], 1);
  EXPECT_EQ(round.sources[1], 1);
  EXPECT_EQ(round.sent[3], "69");
  EXPECT_EQ(round.received[3], "65");
  EXPECT_EQ(assigned(row_at("shuffle", 1), 3).text(), "65 = sum of lane 1");
  EXPECT_EQ(assigned(row_at("add", 1), 3).text(), "134 = 69 + 65");
  EXPECT_EQ(at("add", 1).assigning, ~3U);
  EXPECT_TRUE(at("barrier").has_barrier);
  EXPECT_EQ(lines->rows_of(2).first, row_at("carry"));
  EXPECT_EQ(assigned(row_at("carry"), 2).text(), "595 = 99 + 496");
  EXPECT_EQ(inputs(row_at("carry"), "sum", 2), "in[32] in[33] in[34] totals[0] ");
  EXPECT_EQ(value(row_at("carry"), "distance", 2), "absent");
  ASSERT_EQ(lines->exchanges(row_at("wide")).size(), 1U);
  EXPECT_EQ(lines->exchanges(row_at("wide"))[0].received[2], "3150000000000");
  EXPECT_EQ(assigned(row_at("atomic"), 3).text(), "7770 = 7140 + 630");
  EXPECT_EQ(lines->writes.back().row, row_at("atomic"));
  EXPECT_EQ(lines->writes.size(), 2U + 64);
}

TEST_P(Walk, NoValueIsOutOfDate) {
  walk("loops", 5);
  EXPECT_EQ(value(row_at("fresh", 1), "fresh", 1), "7");
  EXPECT_EQ(value(row_at("fresh", 2), "fresh", 1), "");
  EXPECT_EQ(value(row_at("flag"), "is_large", 1), "true");
  // nvcc drops this assignment, whose value is never used.
  walk("scan", 32);
  const std::string wide = value(row_at("atomic"), "wide", 1);
  EXPECT_TRUE(wide.empty() || wide == "20000000000") << wide;
}

TEST_P(Walk, LoopsNest) {
  walk("loops", 5);
  ASSERT_EQ(lines->loops.size(), 5U);
  EXPECT_EQ(lines->loops[0].passes.size(), 3U);
  EXPECT_EQ(lines->loops[at("inner").loop].parent, 0);
  EXPECT_EQ(at("break").lanes, 0b11000U);
  EXPECT_EQ(lines->loops[at("one line").loop].passes.size(), 4U);
  EXPECT_EQ(value(row_at("one line", 2), "sum", 1), "4");
}

TEST_P(Walk, StructsArePassedByValue) {
  walk("wrapper", 32, 5);
  const int row = rows_at("cells").back();
  for (const auto& [name, expected] : {std::pair("cells.data", "&in[0]"),
                                       {"cells.size", "5"},
                                       {"low", "4"},
                                       {"high", "5"},
                                       {"b.low", "0"}})
    EXPECT_EQ(value(row, name, 2), expected) << name;
  EXPECT_EQ(value(row_at("member"), "this->size", 2), "5");
  EXPECT_EQ(value(row_at("before"), "b.low", 2), "4");
  EXPECT_EQ(row_at("before") + 1, row) << "No lane comes to the second return.";
  EXPECT_EQ(
      decisions(assigned(row, 2)),
      "before(b, a) is true: 0 < 4; a.low != b.low is true: 0 != 4; out[2] is chosen by t: 2; ");
  EXPECT_EQ(inputs(row, "a.low", 2), "in[4] ");
}

TEST_P(Walk, ARowKnowsItsInstructions) {
  walk("collatz", 32);
  const auto has_division = [](const WarpLines::PtxLine& line) {
    return line.is_executed && (line.text.starts_with("div.") || line.text.starts_with("shr.s32"));
  };
  EXPECT_TRUE(std::ranges::any_of(lines->instructions(row_at("even")), has_division));
  EXPECT_TRUE(std::ranges::any_of(lines->ptx(row_at("even")), has_division));
  EXPECT_FALSE(std::ranges::any_of(lines->ptx(row_at("odd")), has_division));
}

INSTANTIATE_TEST_SUITE_P(Compilers, Walk, testing::Values("nvcc_debug", "clang"),
                         [](const auto& build) { return std::string(build.param); });

using LongWalk = Walk;

TEST_P(LongWalk, ALongStepIsCutAndALaterOneKeepsEarlierValues) {
  walk("long_run", 2, WarpLines::most_rows);
  EXPECT_TRUE(lines->is_cut);
  EXPECT_EQ(lines->rows.size(), WarpLines::most_rows);
  EXPECT_EQ(lines->notes.size(), 1U);

  walk("long_run", 2, 21'000, 2);
  EXPECT_FALSE(lines->is_cut);
  EXPECT_EQ(std::pair(lines->first_step, lines->last_step), std::pair(2, 2));
  EXPECT_EQ(value(row_at("long"), "first", 1), "1");
  EXPECT_EQ(assigned(row_at("long"), 1).text(), "21001 = 21000 + 1");
  EXPECT_EQ(lines->history(row_at("long"), "sum", 1, 9).back().row, -1);
  EXPECT_EQ(lines->rows.back().pass, 2);
}

INSTANTIATE_TEST_SUITE_P(Compilers, LongWalk, testing::Values("nvcc_debug"));

using OptimizedWalk = Walk;

TEST_P(OptimizedWalk, ItHasLinesOrOnlyInstructions) {
  walk("collatz", 32);
  EXPECT_EQ(at("store").lanes, all_lanes);
  EXPECT_TRUE(lines->variables(row_at("store")).empty());
  EXPECT_NE(lines->notes.at(0).find("no variables"), std::string::npos);

  for (std::size_t loc = ptx.find(".loc\t"); loc != std::string::npos;
       loc = ptx.find(".loc\t", loc))
    ptx.replace(loc, 2, "//");
  walk("collatz", 32);
  EXPECT_NE(lines->notes.at(0).find("one instruction"), std::string::npos);
  const auto store =
      std::ranges::find(lines->rows, all_lanes, &WarpRow::writing) - lines->rows.begin();
  EXPECT_TRUE(lines->instructions(static_cast<int>(store)).at(0).text.starts_with("st.global"));
  EXPECT_EQ(lines->accesses(static_cast<int>(store)).at(26).value, "111");
  EXPECT_FALSE(lines->loops.empty());
}

INSTANTIATE_TEST_SUITE_P(Compilers, OptimizedWalk, testing::Values("nvcc_optimized"));

}  // namespace
}  // namespace warpwalk::ptx
