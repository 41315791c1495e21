// Exercise: an exclusive scan. output[i] must be the
// sum of input[0] to input[i - 1], and output[0] is 0.
//
// Run it:   warpwalk FILE
// Grade it: warpwalk grade FILE
// It must be right at every size from 1, with any
// block from 32 to 1024, in any order of threads.
//
// warpwalk: exercise scan
#include <warpwalk/lab.hpp>

// A kernel is plain CUDA, with __shared__ if you like.
// A Span is a pointer that also has size().
__global__ void scan_block(Span<const int> input,
                           Span<int> output) {
  // Your code goes here.
}

// Blocks cannot wait for each other, so an input
// longer than a block needs more launches, and more
// buffers from run.allocate.
void start(Run& run) {
  Buffer<int> input = run.input<int>("input");
  int n = input.size();
  Buffer<int> output = run.allocate<int>("output", n);
  int block = run.setting("block");
  run.launch<scan_block>(blocks_for(n, block), block,
                         input, output);
}
