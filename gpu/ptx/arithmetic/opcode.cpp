// Splits an opcode, and hands it to the family that knows it.
#include "gpu/ptx/arithmetic/opcode.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpwalk::ptx {
namespace arithmetic {

Opcode::Opcode(std::string_view text, int output_count, int input_count)
    : name(text.substr(0, text.find('.'))), outputs(output_count), inputs(input_count) {
  for (text.remove_prefix(name.size()); !text.empty();) {
    text.remove_prefix(1);
    const std::string_view word = text.substr(0, text.find('.'));
    text.remove_prefix(word.size());
    if (const auto type = type_named(word)) {
      types.push_back(*type);
    } else {
      modifiers_.push_back(word);
    }
  }
}

bool Opcode::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Opcode::take_one_of(std::initializer_list<std::string_view> choices) {
  int place = 0;
  for (const std::string_view choice : choices) {
    ++place;
    if (take(choice)) return place;
  }
  return 0;
}

bool Opcode::take_rounding() {
  const int place = take_one_of({"rn", "rz", "rm", "rp"});
  if (place != 0) mode.rounding = static_cast<Rounding>(place - 1);
  return place != 0;
}

std::optional<Type> Opcode::only_type() const {
  return types.size() == 1 ? std::optional(types[0]) : std::nullopt;
}

Arithmetic Opcode::decoded(Compute compute, Op op, std::vector<Type> output_types,
                           std::vector<Type> input_types) const {
  return {compute, op, std::move(output_types), std::move(input_types),
          std::bit_cast<std::uint32_t>(mode)};
}

Arithmetic Opcode::uniform(Compute compute, Op op, int input_count) const {
  return decoded(compute, op, {types[0]}, std::vector(input_count, types[0]));
}

}  // namespace arithmetic

std::optional<Arithmetic> decode_arithmetic(std::string_view opcode, int outputs, int inputs) {
  using namespace arithmetic;
  Opcode parts(opcode, outputs, inputs);
  for (const auto decode : {decode_move, decode_integer, decode_logic, decode_comparison,
                            decode_conversion, decode_float, decode_bit_field, decode_video}) {
    Decoded found = decode(parts);
    if (!found) continue;
    const bool fits = std::ssize(found->outputs) == outputs && std::ssize(found->inputs) == inputs;
    return fits && parts.is_used_up() ? std::move(found) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace warpwalk::ptx
