// The CPU's copies, fills, sorts and scans. Each obeys the thread's `CancelScope`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpwalk::cpu {

void fill(void* to, unsigned char byte, std::size_t bytes);
void copy(void* to, const void* from, std::size_t bytes);
/// Stably, by the low `bits` of the keys.
void sort_pairs(std::uint64_t* keys, int* values, int count, int bits);
void sort_pairs(unsigned* keys, int* values, int count, int bits);
void exclusive_scan(const int* input, int* output, int count);

}  // namespace warpwalk::cpu
