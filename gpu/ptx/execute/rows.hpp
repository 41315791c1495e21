// Moves values between rows of registers and memory. The caller has checked every offset.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx {

/// Writes the generic address of each lane, and returns whether the active ones are all the same.
/// Then `addresses[0]` has it.
bool find_addresses(const Executed& now, std::uint64_t* addresses);

/// Writes each lane's offset from `base`. False if an active one is above `last`, or misaligned.
bool find_offsets(const MemoryAccess& access, Lanes lanes, std::uint64_t base, std::uint64_t last,
                  int width, std::uint64_t* offsets);

/// In local memory, each 4 bytes are a row of 32 lanes. Other memory is plain bytes.
std::uint64_t read_lane(const std::byte* memory, std::uint64_t offset, int size, int lane,
                        bool is_local);
void write_lane(std::byte* memory, std::uint64_t offset, int size, int lane, bool is_local,
                std::uint64_t value);

/// Does a load or a store whose lanes all have one offset.
void move_uniform(const Executed& now, std::byte* memory, std::uint64_t offset, bool is_local);
void move_scattered(const Executed& now, std::byte* memory, const std::uint64_t* offsets,
                    Lanes lanes, bool is_local);

}  // namespace warpwalk::ptx
