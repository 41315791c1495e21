// Writes a trial's PTX, and fills its table.
#include "tests/ptx/gpu_answers/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "gpu/ptx/arithmetic.hpp"

namespace warpwalk::ptx::test {
namespace {

constexpr std::string_view input_names = "abcde";
constexpr std::string_view output_names = "xyzw";

int operand_count(std::string_view list) {
  return 1 + std::ranges::count(list, ',') + std::ranges::count(list, '|');
}

/// Most instructions keep a byte in a 16-bit register, so that the rest of it is tested too.
std::string register_type(Type type) {
  if (type == Type::pred) return "pred";
  return fmt::format("b{}", type == Type::b8 ? 8 : std::max(16, 8 * size_of(type)));
}

}  // namespace

Trial::Trial(std::string opcode, std::string operands)
    : opcode_(std::move(opcode)), operands_(std::move(operands)) {
  const std::size_t split = operands_.find(',', operands_[0] == '{' ? operands_.find('}') : 0);
  const int input_count = operand_count(operands_.substr(split + 1));
  if (opcode_.starts_with("atom")) {
    outputs_ = {type_named(opcode_.substr(opcode_.rfind('.') + 1)).value()};
    inputs_.assign(input_count, outputs_[0]);
  } else {
    const auto found =
        decode_arithmetic(opcode_, operand_count(operands_.substr(0, split)), input_count);
    if (!found) throw std::runtime_error("The interpreter does not know " + opcode_);
    inputs_ = found->inputs;
    outputs_ = found->outputs;
    reads_carry_ = found->reads_carry;
    writes_carry_ = found->writes_carry;
  }
  if (reads_carry_) inputs_.push_back(Type::pred);
  if (writes_carry_) outputs_.push_back(Type::u32);
}

bool Trial::is_approximate() const {
  return opcode_.find(".approx") != std::string::npos || opcode_.starts_with("div.full");
}

std::string Trial::instruction() const {
  if (opcode_.starts_with("atom")) {
    const bool shared = opcode_.starts_with("atom.shared");
    return fmt::format(
        "{0}\nst.{1}.{2} [place], a;\n@guard {3} x, [place], {4};\nld.volatile.{1}.{2} x, "
        "[place];\n",
        shared ? "mov.u64 place, cells;\nmad.wide.u32 place, thread, 8, place;"
               : "mov.u64 place, column;",
        shared ? "shared" : "global", register_type(outputs_[0]), opcode_, operands_.substr(4));
  }
  std::string text;
  if (reads_carry_) {
    text = fmt::format("selp.u32 word, 1, 0, {};\nadd.cc.u32 word, word, 0xFFFFFFFF;\n",
                       input_names[inputs_.size() - 1]);
  }
  // The flag is of no use to a thread that skips the instruction.
  text += fmt::format("{}{} {};\n", writes_carry_ ? "" : "@guard ", opcode_, operands_);
  return writes_carry_ ? text + "addc.u32 y, 0, 0;\n" : text;
}

std::string Trial::ptx() const {
  std::string text = fmt::format(R"(.version 8.2
.target sm_90
.address_size 64
.visible .entry trial(.param .u64 table) {{
.shared .align 8 .b8 cells[{1}];
.reg .pred guard;
.reg .b32 word, thread;
.reg .b64 column, place;
ld.param.u64 column, [table];
cvta.to.global.u64 column, column;
mov.u32 thread, %tid.x;
mov.u32 word, %ctaid.x;
mad.lo.u32 word, word, {0}, thread;
mad.wide.u32 column, word, 8, column;
)",
                                 block_threads, 8 * block_threads);
  int offset = 0;
  const auto load = [&](std::string_view name, Type type) {
    text += type == Type::pred
                ? fmt::format("ld.global.b32 word, [column+{1}];\nsetp.ne.u32 {0}, word, 0;\n",
                              name, offset)
                : fmt::format("ld.global.{} {}, [column+{}];\n", register_type(type), name, offset);
    offset += 8 * threads();
  };
  const auto declare_and_load = [&](std::string_view names, const std::vector<Type>& types) {
    for (std::size_t index = 0; index < types.size(); ++index) {
      text += fmt::format(".reg .{} {};\n", register_type(types[index]), names[index]);
      load(names.substr(index, 1), types[index]);
    }
  };
  declare_and_load(input_names, inputs_);
  load("guard", Type::pred);
  int output_offset = offset;
  declare_and_load(output_names, outputs_);
  text += instruction();
  for (std::size_t index = 0; index < outputs_.size(); ++index, output_offset += 8 * threads()) {
    const char name = output_names[index];
    text += outputs_[index] == Type::pred
                ? fmt::format("selp.u32 word, 1, 0, {};\nst.global.b32 [column+{}], word;\n", name,
                              output_offset)
                : fmt::format("st.global.{} [column+{}], {};\n", register_type(outputs_[index]),
                              output_offset, name);
  }
  return text + "ret;\n}\n";
}

std::vector<std::uint64_t> Trial::table() const {
  std::vector<std::uint64_t> cells;
  const auto add_row = [&](const std::vector<std::uint64_t>& values) {
    cells.insert(cells.end(), values.begin(), values.begin() + threads());
  };
  for (int column = 0; column < std::ssize(inputs_); ++column) {
    add_row(trial_inputs(inputs_[column], column, inputs_.size() == 1 || is_approximate()));
  }
  // In the last eighth, only some lanes pass the guard.
  add_row(trial_inputs(Type::pred, input_names.size(), true));
  std::fill(cells.end() - threads(), cells.end() - threads() / 8, 1);
  for (const Type type : outputs_) {
    if (type == Type::pred) {
      add_row(trial_inputs(type, input_names.size() + 1, true));
    } else {
      cells.resize(cells.size() + threads(), 0x55);
    }
  }
  return cells;
}

std::span<const std::uint64_t> Trial::outputs_in(const std::vector<std::uint64_t>& table) const {
  return std::span(table).last(outputs_.size() * threads());
}

std::uint64_t Trial::hash_of_outputs(const std::vector<std::uint64_t>& table) const {
  const bool of_doubles = output_type() == Type::f64;
  std::uint64_t hash = 0;
  const auto outputs = outputs_in(table);
  for (std::size_t cell = 0; cell < outputs.size(); ++cell) {
    if (!passes_guard(table, cell)) continue;
    std::uint64_t bits = outputs[cell];
    if (of_doubles && bits << 1 > 0xFFE0000000000000) bits = ~0ULL;
    hash = (hash ^ bits) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

bool Trial::passes_guard(const std::vector<std::uint64_t>& table, std::size_t cell) const {
  return table[inputs_.size() * threads() + cell % threads()] != 0;
}

bool Trial::respects_guard(const std::vector<std::uint64_t>& table) const {
  if (writes_carry_ || opcode_.starts_with("atom")) return true;
  const std::vector<std::uint64_t> start = this->table();
  const auto before = outputs_in(start);
  const auto after = outputs_in(table);
  for (std::size_t cell = 0; cell < after.size(); ++cell) {
    if (!passes_guard(table, cell) && after[cell] != before[cell]) return false;
  }
  return true;
}

}  // namespace warpwalk::ptx::test
