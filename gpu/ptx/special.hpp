// The special registers that differ between launches, blocks or lanes. Each is a row of its bank.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpwalk::ptx {

// clang-format off
enum class Special : std::uint8_t {
  thread_x, thread_y, thread_z, block_size_x, block_size_y, block_size_z,
  block_x, block_y, block_z, grid_size_x, grid_size_y, grid_size_z,
  lane, warp, multiprocessor,
  lanes_equal, lanes_below, lanes_up_to, lanes_above, lanes_from,
  dynamic_shared_bytes, shared_bytes, workspace_high, workspace_low
};

constexpr std::array<std::string_view, 24> special_names = {
  "%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z",
  "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
  "%laneid", "%warpid", "%smid",
  "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
  "%dynamic_smem_size", "%total_smem_size", "%envreg1", "%envreg2"
};
// clang-format on

}  // namespace warpwalk::ptx
