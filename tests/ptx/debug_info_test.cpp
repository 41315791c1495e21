// Reads the DWARF of kernels/types.cu, as each compiler writes it.
#include "gpu/ptx/debug_info.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <memory>
#include <sstream>

#include "gpu/ptx/debug/section.hpp"

namespace warpwalk::ptx {
namespace {

/// "f32[3][5]", or "Pair{low i16 0, high i16 2}".
std::string type_text(const DataType& type) {
  std::string text = type.cell.name;
  if (type.cell.form != CellType::Form::number) {
    for (const Field& field : type.cell.fields) {
      text += fmt::format("{}{} {} {}", &field == type.cell.fields.data() ? "{" : ", ", field.name,
                          number_type(field.scalar).name, field.offset);
    }
    text += "}";
  }
  for (const std::int64_t side : type.shape) text += fmt::format("[{}]", side);
  return type.is_text ? "text" : text;
}

class Dwarf : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const std::ifstream file(fmt::format("{}/types.{}.ptx", WARPWALK_TEST_PTX, GetParam()));
    if (!file) GTEST_SKIP() << "This compiler is not installed.";
    std::stringstream text;
    text << file.rdbuf();
    module = std::make_unique<Module>(text.str());
    info = std::make_unique<DebugInfo>(*module);
  }

  std::string variable(std::string_view symbol) const {
    const NamedData* found = info->variable(symbol);
    return found == nullptr ? "none" : found->name + ": " + type_text(found->type);
  }

  std::vector<std::string> pointers(std::string_view kernel) const {
    std::vector<std::string> texts;
    for (const PointerArgument& pointer : info->pointers(kernel)) {
      texts.push_back(fmt::format("{} {}+{} {}{}", pointer.name, pointer.parameter, pointer.offset,
                                  pointer.is_const ? "const " : "",
                                  pointer.pointee ? type_text(*pointer.pointee) : "void"));
    }
    return texts;
  }

  std::unique_ptr<Module> module;
  std::unique_ptr<DebugInfo> info;
};

INSTANTIATE_TEST_SUITE_P(Of, Dwarf, testing::Values("nvcc_debug", "clang"),
                         [](const auto& test) { return test.param; });

TEST_P(Dwarf, NamesVariablesWithTheirShapes) {
  EXPECT_EQ(variable("taps"), "taps: f32[3][5]");
  EXPECT_EQ(variable("_ZZ10parametersE4tile"), "tile: f32[4][8]");
  EXPECT_EQ(variable("shade"), "shade: u8");
  EXPECT_EQ(info->variable("shade")->type.value_names,
            (std::vector<std::string>{"red", "green", "blue"}));
  EXPECT_EQ(variable("__local_depot0"), "none");
  // clang does not describe dynamic shared memory.
  if (GetParam() != std::string("clang")) {
    EXPECT_EQ(variable("rest"), "rest: i64");
  }
}

TEST_P(Dwarf, FlattensAStruct) {
  EXPECT_EQ(variable("_ZN5scene6bodiesE"),
            "bodies: Body{id i32 0, position.x f32 4, position.y f32 8, position.z f32 12, "
            "weights[0] f32 16, weights[1] f32 20, colour u8 24, alive bool 25, next u64 32, "
            "kind|size u32 40, whole i32 44}[4]");
}

TEST_P(Dwarf, FindsThePointersAmongTheArguments) {
  const std::vector<std::string> expected = {
      "halves 0+0 const f16",
      "vectors 2+0 float4{x f32 0, y f32 4, z f32 8, w f32 12}",
      "table.values 3+0 const f64",
      "table.rows[0] 3+16 i32",
      "table.rows[1] 3+24 i32",
      "anything 4+0 void",
      "text 5+0 text",
      "matrix 6+0 f32[8]",
      "pairs 7+0 Pair{low i16 0, high i16 2}",
      "storage 8+0 i64[500]",
      "packed 9+0 u8[5]"};
  EXPECT_EQ(pointers("parameters"), expected);
  EXPECT_EQ(info->pointers("parameters").at(1).pointee.value().cell.form, CellType::Form::vector);
  EXPECT_EQ(pointers("_Z4eachI4FillEvT_"), std::vector<std::string>{"work.out.at 0+8 f32"});
  EXPECT_TRUE(pointers("absent").empty());
}

TEST(DebugSections, HoldNumbersLabelsAndSymbols) {
  const DebugSection section(
      ".b8 1,0x2 // A comment.\nhere:\n.b16 -2\n.b32 .debug_loc+7\n.b8 ?\n.b8 9");
  EXPECT_EQ(section.bytes, std::string("\1\2\xFE\xFF\7\0\0\0", 8));
  EXPECT_EQ(section.labels.at("here"), 2);
  EXPECT_EQ(section.symbol_at(4), ".debug_loc");
  EXPECT_EQ(section.symbol_at(2), "");
}

TEST(DebugSections, AreNotReadPastTheirEnd) {
  DwarfCursor cursor("\xE5\x8E\x26\x7F\x80", 0);
  EXPECT_EQ(cursor.unsigned_leb(), 624485);
  EXPECT_EQ(cursor.signed_leb(), -1);
  EXPECT_FALSE(cursor.failed());
  EXPECT_EQ(cursor.text(), "");
  EXPECT_TRUE(cursor.failed());
}

}  // namespace
}  // namespace warpwalk::ptx
