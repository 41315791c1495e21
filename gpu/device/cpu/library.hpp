// The CPU's copies, fills, sorts and scans. Each obeys the thread's `CancelScope`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/device/device.hpp"

namespace warpwalk::cpu {

void fill(void* to, unsigned char byte, std::size_t bytes);
void copy(void* to, const void* from, std::size_t bytes);
/// Stably, by the low `bits` of the keys. Its scratch memory comes from `device`.
template <class Key>
void sort_pairs(Device& device, Key* keys, int* values, int count, int bits);
void exclusive_scan(const int* input, int* output, int count);

}  // namespace warpwalk::cpu
