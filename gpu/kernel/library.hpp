// The library steps, as plain functions, so that a variant need not include `Device`.
#pragma once

#include <cstdint>

namespace warpwalk {

class Device;

namespace library {

void sort_pairs(Device& device, std::uint64_t* keys, int* values, int count, int bits);
void sort_words(Device& device, unsigned* keys, int* values, int count);
void exclusive_scan(Device& device, const int* input, int* output, int count);

}  // namespace library
}  // namespace warpwalk
