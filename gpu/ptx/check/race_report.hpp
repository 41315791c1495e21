// Explains a race, and says what would order its two accesses.
#pragma once

#include <cstdint>

#include "gpu/ptx/check/access_history.hpp"
#include "gpu/ptx/check/reporter.hpp"

namespace warpwalk::ptx::check {

struct Race {
  /// If the same lines race for several reasons, the last of these is reported.
  enum class Cause : std::uint8_t {
    same_value,
    divergent_barrier,  ///< In one block, after its threads waited at different barriers.
    volatile_in_warp,
    same_warp,
    same_block,
    other_block,
    block_fence,      ///< In different blocks of a kernel that has __threadfence_block.
    no_reader_fence,  ///< The reader saw a flag that carries the write.
    block_atomic,
    read_modify_write,
  };
  struct Side {
    Actor actor;
    Touch touch;
  };

  Cause cause;
  Side earlier;
  Side later;
  std::uint64_t address;
  int width;
  int barriers;  ///< Of the later one's block.
};

void report_race(Reporter& reporter, const Race& race, bool may_use_flags);

}  // namespace warpwalk::ptx::check
