// Finds the code for an instruction that works on each lane's registers alone.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "gpu/ptx/instruction.hpp"

namespace warpwalk::ptx {

/// The decoder gives `compute` rows of exactly these types. It converts immediates, negates a `!p`,
/// and truncates or extends where PTX lets a register be wider than its type.
struct Arithmetic {
  Compute compute;
  Op op;
  std::vector<Type> outputs;
  std::vector<Type> inputs;
  std::uint32_t mode = 0;
  /// The decoder then adds the carry flag as one more predicate, after those that are listed.
  bool reads_carry = false;
  bool writes_carry = false;
};

/// `opcode` is whole, as "cvt.rn.f32.s32". The counts are of the operands as written, with each
/// register of `{a, b}` or `p|q` counted. `nullopt` if there is no such arithmetic.
std::optional<Arithmetic> decode_arithmetic(std::string_view opcode, int outputs, int inputs);

/// A maths function that clang leaves as a call, such as `__nv_expf`.
std::optional<Arithmetic> decode_maths_call(std::string_view function);

/// The value that an atomic leaves in memory. `swapped` is the third operand of a compare-and-swap.
std::uint64_t apply_atomic(AtomicOp op, Type type, Space space, std::uint64_t old,
                           std::uint64_t operand, std::uint64_t swapped);

}  // namespace warpwalk::ptx
