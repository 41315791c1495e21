// Bits that sort, as an unsigned number, in the
// order of the key.
__device__ inline unsigned sortable(unsigned key) {
  return key;
}

// With the sign flipped, negatives come first.
__device__ inline unsigned sortable(int key) {
  return unsigned(key) ^ 0x80000000;
}

// A negative float's bits grow as it falls, so all
// are flipped. NaN goes last, and -0 with 0.
__device__ inline unsigned sortable(float key) {
  if (key != key) return 0xFFFFFFFF;
  unsigned bits = key == 0 ? 0 : __float_as_uint(key);
  return bits >> 31 ? ~bits : bits | 0x80000000;
}
