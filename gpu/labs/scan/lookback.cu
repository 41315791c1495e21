// A scan in one pass, by decoupled look-back: each
// tile publishes its total, and then works out its
// own start from what the tiles before it publish.
#include "op.cuh"
#include "warps.cuh"

enum State { waiting, has_total, has_prefix };

__global__ void reset(Span<int> state,
                      Span<int> tickets) {
  int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile < state.size()) state[tile] = waiting;
  if (tile == 0) tickets[0] = 0;
}

// Walks left over the tiles' totals, until it meets
// a prefix, which stands for all the rest.
template <class T>
__device__ T look_back(int tile, Span<int> state,
                       Span<T> totals, Span<T> prefixes,
                       Op<T> op) {
  T start = op.identity;
  for (int other = tile - 1; other >= 0; --other) {
    int seen = waiting;
    while (!(seen = __ldcv(&state[other])))
      __nanosleep(40);
    __threadfence();
    if (seen == has_prefix)
      return op(prefixes[other], start);
    start = op(totals[other], start);
  }
  return start;
}

// The fence makes a value visible before the state
// that announces it.
__device__ inline void announce(Span<int> state,
                                int tile, State news) {
  __threadfence();
  atomicExch(&state[tile], news);
}

template <class T>
__global__ void scan_once(
    Span<const T> in, Span<T> out, Span<int> state,
    Span<T> totals, Span<T> prefixes, Span<int> tickets,
    Shared<T> warps, Shared<int> ticket,
    Shared<T> start, Op<T> op, bool inclusive) {
  // Blocks start in any order. With tickets, a tile
  // waits only for tiles that are already running.
  bool leader = threadIdx.x == 0;
  if (leader) ticket[0] = atomicAdd(&tickets[0], 1);
  __syncthreads();  // Ticket

  int tile = ticket[0];
  int i = tile * blockDim.x + threadIdx.x;
  T value = i < in.size() ? in[i] : op.identity;
  value = scan_block(value, warps, op, inclusive);
  if (leader) {
    totals[tile] = warps[warps.size() - 1];
    announce(state, tile, has_total);
  }
  __syncthreads();  // Publish

  if (leader) {
    T before =
        look_back(tile, state, totals, prefixes, op);
    start[0] = before;
    prefixes[tile] = op(before, totals[tile]);
    announce(state, tile, has_prefix);
  }
  __syncthreads();  // Look back

  if (i < in.size()) out[i] = op(start[0], value);
}

template <class T>
void scan(Run& run, Buffer<T> input, Buffer<T> output,
          Op<T> op, bool inclusive) {
  int block = run.setting("block");
  int tiles = blocks_for(input.size(), block);
  auto state = run.allocate<int>("state", tiles);
  run.name_values(state, "waiting,total,prefix");
  auto totals = run.allocate<T>("totals", tiles);
  auto prefixes = run.allocate<T>("prefixes", tiles);
  auto tickets = run.allocate<int>("tickets", 1);
  run.launch_for<reset>(tiles, state, tickets);

  auto warps = run.shared<T>("warps", block / 32);
  auto ticket = run.shared<int>("ticket", 1);
  auto start = run.shared<T>("start", 1);
  run.unordered().launch<scan_once<T>>(
      tiles, block, input, output, state, totals,
      prefixes, tickets, warps, ticket, start, op,
      inclusive);
}
