// The values that trials are run on. To change them is to need a GPU's answers again.
#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <tuple>
#include <vector>

#include "tests/ptx/gpu_answers/trial.hpp"

namespace warpwalk::ptx::test {
namespace {

using std::uint64_t;
using Random = std::mt19937_64;

constexpr int edge_count = 32;
constexpr int input_count = 8 * Trial::block_threads;

struct FloatLayout {
  int width;
  int fraction;

  uint64_t sign() const { return 1ULL << (width - 1); }
  int bias() const { return (1 << (width - fraction - 2)) - 1; }
  /// 2^`exponent`, or the nearest that the exponent's field can hold.
  uint64_t power(int exponent) const {
    return static_cast<uint64_t>(std::clamp(exponent + bias(), 0, 2 * bias())) << fraction;
  }
};

uint64_t float_edge(FloatLayout layout, int index) {
  const uint64_t unit = 1ULL << layout.fraction;
  const uint64_t one = layout.power(0);
  const uint64_t infinity = layout.sign() - unit;
  // clang-format off
  const uint64_t sizes[edge_count / 2] = {
      0, 1, unit - 1, unit, layout.power(-1), one - 1, one, one + 1, one + unit / 2,
      layout.power(1) + unit / 4, layout.power(-layout.fraction - 1), layout.power(31),
      infinity - 1, infinity, infinity + 1, infinity + unit / 2 + 5};
  // clang-format on
  return sizes[index / 2] | (index % 2 == 0 ? 0 : layout.sign());
}

uint64_t random_float(FloatLayout layout, Random& random) {
  uint64_t fraction = random() >> (64 - layout.fraction);
  // Few bits make ties, and many make carries.
  const uint64_t tail = (1ULL << random() % layout.fraction) - 1;
  const uint64_t shape = random() % 4;
  fraction = shape == 0 ? fraction : shape == 1 ? fraction | tail : fraction & ~tail;
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  const int bias = layout.bias();
  const int exponents[] = {between(-2, 2),           between(-5, 9),      between(-27, 17),
                           between(-1, 65),          between(-152, -124), between(125, 128),
                           between(-bias, 2 - bias), between(-bias, bias)};
  const uint64_t size = layout.power(exponents[random() % 8]) | fraction;
  return size | (random() & layout.sign());
}

uint64_t integer_edge(int width, int index) {
  const uint64_t top = 1ULL << (width - 1);
  // clang-format off
  const uint64_t edges[edge_count] = {
      0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 127, 128, 255, 256, 0x7FFF, 0x8000, 0xFFFF,
      0x800000, 0x1000001, 0x80000000, 0xFFFFFFFF, top - 1, top, top + 1, ~0ULL, ~1ULL, ~31ULL,
      0x8080808080808080, 0x7F7F7F7F7F7F7F7F};
  // clang-format on
  return edges[index];
}

uint64_t random_integer(Random& random) {
  const uint64_t bits = random();
  const uint64_t shift = random() % 64;
  const uint64_t shapes[] = {bits,        bits,          bits % 32,
                             bits % 70,   bits >> shift, ~(bits >> shift),
                             ~(bits % 8), bits << shift};
  return shapes[random() % 8];
}

/// A random value if `edge` is negative.
uint64_t value_of(Type type, int edge, Random& random) {
  if (type == Type::pred) return random() % 2;
  if (type == Type::f16x2 || type == Type::bf16x2) {
    const Type half = type == Type::f16x2 ? Type::f16 : Type::bf16;
    const uint64_t low = value_of(half, edge, random);
    return low | value_of(half, edge < 0 ? edge : (edge + 11) % edge_count, random) << 16;
  }
  const int width = 8 * size_of(type);
  if (!is_float(type)) return edge < 0 ? random_integer(random) : integer_edge(width, edge);
  const FloatLayout layout{width, type == Type::f16    ? 10
                                  : type == Type::bf16 ? 7
                                  : width == 32        ? 23
                                                       : 52};
  return edge < 0 ? random_float(layout, random) : float_edge(layout, edge);
}

}  // namespace

const std::vector<uint64_t>& trial_inputs(Type type, int column, bool is_alone) {
  static std::map<std::tuple<Type, int, bool>, std::vector<uint64_t>> made;
  std::vector<uint64_t>& values = made[{type, column, is_alone}];
  if (!values.empty()) return values;
  Random random(column);
  for (int index = 0; index < input_count; ++index) {
    int edge = -1;
    if (index < (is_alone ? edge_count : edge_count * edge_count)) {
      edge = column == 0                ? index % edge_count
             : column == 1 && !is_alone ? index / edge_count
                                        : static_cast<int>(random() % edge_count);
    }
    values.push_back(value_of(type, edge, random));
  }
  return values;
}

}  // namespace warpwalk::ptx::test
