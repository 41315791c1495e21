// The video instructions, on whole registers and on two or four parts of them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::int64_t, std::uint64_t;

enum class Video : std::uint8_t { add, sub, absdiff, min, max, avrg, shl, shr, set };
constexpr std::array<std::string_view, 9> video_names = {
    "vadd", "vsub", "vabsdiff", "vmin", "vmax", "vavrg", "vshl", "vshr", "vset"};

/// What is done with the result and the third input.
enum class Secondary : std::uint8_t { none, add, min, max };

// `Mode::variant` holds the operation and, above it, the relation of a vset.
constexpr int relation_shift = 4;

int64_t video_part(const Lane& lane, int shift, int width) {
  const auto a =
      static_cast<int64_t>(extended(lane.in[0] >> shift, width, is_signed(lane.type(0))));
  const auto b =
      static_cast<int64_t>(extended(lane.in[1] >> shift, width, is_signed(lane.type(1))));
  const int64_t count = lane.mode.clamp ? std::clamp<int64_t>(b, 0, 32) : b & 31;
  const unsigned found = a < b ? outcome::less : a == b ? outcome::equal : outcome::greater;
  const std::array<int64_t, video_names.size()> results = {
      a + b,
      a - b,
      std::abs(a - b),
      std::min(a, b),
      std::max(a, b),
      (a + b + (a + b >= 0 ? 1 : 0)) >> 1,
      static_cast<int64_t>(extended(static_cast<uint64_t>(a) << count, 34, true)),
      a >> count,
      (lane.mode.variant >> relation_shift & found) != 0 ? 1 : 0};
  const int64_t result = results[low_bits(lane.mode.variant, relation_shift)];
  if (!lane.mode.saturate) return result;
  return static_cast<int64_t>(saturated(result, width, is_signed(lane.output_type())));
}

uint64_t video_scalar(Lane& lane) {
  const int64_t result = video_part(lane, 0, 32);
  const auto third = static_cast<int64_t>(lane.in[2]);
  switch (static_cast<Secondary>(lane.mode.second_variant)) {
    case Secondary::add:
      return result + third;
    case Secondary::min:
      return std::min(result, third);
    case Secondary::max:
      return std::max(result, third);
    default:
      return result;
  }
}

template <int Width>
uint64_t video_parts(Lane& lane) {
  const bool adds = static_cast<Secondary>(lane.mode.second_variant) == Secondary::add;
  uint64_t result = adds ? lane.in[2] : 0;
  for (int shift = 0; shift < 32; shift += Width) {
    const int64_t part = video_part(lane, shift, Width);
    result += adds ? part : low_bits(part, Width) << shift;
  }
  return result;
}

}  // namespace

Decoded decode_video(Opcode& opcode) {
  std::string_view name = opcode.name;
  const int parts = name.ends_with('2') ? 2 : name.ends_with('4') ? 4 : 1;
  if (parts > 1) name.remove_suffix(1);
  const auto* const found = std::ranges::find(video_names, name);
  if (found == video_names.end()) return std::nullopt;
  Mode& mode = opcode.mode;
  mode.variant = found - video_names.begin();
  const auto operation = static_cast<Video>(mode.variant);
  std::vector<Type> types = opcode.types;
  if (operation == Video::set) {
    mode.variant |= take_relation(opcode) << relation_shift;
    types.insert(types.begin(), Type::u32);
  } else if (operation == Video::shl || operation == Video::shr) {
    mode.clamp = opcode.take_one_of({"wrap", "clamp"}) == 2;
  }
  const auto is_word = [](Type type) { return type == Type::u32 || type == Type::s32; };
  if (types.size() != 3 || !std::ranges::all_of(types, is_word)) return std::nullopt;
  mode.saturate = opcode.take("sat");
  mode.second_variant =
      parts > 1 ? opcode.take_one_of({"add"}) : opcode.take_one_of({"add", "min", "max"});
  std::vector inputs = {types[1], types[2]};
  if (parts > 1 || mode.second_variant != 0) inputs.push_back(types[0]);
  const Compute compute = parts == 1   ? lane_by_lane<video_scalar>
                          : parts == 2 ? lane_by_lane<video_parts<16>>
                                       : lane_by_lane<video_parts<8>>;
  return opcode.decoded(compute, Op::calculate, {types[0]}, inputs);
}

}  // namespace warpwalk::ptx::arithmetic
