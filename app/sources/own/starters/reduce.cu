// Exercise: a reduction. result[0] must be the sum of
// all the input, in 64 bits. New memory is not filled
// with zeros.
//
// Run it:   warpwalk FILE
// Grade it: warpwalk grade FILE
// It must be right at every size from 1, with any
// block from 32 to 1024, in any order of threads.
//
// warpwalk: exercise reduce
#include <warpwalk/lab.hpp>

// A kernel is plain CUDA, with __shared__ if you like.
// A Span is a pointer that also has size().
__global__ void add_up(Span<const int> input,
                       Span<long long> result) {
  // Your code goes here.
}

void start(Run& run) {
  Buffer<int> input = run.input<int>("input");
  Buffer<long long> result =
      run.allocate<long long>("result", 1);
  int block = run.setting("block");
  run.launch<add_up>(blocks_for(input.size(), block),
                     block, input, result);
}
