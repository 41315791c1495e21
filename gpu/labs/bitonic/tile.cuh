// What a block does with one tile in one pass: a few
// rounds, which each read the tile into registers, do
// up to five stages, and write it back.
#include "windows.cuh"

struct Tile {
  Word* cells;
  int first;  // The number of its first cell.
  Pass pass;
};

struct Round {
  Window window;
  int stages;
};

// It only moves the tile to or from global memory.
__device__ inline Round empty_round() {
  return {{warp_bottom, warp_bottom}, 0};
}

// The first round of a run takes what five leave
// over, so that the run's last round is a full one.
__device__ inline Round round_at(Pass pass,
                                 Stage next) {
  bool is_low = next.bit < pass.low_bits;
  int top = pass.local_bit(next.bit);
  unsigned left = is_low ? top : top - pass.low_bits;
  int stages = left % held_bits + 1;
  int first = top + 1 - stages;
  // The bit `width` gives the direction. It must be
  // the same in all of a thread's cells.
  int limit =
      min(pass.local_bit(next.width), tile_bits);
  return {{min(first, limit - held_bits), first},
          stages};
}

template <class As>
__device__ void compare_held(Word (&words)[held],
                             int stages,
                             bool backwards) {
#pragma unroll
  for (int bit = stages - 1; bit >= 0; --bit)
#pragma unroll
    for (int i = 0; i < held; ++i)
      if (!(i >> bit & 1))
        order<As>(words[i], words[i | 1 << bit],
                  backwards, bit == stages - 1);
}

// Each number of stages has its own copy of this, so
// no word has to change its register where they meet.
template <class As, int stages = held_bits>
__device__ void run_round(Tile tile, Round round,
                          int width, bool loads,
                          bool stores) {
  if constexpr (stages > 0)
    if (round.stages < stages)
      return run_round<As, stages - 1>(
          tile, round, width, loads, stores);

  Word words[held];
  Window window = round.window;
  // Another block of this launch may have written
  // the tile, so the loads go past the L1 cache.
  if (loads)
    each_global(tile.cells, tile.pass, window,
                [&](int i, Word* at) {
                  words[i] = __ldcg(at);
                });
  else
    each_shared(window, [&](int i, Word& cell) {
      words[i] = cell;
    });

  int own =
      tile.first | tile.pass.spread(window.own_cell());
  compare_held<As>(words, stages, own >> width & 1);

  if (stores)
    each_global(
        tile.cells, tile.pass, window,
        [&](int i, Word* at) { *at = words[i]; });
  else
    each_shared(window, [&](int i, Word& cell) {
      cell = words[i];
    });
  // This keeps the compiler from joining the copies.
  asm volatile("// %0" ::"n"(stages));
}

// Runs the pass from the stage `next` on. The tile
// comes from global memory if it `loads`, and goes
// there if it `stores`; otherwise it is in shared.
template <class As>
__device__ void run_rounds(Tile tile, Stage next,
                           bool loads, bool stores) {
  Pass pass = tile.pass;
  Stage end{pass.width, pass.bit};
  if (end.bit < pass.low_bits) end.advance(end.bit + 1);
  end.advance(tile_bits - pass.low_bits);

  Round round = round_at(pass, next);
  if (loads && !round.window.suits_global())
    round = empty_round();
  for (;; loads = false) {
    int width = next.width;
    next.advance(round.stages);
    bool is_last =
        next.width == end.width && next.bit == end.bit;
    bool leaves = is_last && stores &&
                  round.window.suits_global();
    run_round<As>(tile, round, width, loads, leaves);
    if (leaves || (is_last && !stores)) return;
    Window last = round.window;
    round =
        is_last ? empty_round() : round_at(pass, next);
    change_window(last, round.window);
  }
}
