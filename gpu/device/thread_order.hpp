// The orders of threads and blocks that the native scheduler and the interpreter have in common.
#pragma once

#include <cstddef>
#include <random>
#include <vector>

#include "gpu/device/launch.hpp"

namespace warpwalk {

/// Fills `order` with a permutation that depends only on the seed and the block.
inline void shuffle_order(const ThreadOrder& chosen, unsigned block, std::minstd_rand& random,
                          std::vector<int>& order) {
  random.seed(chosen.seed * 0x9E3779B9U + block * 0x85EBCA6BU);
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t other = random() % (place + 1);
    order[place] = order[other];
    order[other] = static_cast<int>(place);
  }
}

/// Which block of a wave has the turn: 0, 3, 2, 1, 6, 5, 4, ..., so that later blocks overtake
/// earlier ones as on a GPU. A round has two more turns than the wave has blocks.
constexpr std::size_t block_with_turn(std::size_t turn) {
  return turn == 0 ? 0 : (turn + 2) / 3 * 3 - (turn - 1) % 3;
}

}  // namespace warpwalk
