// The program's allocations: their addresses, their bytes, and what the recording knows of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/capture/standin/api.hpp"
#include "gpu/capture/standin/recording.hpp"
#include "gpu/ptx/memory.hpp"

namespace warpwalk::standin {

using MemoryKind = format::Allocate::Kind;

struct Allocation : format::Allocate {
  /// Where its bytes are. The host can use `address` only for the last two.
  enum class Storage : std::uint8_t { hidden, mapped, registered };

  Storage storage = Storage::hidden;
  int id = 0;       ///< In the `AddressSpace`.
  int number = -1;  ///< In the recording. Pinned memory has none until a kernel can reach it.
  std::byte* bytes = nullptr;  ///< Null once it is freed.
  Place freed_at;
  bool is_variable = false;  ///< Of a module.
  unsigned flags = 0;
  cudaMemPool_t pool = nullptr;
  /// What the recording holds, if the host can change the bytes with no call.
  std::vector<std::byte> recorded;

  bool is_freed() const { return bytes == nullptr; }
  void* pointer() const { return reinterpret_cast<void*>(address); }
  /// For messages: "d_a", or "the allocation of line 12".
  std::string title() const;
  /// "d_a, which was freed at line 20"
  std::string freeing() const;
};

class DeviceMemory {
 public:
  explicit DeviceMemory(Recording& recording);

  /// Gives it an address and bytes, and records it. Throws `CallError` if there is no room.
  Allocation& allocate(Allocation wanted);
  /// The latest allocations that were freed are still found, so that a use of them can be named.
  void release(Allocation& allocation, Place place);
  /// Releases all but the modules' variables.
  void release_all(Place place);

  Allocation* find(std::uint64_t address);
  /// The allocation that holds the address, or else a live one that is near it.
  Allocation* find_near(std::uint64_t address);
  bool overlaps_any(std::uint64_t address, std::uint64_t size) const;
  Allocation& with_id(int id) { return allocations_.at(id); }
  /// Whether it lies in the range that allocations are placed in, where the host has nothing else.
  bool is_device_address(std::uint64_t address) const;
  const ptx::AddressSpace& space() const { return space_; }
  /// As `AddressSpace`'s own.
  void set_tolerance(std::uint64_t tolerance);
  /// It changes with each allocation and release.
  std::uint64_t generation() const { return generation_; }

  std::uint64_t total_bytes() const { return total_bytes_; }
  std::uint64_t free_bytes() const { return total_bytes_ - used_bytes_; }

  /// Starts to record the pinned memory that these bytes have a pointer to.
  void expose_pointed_to(std::span<const std::byte> bytes);
  void expose(Allocation& pinned);
  /// Each adds a step for what the host has changed with no call.
  void record_host_changes(Allocation& allocation);
  void record_host_changes();
  /// The runtime has given it new bytes, which the next step will bring.
  void mark_initialized(Allocation& allocation);
  std::vector<format::Piece> save_initialized();
  /// Saves a range that a step has written.
  void save(Allocation& allocation, std::uint64_t begin, std::uint64_t end,
            std::vector<format::Piece>& pieces);

 private:
  std::uint64_t next_address(std::uint64_t size);
  void start_recording(Allocation& allocation);
  void record_host_step(Allocation& allocation, std::uint64_t begin, std::uint64_t end);

  Recording& recording_;
  std::uint64_t region_;
  std::uint64_t next_;
  std::uint64_t total_bytes_;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t generation_ = 0;
  int next_id_ = 0;
  ptx::AddressSpace space_;
  std::unordered_map<int, Allocation> allocations_;
  std::deque<int> freed_;
  std::set<int> unexposed_;
  std::set<int> host_writable_;
  std::set<int> initialized_;
};

}
