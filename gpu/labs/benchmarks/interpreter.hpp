// Times the PTX interpreter and its checker on a tiled matrix product, beside plain C++.
#pragma once

#include <cstdint>

namespace warpwalk {

enum class ProductMethod : std::uint8_t { plain_loops, one_core, all_cores, checking };

struct ProductTiming {
  double seconds = 0;                     ///< The median of three runs.
  std::uint64_t thread_instructions = 0;  ///< 0 for the plain loops.
  bool is_correct = true;                 ///< The product is right, and the checker found nothing.
};

/// `side` is a multiple of 16.
ProductTiming time_product(ProductMethod method, int side);

}  // namespace warpwalk
