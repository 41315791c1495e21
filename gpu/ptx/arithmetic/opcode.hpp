// An opcode split at its dots, and the decoders of each family of instructions.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/ptx/arithmetic.hpp"
#include "gpu/ptx/arithmetic/float_formats.hpp"

namespace warpwalk::ptx::arithmetic {

/// What `Instruction::mode` holds for arithmetic.
struct Mode {
  Rounding rounding : 4 = Rounding::nearest_even;
  bool flush : 1 = false;     ///< .ftz
  bool saturate : 1 = false;  ///< .sat
  bool relu : 1 = false;
  bool finite : 1 = false;     ///< .satfinite
  bool keeps_nan : 1 = false;  ///< .NaN
  bool xor_sign : 1 = false;
  bool high : 1 = false;    ///< .hi
  bool clamp : 1 = false;   ///< .clamp, as opposed to .wrap
  bool paired : 1 = false;  ///< It works on each half of a 32-bit register.
  bool reads_carry : 1 = false;
  bool swapped : 1 = false;
  bool negated : 1 = false;
  /// The meaning of these two depends on the instruction.
  std::uint8_t variant = 0;
  std::uint8_t second_variant = 0;
};

/// A decoder takes the modifiers that it knows. An opcode with any left over is not supported.
class Opcode {
 public:
  Opcode(std::string_view text, int output_count, int input_count);

  bool take(std::string_view modifier);
  /// The place in the list, counted from 1, of the modifier that it took; 0 if there is none.
  int take_one_of(std::initializer_list<std::string_view> choices);
  /// Takes .rn, .rz, .rm or .rp into `mode`.
  bool take_rounding();
  bool is_used_up() const { return modifiers_.empty(); }

  /// The type of an opcode that names exactly one.
  std::optional<Type> only_type() const;
  Arithmetic decoded(Compute compute, Op op, std::vector<Type> output_types,
                     std::vector<Type> input_types) const;
  /// For one output and `input_count` inputs, all of the opcode's first type.
  Arithmetic uniform(Compute compute, Op op, int input_count) const;

  std::string_view name;
  std::vector<Type> types;
  int outputs;
  int inputs;
  Mode mode;

 private:
  std::vector<std::string_view> modifiers_;
};

using Decoded = std::optional<Arithmetic>;

// Each gives `nullopt`, and takes no modifier, if the opcode is of another family.
Decoded decode_move(Opcode& opcode);
Decoded decode_integer(Opcode& opcode);
Decoded decode_logic(Opcode& opcode);
Decoded decode_bit_field(Opcode& opcode);
Decoded decode_float(Opcode& opcode);
Decoded decode_comparison(Opcode& opcode);
Decoded decode_conversion(Opcode& opcode);
Decoded decode_video(Opcode& opcode);

/// The outcomes of comparing two numbers. A relation is the set of those for which it holds.
namespace outcome {
constexpr unsigned less = 1, equal = 2, greater = 4, unordered = 8;
}

/// Takes .eq, .ltu or the like, and gives its set of outcomes; 0 if there is none.
unsigned take_relation(Opcode& opcode);

constexpr bool is_integer(Type type) { return type != Type::pred && !is_float(type); }
constexpr int bits_of(Type type) { return 8 * size_of(type); }

}  // namespace warpwalk::ptx::arithmetic
