// The host's plan of the fused sort: which passes go
// into each launch, on the GPU that is there.

// Two chunks must fit in two thirds of the L2 cache.
// With chunks below 2^20 cells, tiles would mostly
// wait for each other, and then this gives 0.
inline int chunk_bits_of_gpu() {
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize,
                         0);
  int bits = 21;
  while (3 * sizeof(Word) << bits > size_t(bytes))
    if (--bits < 20) return 0;
  return bits;
}

// It holds one sweep at a time, from the first on.
struct Plan {
  int levels;      // There are 2^levels cells.
  int chunk_bits;  // 0 for one pass in each launch.
  Sweep sweep{};
  Passes passes{{first_pass}};
  int count = 1;
  Stage next{tile_bits + 1, tile_bits};

  // Up to 2^22 cells, sweeps would gain little.
  Plan(int all_bits, int cached_bits)
      : levels(all_bits),
        chunk_bits(all_bits > 22 ? cached_bits : 0) {
    sweep = {first_pass.mask(), 1 << levels, false};
    add_passes();
  }

  bool is_last() const {
    return next.width > levels;
  }

  int tiles() const {
    return 1 << (levels - tile_bits);
  }

  Extent grid() const {
    int cached = chunk_bits
                     ? 2 << (chunk_bits - tile_bits)
                     : tiles();
    return {cached, count, tiles() / cached};
  }

  void advance() {
    sweep = {0, sweep.counters + (count - 1) * tiles(),
             !sweep.reversed};
    count = 0;
    add_passes();
  }

  // The cells, and then the counters of all sweeps.
  int words() const {
    Plan rest = *this;
    while (rest.count > 0) rest.advance();
    return rest.sweep.counters;
  }

  // The cache is fastest with whole lines of 2^4
  // words. Beyond a chunk's width, two passes fit if
  // they have enough low bits in common.
  int low_bits_of_next() const {
    if (!chunk_bits) return least_low_bits;
    return next.width > chunk_bits
               ? 2 * tile_bits - chunk_bits
               : 4;
  }

  // Adds passes while their bits fit in a chunk.
  void add_passes() {
    while (!is_last() && count < Passes::most) {
      int low_bits = low_bits_of_next();
      Stage after = next;
      Pass pass = plan_pass(after, levels, low_bits);
      int chunk = sweep.chunk | pass.mask();
      if (count > 0 &&
          __builtin_popcount(chunk) > chunk_bits)
        break;
      passes.list[count++] = pass;
      sweep.chunk = chunk;
      next = after;
    }
    while (__builtin_popcount(sweep.chunk) < chunk_bits)
      sweep.chunk |= sweep.chunk + 1;
  }
};
