// Exercise: a compaction. output must hold the values
// of input that are not zero, in their order, and
// nothing more.
//
// Run it:   warpwalk FILE
// Grade it: warpwalk grade FILE
// It must be right at every size from 1, with any
// block from 32 to 1024, in any order of threads.
//
// warpwalk: exercise compact
#include <warpwalk/lab.hpp>

// A kernel is plain CUDA, with __shared__ if you like.
// A Span is a pointer that also has size().
__global__ void keep(Span<const int> input,
                     Span<int> output,
                     Span<int> count) {
  // Your code goes here.
}

void start(Run& run) {
  Buffer<int> input = run.input<int>("input");
  int n = input.size();
  Buffer<int> output = run.allocate<int>("output", n);
  Buffer<int> count = run.allocate<int>("count", 1);
  int block = run.setting("block");
  run.launch<keep>(blocks_for(n, block), block, input,
                   output, count);
  // Once count is right, cut the output to it:
  // run.resize(output, run.read(count, 0));
}
