// Forwards each library step to the device.
#include "gpu/kernel/library.hpp"

#include "gpu/device/device.hpp"

namespace warpwalk::library {

void sort_pairs(Device& device, std::uint64_t* keys, int* values, int count, int bits) {
  device.sort_pairs(keys, values, count, bits);
}

void sort_words(Device& device, unsigned* keys, int* values, int count) {
  device.sort_pairs(keys, values, count, 32);
}

void exclusive_scan(Device& device, const int* input, int* output, int count) {
  device.exclusive_scan(input, output, count);
}

}  // namespace warpwalk::library
