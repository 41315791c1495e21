// Instructions that count, find, extract and permute bits.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::uint64_t;

constexpr uint64_t no_such_bit = 0xFFFFFFFF;

int significant_bits(uint64_t value) { return 64 - std::countl_zero(value); }

uint64_t set_bit_count(Lane& lane) { return std::popcount(lane.in[0]); }

uint64_t leading_zeros(Lane& lane) { return lane.width() - significant_bits(lane.in[0]); }

/// bfind. With .shiftamt, the shift that would bring that bit to the top.
uint64_t highest_bit(Lane& lane) {
  const int count = significant_bits(lane.integer(0) < 0 ? ~lane.in[0] : lane.in[0]);
  if (count == 0) return no_such_bit;
  return lane.mode.variant != 0 ? lane.width() - count : count - 1;
}

/// fns
uint64_t nth_set_bit(Lane& lane) {
  const auto is_set = [&](uint64_t place) { return place < 32 && (lane.in[0] >> place & 1) != 0; };
  const auto offset = static_cast<std::int64_t>(lane.in[2]);
  if (offset == 0) return is_set(lane.in[1]) ? lane.in[1] : no_such_bit;
  if (offset == INT32_MIN) return 0;  // As on a GPU.
  const int step = offset > 0 ? 1 : -1;
  std::int64_t left = offset * step;
  for (uint64_t place = lane.in[1]; place < 32; place += step) {
    if (is_set(place) && --left == 0) return place;
  }
  return no_such_bit;
}

uint64_t reversed_bits(Lane& lane) {
  uint64_t bits = __builtin_bswap64(lane.in[0]);
  bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return bits >> (64 - lane.width());
}

/// A field's start or length. Only the 32-bit forms take it modulo 256.
int field_size(const Lane& lane, int input) {
  const uint64_t size = lane.width() == 32 ? lane.in[input] % 256 : lane.in[input];
  return static_cast<int>(std::min<uint64_t>(size, 64));
}

uint64_t extracted_field(Lane& lane) {
  const int length = field_size(lane, 2);
  if (length == 0) return 0;
  return extended(static_cast<uint64_t>(lane.integer(0) >> field_size(lane, 1)), length,
                  is_signed(lane.type()));
}

uint64_t inserted_field(Lane& lane) {
  const int start = field_size(lane, 2);
  if (start >= lane.width()) return lane.in[1];
  const uint64_t mask = low_bits(~0ULL, field_size(lane, 3)) << start;
  return (lane.in[1] & ~mask) | (lane.in[0] << start & mask);
}

int clamped_or_wrapped(const Lane& lane, int input) {
  return static_cast<int>(lane.mode.clamp ? std::min<uint64_t>(lane.in[input], 32)
                                          : lane.in[input] % 32);
}

uint64_t field_mask(Lane& lane) {
  return low_bits(~0ULL, clamped_or_wrapped(lane, 1)) << clamped_or_wrapped(lane, 0);
}

uint64_t extended_field(Lane& lane) {
  const int length = clamped_or_wrapped(lane, 1);
  return length == 0 ? 0 : extended(lane.in[0], length, is_signed(lane.type()));
}

uint64_t permuted_bytes(Lane& lane) {
  // Each named mode is four selectors of the general form, chosen by two bits.
  constexpr std::array<std::array<std::uint16_t, 4>, 6> named = {{
      {0x3210, 0x4321, 0x5432, 0x6543},  // f4e
      {0x5670, 0x6701, 0x7012, 0x0123},  // b4e
      {0x0000, 0x1111, 0x2222, 0x3333},  // rc8
      {0x3210, 0x3211, 0x3222, 0x3333},  // ecl
      {0x0000, 0x1110, 0x2210, 0x3210},  // ecr
      {0x1010, 0x3232, 0x1010, 0x3232},  // rc16
  }};
  const uint64_t selectors =
      lane.mode.variant == 0 ? lane.in[2] : named[lane.mode.variant - 1][lane.in[2] % 4];
  const uint64_t bytes = lane.in[1] << 32 | lane.in[0];
  uint64_t result = 0;
  for (int place = 0; place < 4; ++place) {
    const uint64_t selector = selectors >> 4 * place;
    uint64_t byte = bytes >> 8 * (selector & 7) & 0xFF;
    if ((selector & 8) != 0) byte = byte >= 0x80 ? 0xFF : 0;
    result |= byte << 8 * place;
  }
  return result;
}

}  // namespace

Decoded decode_bit_field(Opcode& opcode) {
  const std::string_view name = opcode.name;
  const auto only = opcode.only_type();
  if (!only || !is_integer(*only) || size_of(*only) < 4) return std::nullopt;
  const Type type = *only;
  const auto with = [&](Compute compute, Type output, std::initializer_list<Type> inputs,
                        Op op = Op::calculate) {
    return opcode.decoded(compute, op, {output}, inputs);
  };
  constexpr Type count = Type::u32;
  if (name == "popc") return with(lane_by_lane<set_bit_count>, count, {type});
  if (name == "clz") return with(lane_by_lane<leading_zeros>, count, {type});
  if (name == "brev") return with(lane_by_lane<reversed_bits>, type, {type});
  if (name == "fns") return with(lane_by_lane<nth_set_bit>, type, {type, count, Type::s32});
  if (name == "bfe")
    return with(lane_by_lane<extracted_field>, type, {type, count, count}, Op::extract_bits);
  if (name == "bfi")
    return with(lane_by_lane<inserted_field>, type, {type, type, count, count}, Op::insert_bits);
  if (name == "bfind") {
    opcode.mode.variant = opcode.take_one_of({"shiftamt"});
    return with(lane_by_lane<highest_bit>, count, {type});
  }
  if (name == "bmsk" || name == "szext") {
    opcode.mode.clamp = opcode.take_one_of({"wrap", "clamp"}) == 2;
    return with(name == "bmsk" ? lane_by_lane<field_mask> : lane_by_lane<extended_field>, type,
                {type, count});
  }
  if (name == "prmt") {
    opcode.mode.variant = opcode.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    return with(lane_by_lane<permuted_bytes>, type, {type, type, type},
                opcode.mode.variant == 0 ? Op::permute : Op::calculate);
  }
  return std::nullopt;
}

}  // namespace warpwalk::ptx::arithmetic
