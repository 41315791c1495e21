// A decoded instruction, and the registers that it works on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "gpu/base/place.hpp"
#include "gpu/ptx/types.hpp"

namespace warpwalk::ptx {

/// A register is a row of 32 lanes. The first three banks are stacks, with a frame for each call.
enum class Bank : std::uint8_t {
  narrow,     ///< 32 bits a lane. A shorter value is in the low bits, and the rest are unspecified.
  wide,       ///< 64 bits a lane.
  predicate,  ///< One `Lanes` a row.
  constant,   ///< Immediates, repeated for each lane.
  special,    ///< %tid and its kin.
  none,
};
constexpr int stacked_banks = 3;
constexpr std::array<int, stacked_banks> row_bytes = {4 * warp_size, 8 * warp_size, sizeof(Lanes)};

struct alignas(64) NarrowRow {
  std::array<std::uint32_t, warp_size> lanes{};
};
struct alignas(64) WideRow {
  std::array<std::uint64_t, warp_size> lanes{};
};

struct Operand {
  std::uint32_t offset = 0;  ///< In bytes, from the frame's start in its bank.
  Bank bank = Bank::none;
  /// What the instruction takes it for. The row's lanes have 8 bytes if the type has, and else 4.
  Type type = Type::b32;

  bool exists() const { return bank != Bank::none; }
  bool is_register() const { return bank < Bank::constant; }
  bool is_wide() const { return size_of(type) == 8; }
};

/// The rows of one frame of one warp.
struct Registers {
  std::array<std::byte*, 5> banks;

  /// `T` has 4 or 8 bytes, as the operand's lanes have.
  template <class T>
  T* row(Operand operand) const {
    return reinterpret_cast<T*>(banks[static_cast<int>(operand.bank)] + operand.offset);
  }
  Lanes& predicate(Operand operand) const { return *row<Lanes>(operand); }
  /// One lane of any operand, zero-extended from its row.
  std::uint64_t bits(Operand operand, int lane) const {
    if (operand.type == Type::pred) return has_lane(predicate(operand), lane) ? 1 : 0;
    return operand.is_wide() ? row<std::uint64_t>(operand)[lane]
                             : row<std::uint32_t>(operand)[lane];
  }
  void set_bits(Operand operand, int lane, std::uint64_t value) const {
    if (operand.type == Type::pred) {
      predicate(operand) = (predicate(operand) & ~lane_bit(lane)) | (value & 1) << lane;
    } else if (operand.is_wide()) {
      row<std::uint64_t>(operand)[lane] = value;
    } else {
      row<std::uint32_t>(operand)[lane] = value;
    }
  }
};

/// What an instruction does, in as much detail as an observer needs.
enum class Op : std::uint8_t {
  // These compute their outputs from their inputs, in each lane separately.
  copy,          ///< Keeps the bits: mov, and cvta of a global address.
  pack,          ///< Joins its inputs' bits, the first lowest.
  unpack,        ///< Splits its input's bits.
  resize,        ///< An integer to an integer of another width, with no saturation.
  convert,       ///< Any other cvt.
  cast_address,  ///< cvta of a shared or local address, in either direction.
  add,
  subtract,
  multiply,
  multiply_add,  ///< inputs[0] × inputs[1] + inputs[2]
  divide,
  remainder,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  permute,       ///< prmt with no mode.
  extract_bits,  ///< bfe
  insert_bits,   ///< bfi
  compare,
  select,     ///< inputs[0] if the predicate inputs[2] is set, and else inputs[1].
  calculate,  ///< Any other function of the inputs.

  // The address is inputs[0] + `immediate`, or only `immediate` if there is no inputs[0].
  load,    ///< Into each output.
  store,   ///< Of the inputs from 1 on.
  atomic,  ///< Of inputs[1] (and inputs[2] for a compare-and-swap). outputs[0] is the old value.
  fence,

  // inputs[0] is the mask of lanes that take part.
  warp_sync,
  shuffle,  ///< Of inputs[1]; inputs[2] and [3] choose the lane. outputs[1] says that it was valid.
  vote,     ///< On the predicate inputs[1].
  match,
  reduce,

  /// inputs[0] is the barrier's number, and inputs[1] its thread count if it has one. A barrier
  /// that counts or combines the predicate inputs[2] has an output.
  barrier,

  query,     ///< Its output comes from the machine: activemask, a clock, or a local address.
  print,     ///< printf, with the addresses of the format and of the arguments.
  allocate,  ///< malloc
  release,   ///< free
  sleep,
  branch,  ///< To `target`, for the lanes that pass the guard.
  jump,    ///< To the entry inputs[0] of a table.
  call,    ///< Of the function `target`, or of the address inputs[0].
  leave,   ///< Returns from a function.
  exit,
  fail_assertion,
  trap,
  unsupported,
};

constexpr bool is_arithmetic(Op op) { return op <= Op::calculate; }

enum class Scope : std::uint8_t { block, device, system };

/// `weak` is an ordinary access. A volatile one, or one that bypasses the cache, is `relaxed`.
enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };

enum class AtomicOp : std::uint8_t {
  add,
  minimum,
  maximum,
  increment,
  decrement,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_swap
};
enum class ShuffleMode : std::uint8_t { up, down, butterfly, index };
enum class VoteMode : std::uint8_t { all, any, uniform, ballot };
enum class QueryMode : std::uint8_t { local_address, active_lanes, clock };
enum class BarrierMode : std::uint8_t { sync, arrive, count, all, any };

struct Instruction;

/// Writes the outputs of `lanes`, and leaves the other lanes as they are.
using Compute = void (*)(const Instruction&, const Registers&, Lanes lanes);

/// No output shares a row with an input, so the inputs can still be read after it has run.
struct Instruction {
  static constexpr int most_outputs = 4;
  static constexpr int most_inputs = 5;

  Compute compute = nullptr;  ///< For arithmetic.
  Op op = Op::unsupported;
  std::uint8_t output_count = 0;
  std::uint8_t input_count = 0;
  bool guard_negated = false;
  std::uint32_t mode = 0;  ///< One of the enums above, or whatever `compute` needs.
  Operand guard;           ///< The predicate of `@p`.
  std::array<Operand, most_outputs> outputs;
  std::array<Operand, most_inputs> inputs;

  // Memory.
  Type type = Type::b32;  ///< Of each element that is accessed.
  Space space = Space::generic;
  Ordering ordering = Ordering::weak;
  Scope scope = Scope::device;
  bool is_volatile = false;
  /// A barrier that all of a block's threads must reach at the same place, as __syncthreads.
  bool aligned = false;
  /// The address counts from the frame's start in local memory. Arguments and results of calls are
  /// passed there.
  bool in_frame = false;
  std::int64_t immediate = 0;
  /// The index in `Kernel::symbols` of the variable whose address it takes or uses, or -1.
  int symbol = -1;

  int routine = 0;  ///< The one that it is in.
  int target = -1;
  int join = -1;  ///< Where the lanes that part at a branch meet again. -1 if they never do.

  /// The innermost line of the user's own code in this function. Line 0 if there is none.
  Place place;
  /// The line that it comes from is in a system file, even if that was inlined at `place`.
  bool in_library = false;
  int ptx_line = 0;

  /// The bytes that each lane accesses.
  int width() const {
    return size_of(type) * (op == Op::load ? output_count : op == Op::store ? input_count - 1 : 1);
  }
};

}  // namespace warpwalk::ptx
