// Exercise: a bitonic sort. Put keys in ascending
// order, and move index along with them. Of two equal
// keys, the one with the lower index comes first.
//
// Run it:   warpwalk FILE
// Grade it: warpwalk grade FILE
// It must be right at every size from 1, with any
// block from 32 to 1024, in any order of threads.
//
// warpwalk: exercise bitonic
#include <warpwalk/lab.hpp>

// A kernel is plain CUDA, with __shared__ if you like.
// A Span is a pointer that also has size().
__global__ void compare(Span<int> keys, Span<int> index,
                        int width, int stride) {
  // Your code goes here.
}

// The end of a launch is the only barrier that spans
// the grid, so each stage needs a launch.
void start(Run& run) {
  Buffer<int> keys = run.input<int>("keys");
  Buffer<int> index = run.input<int>("index");
  int block = run.setting("block");
  run.launch<compare>(blocks_for(keys.size(), block),
                      block, keys, index, 2, 1);
}
