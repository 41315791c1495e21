// Holds the interpreter's arithmetic against a real GPU's answers, and against known values.
#include "gpu/ptx/arithmetic.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <numbers>
#include <sstream>
#include <string>
#include <vector>

#include "gpu/ptx/arithmetic/float_formats.hpp"
#include "gpu/ptx/interpreter.hpp"
#include "tests/ptx/gpu_answers/trial.hpp"

namespace warpwalk::ptx {
namespace {

using arithmetic::format_of;
using test::Trial;

std::vector<std::uint64_t> interpreted_table(const Trial& trial) {
  const Module module(trial.ptx());
  const Kernel kernel = decode_kernel(module, "trial", {});
  std::vector<std::uint64_t> table = trial.table();
  const auto bytes = std::as_writable_bytes(std::span(table));
  const std::uint64_t address = 1ULL << 40;
  AddressSpace memory;
  memory.add({.address = address, .size = bytes.size(), .bytes = bytes.data()});
  LaunchShape shape;
  shape.grid.x = trial.threads() / Trial::block_threads;
  shape.block.x = Trial::block_threads;
  RunOptions options;
  options.cores = 1;
  const LaunchResult result =
      run({&kernel, shape, std::as_bytes(std::span(&address, 1)), &memory}, options);
  if (result.fault) ADD_FAILURE() << result.fault->message;
  return table;
}

/// The errors that PTX allows its approximations, or less.
double allowed_error(const std::string& opcode, Type type, double answer) {
  const arithmetic::FloatFormat& format = format_of(type);
  const double size = std::max(std::abs(answer), format.value(format.least_normal()));
  if (format.fraction_bits < 23) return std::ldexp(size, -format.fraction_bits);
  if (opcode.starts_with("sin") || opcode.starts_with("cos")) return 0x1p-20;
  if (opcode.starts_with("lg2")) return 0x1p-22 * std::max(size, 1.0);
  if (opcode.starts_with("tanh")) return 0x1p-15 * size;
  if (type == Type::f64) return size * (opcode.ends_with("ftz.f64") ? 0x1p-19 : 0x1p-51);
  return 0x1p-22 * size;
}

void expect_near_answer(const std::string& opcode, Type type, std::uint64_t ours,
                        std::uint64_t gpus) {
  for (int shift = 0; shift <= (arithmetic::is_pair(type) ? 16 : 0); shift += 16) {
    const double value = format_of(type).value(ours >> shift);
    const double answer = format_of(type).value(gpus >> shift);
    if (std::isnan(answer)) {
      EXPECT_TRUE(std::isnan(value)) << opcode << " gave " << value;
    } else if (std::isinf(answer)) {
      EXPECT_EQ(value, answer) << opcode;
    } else {
      EXPECT_NEAR(value, answer, allowed_error(opcode, type, answer)) << opcode;
    }
  }
}

TEST(Arithmetic, GivesTheAnswersOfARealGpu) {
  std::ifstream answers("tests/ptx/gpu_answers/answers.txt");
  std::string line;
  ASSERT_TRUE(std::getline(answers, line));
  int compared = 0;
  for (; std::getline(answers, line); ++compared) {
    std::istringstream words(line);
    std::string opcode;
    std::string operands;
    std::uint64_t answer = 0;
    words >> opcode >> operands >> std::hex;
    const Trial trial(opcode, operands);
    const std::vector<std::uint64_t> table = interpreted_table(trial);
    EXPECT_TRUE(trial.respects_guard(table)) << opcode;
    if (!trial.is_approximate()) {
      ASSERT_TRUE(words >> answer);
      EXPECT_EQ(trial.hash_of_outputs(table), answer) << opcode << " " << operands;
      continue;
    }
    for (const std::uint64_t output : trial.outputs_in(table)) {
      ASSERT_TRUE(words >> answer);
      expect_near_answer(opcode, trial.output_type(), output, answer);
    }
  }
  EXPECT_GT(compared, 1500);
}

TEST(Arithmetic, RefusesWhatItDoesNotKnow) {
  for (const char* opcode :
       {"", ".", "add", "add.pred", "add.s32.s32", "add.rz.s32", "add.new.f32", "setp.s32",
        "setp.ltu.s32", "mul.wide.s64", "and.f32", "cvt.rs.f16x2.f32"}) {
    EXPECT_FALSE(decode_arithmetic(opcode, 1, 2)) << opcode;
  }
  EXPECT_FALSE(decode_arithmetic("add.s32", 1, 3));
  EXPECT_FALSE(decode_arithmetic("mov.b64", 3, 1));
  EXPECT_FALSE(decode_maths_call("__nv_nothing"));
  EXPECT_FALSE(decode_maths_call("expf"));
}

TEST(Arithmetic, TellsObserversWhichInstructionsKeepTheBits) {
  EXPECT_EQ(decode_arithmetic("mov.f32", 1, 1)->op, Op::copy);
  EXPECT_EQ(decode_arithmetic("cvt.u64.s64", 1, 1)->op, Op::copy);
  EXPECT_EQ(decode_arithmetic("cvt.s64.s32", 1, 1)->op, Op::resize);
  EXPECT_EQ(decode_arithmetic("cvt.sat.u8.s32", 1, 1)->op, Op::convert);
  EXPECT_EQ(decode_arithmetic("mov.b64", 1, 2)->op, Op::pack);
  EXPECT_EQ(decode_arithmetic("mov.b64", 2, 1)->op, Op::unpack);
  EXPECT_EQ(decode_arithmetic("prmt.b32", 1, 3)->op, Op::permute);
  EXPECT_EQ(decode_arithmetic("prmt.b32.f4e", 1, 3)->op, Op::calculate);
}

double maths_call(const std::string& name, double first, double second = 0) {
  const Arithmetic call = decode_maths_call("__nv_" + name).value();
  std::vector<std::uint64_t> rows(3 * warp_size);
  Registers registers{};
  registers.banks.fill(reinterpret_cast<std::byte*>(rows.data()));
  Instruction instruction;
  instruction.mode = call.mode;
  instruction.outputs[instruction.output_count++] = {0, Bank::wide, call.outputs[0]};
  for (const Type type : call.inputs) {
    const double value = instruction.input_count == 0 ? first : second;
    const Operand input{(instruction.input_count + 1U) * row_bytes[1], Bank::wide, type};
    instruction.inputs[instruction.input_count++] = input;
    registers.set_bits(input, 0,
                       is_float(type) ? format_of(type).round(value, {}) : static_cast<int>(value));
  }
  call.compute(instruction, registers, 1);
  return is_float(call.outputs[0]) ? format_of(call.outputs[0]).value(rows[0])
                                   : static_cast<int>(rows[0]);
}

TEST(Arithmetic, AnswersMathsCallsInBothPrecisions) {
  EXPECT_EQ(maths_call("expf", 1), std::numbers::e_v<float>);
  EXPECT_DOUBLE_EQ(maths_call("exp", 1), std::numbers::e);
  EXPECT_DOUBLE_EQ(maths_call("erf", 1), 0.8427007929497149);
  EXPECT_EQ(maths_call("erff", 1), 0.8427007929497149F);
  EXPECT_DOUBLE_EQ(maths_call("erfinv", -0.8427007929497149), -1);
  EXPECT_DOUBLE_EQ(maths_call("normcdfinv", 0.975), 1.9599639845400538);
  EXPECT_DOUBLE_EQ(maths_call("erfcx", 1000), 0.0005641893014533876);
  EXPECT_EQ(maths_call("erfinvf", 1), HUGE_VAL);
  EXPECT_EQ(maths_call("sinpi", 1e15), 0);
  EXPECT_EQ(maths_call("cospif", 3), -1);
  EXPECT_EQ(maths_call("powf", -2, 3), -8);
  EXPECT_EQ(maths_call("ldexpf", 3, -1), 1.5);
  EXPECT_EQ(maths_call("ilogbf", 0.3), -2);
  EXPECT_EQ(maths_call("nextafterf", 1, 2), 1 + 0x1p-23);
  EXPECT_TRUE(std::isnan(maths_call("logf", -1)));
}

}  // namespace
}  // namespace warpwalk::ptx
