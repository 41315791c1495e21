// How many of a launch's blocks an SM holds at once, by the rules of CUDA's occupancy calculator.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "gpu/device/gpu_limits.hpp"

namespace warpwalk {

struct BlockNeeds {
  int threads = 1;
  std::optional<int> registers;  ///< For each thread.
  int shared_bytes = 0;          ///< Static and dynamic.
};

/// Where several allow the same number of blocks, the first is named as the limit.
enum class Resource : std::uint8_t { threads, blocks, shared_memory, registers };
constexpr std::array all_resources = {Resource::threads, Resource::blocks, Resource::shared_memory,
                                      Resource::registers};

/// "shared memory"
const char* resource_name(Resource resource);

/// One resource of an SM, in warps, blocks, bytes or registers.
struct Allotment {
  int capacity = 0;
  int per_block = 0;  ///< Rounded up as the hardware allocates it.
  /// The blocks that it has room for. `nullopt` if they take none, or an unknown amount.
  std::optional<int> blocks;
};

struct Occupancy {
  std::array<Allotment, all_resources.size()> allotments;
  int blocks = 0;  ///< 0 if not even one fits. With unknown registers, it is an upper bound.

  const Allotment& of(Resource resource) const { return allotments[static_cast<int>(resource)]; }
  int warps() const { return blocks * of(Resource::threads).per_block; }
  /// Of the warps that an SM can hold.
  double share() const { return 1.0 * warps() / of(Resource::threads).capacity; }
  bool is_limited_by(Resource resource) const { return of(resource).blocks == blocks; }
  Resource limit() const;
};

Occupancy occupancy_of(const Gpu& gpu, const BlockNeeds& needs);

/// The fewest registers a thread with which fewer blocks would fit than the other resources allow.
/// `nullopt` if even the most that a thread can have would not do that.
std::optional<int> limiting_registers(const Gpu& gpu, BlockNeeds needs);

}  // namespace warpwalk
