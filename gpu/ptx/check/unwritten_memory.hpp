// Moves unwritten bits between registers and local, shared and global memory.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/check/device_memory.hpp"
#include "gpu/ptx/check/unwritten.hpp"

namespace warpwalk::ptx::check {

class UnwrittenMemory {
 public:
  UnwrittenMemory(const KernelLaunch& launch, DeviceMemory& memory, const Reporter& reporter)
      : launch_(launch), memory_(memory), reporter_(reporter) {}

  void begin_block(const BlockState& block);
  /// Sets the outputs, which are clear.
  void load(WarpRows<Unwritten>& rows, const Access& access);
  /// In global memory, the lanes of `as_written` count as storing written values.
  void store(WarpRows<Unwritten>& rows, const Access& access, Lanes as_written);

  /// Whether it is quickly seen that all the bytes of a global or shared access are written.
  bool is_all_written(const Access& access);
  /// One element of a global or shared access.
  Unwritten read(const Executed& done, int lane, std::uint64_t address);
  void write(const Executed& done, int lane, std::uint64_t address, const Unwritten& value);
  /// `malloc` has given out this memory.
  void allocate(std::uint64_t address, std::uint64_t size);

 private:
  struct SharedWords {
    std::vector<std::uint32_t> bits;
    /// The words that were stored with unwritten bits. Nothing has read the others.
    std::unordered_map<std::uint64_t, Unwritten> histories;

    Unwritten get(std::uint64_t address) const;
    void set(std::uint64_t address, const Unwritten& value);
  };

  /// Null for memory that the checker was not told of.
  TrackedAllocation* allocation_at(std::uint64_t address);
  /// An element whose first word is `low`, as the load `done` finds it.
  Unwritten element_of(const Unwritten& low, const Unwritten& high, std::uint64_t address,
                       const Executed& done, int lane) const;
  void load_local(WarpRows<Unwritten>& rows, const Executed& done, Lanes lanes,
                  std::uint64_t address);
  void store_local(WarpRows<Unwritten>& rows, const Executed& done, Lanes lanes,
                   std::uint64_t address);
  void mark_written(const Access& access);

  const KernelLaunch& launch_;
  DeviceMemory& memory_;
  const Reporter& reporter_;
  PerBlock<SharedWords> shared_;
  TrackedAllocation* recent_ = nullptr;
};

}  // namespace warpwalk::ptx::check
