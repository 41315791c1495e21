// The two ends of the fused sort: keys into a tile of
// words in shared memory, and out of one.

// The first five merges need no other thread. Each
// word holds its index, so it does not matter which
// thread loads which key.
template <class As>
__device__ void pack_tile(int first,
                          const unsigned* input,
                          Keys keys) {
  first += threadIdx.x;
  input += first;
  int real = keys.count - first;
  unsigned bits[held];
#pragma unroll
  for (int i = 0; i < held; ++i)
    bits[i] = i * threads < real ? input[i * threads]
                                 : keys.last;
  if (keys.is_float) {
#pragma unroll
    for (unsigned& key : bits)
      key = keys.float_rank(key);
  } else {
#pragma unroll
    for (unsigned& key : bits) key ^= keys.flip;
  }
  Word words[held];
#pragma unroll
  for (int i = 0; i < held; ++i)
    words[i] = Word(bits[i]) << index_bits |
               unsigned(first + i * threads);
#pragma unroll
  for (int width = 1; width <= held_bits; ++width)
#pragma unroll
    for (int bit = width - 1; bit >= 0; --bit)
#pragma unroll
      for (int i = 0; i < held; ++i) {
        int run = width < held_bits ? i >> width
                                    : threadIdx.x;
        if (!(i >> bit & 1))
          order<As>(words[i], words[i | 1 << bit],
                    run & 1, bit == width - 1);
      }
  each_shared({0, 0}, [&](int i, Word& cell) {
    cell = words[i];
  });
  __syncwarp();
}

// The sort's last round leaves each warp its own
// stretch of the tile, in order.
__device__ inline void unpack_tile(
    int first, unsigned* output, int* index,
    const unsigned* input, Keys keys) {
  __syncwarp();
  Window window{warp_bottom, warp_bottom};
  first += window.own_cell();
  each_shared(window, [&](int i, Word& word) {
    int at = first + (i << warp_bottom);
    if (at < keys.count)
      keys.unpack(word, output[at], index[at], input);
  });
}
