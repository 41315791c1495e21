// A lab of your own. Open it with `warpwalk FILE`,
// and leave the window open: it reloads on save.
//
// These lines give it an input, and a slider.
// warpwalk: input i32
// warpwalk: setting reach 1 0..8 Neighbours each side.
#include <warpwalk/lab.hpp>

// A kernel is plain CUDA, and may use pointers and
// __shared__. A Span is a pointer that also has
// size(), and Shared an array that the host sizes.
//
// This one gives each cell the sum of those around
// it, within its block.
__global__ void blur(Span<const int> input,
                     Span<int> output, Shared<int> tile,
                     int reach) {
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  tile[t] = i < input.size() ? input[i] : 0;

  // Each barrier is a step, named by its comment.
  // Remove this one, and the checker finds a race.
  __syncthreads();  // Load

  if (i >= output.size()) return;
  int first = max(t - reach, 0);
  int last = min(t + reach, tile.size() - 1);
  int sum = 0;
  for (int near = first; near <= last; ++near)
    sum += tile[near];
  output[i] = sum;
}

// This is the host's part. It runs again whenever a
// slider moves.
void start(Run& run) {
  Buffer<int> input = run.input<int>("input");
  int n = input.size();
  Buffer<int> output = run.allocate<int>("output", n);

  // Like blur<<<blocks, block>>>(...).
  int block = run.setting("block");
  run.launch<blur>(blocks_for(n, block), block, input,
                   output,
                   run.shared<int>("tile", block),
                   run.setting("reach"));
}
