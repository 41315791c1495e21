// Rounds a block's needs up to the units in which an SM allocates, from Volta on.
#include "gpu/analysis/occupancy.hpp"

#include <algorithm>

#include "gpu/device/launch.hpp"

namespace warpwalk {
namespace {

constexpr int most_thread_registers = 255;

int rounded_up_to(int number, int unit) { return (number + unit - 1) / unit * unit; }

/// The register file has four partitions, and all of a warp's registers are in one of them.
Allotment register_allotment(const SmLimits& sm, int warps, std::optional<int> registers) {
  constexpr int partitions = 4;
  const int per_warp = rounded_up_to(registers.value_or(0) * warp_size, 256);
  if (per_warp == 0) return {sm.registers};
  return {sm.registers, per_warp * warps,
          sm.registers / partitions / per_warp * partitions / warps};
}

Allotment shared_allotment(const Gpu& gpu, int bytes) {
  const int capacity = gpu.sm.shared_bytes;
  const int per_block =
      rounded_up_to(bytes + gpu.sm.reserved_shared_bytes, gpu.capability < 80 ? 256 : 128);
  if (per_block == 0) return {capacity};
  return {capacity, per_block, capacity / per_block};
}

}  // namespace

const char* resource_name(Resource resource) {
  constexpr std::array names = {"threads", "blocks", "shared memory", "registers"};
  return names[static_cast<int>(resource)];
}

Resource Occupancy::limit() const {
  return *std::ranges::find_if(all_resources, [&](Resource each) { return is_limited_by(each); });
}

Occupancy occupancy_of(const Gpu& gpu, const BlockNeeds& needs) {
  const SmLimits& sm = gpu.sm;
  const int warps = (needs.threads + warp_size - 1) / warp_size;
  Occupancy made{{{{sm.warps, warps, sm.warps / warps},
                   {sm.blocks, 1, sm.blocks},
                   shared_allotment(gpu, needs.shared_bytes),
                   register_allotment(sm, warps, needs.registers)}},
                 sm.blocks};
  for (const Allotment& each : made.allotments)
    made.blocks = std::min(made.blocks, each.blocks.value_or(made.blocks));
  return made;
}

std::optional<int> limiting_registers(const Gpu& gpu, BlockNeeds needs) {
  needs.registers.reset();
  const int otherwise = occupancy_of(gpu, needs).blocks;
  for (int registers = 1; registers <= most_thread_registers; ++registers) {
    needs.registers = registers;
    if (occupancy_of(gpu, needs).blocks < otherwise) return registers;
  }
  return std::nullopt;
}

}  // namespace warpwalk
