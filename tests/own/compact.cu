// A right answer to the compact exercise, with a library's scan.
// warpwalk: exercise compact
#include <warpwalk/lab.hpp>

__global__ void flag(Span<const int> input, Span<int> flags) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < input.size()) flags[i] = input[i] != 0;
}

__global__ void scatter(Span<const int> input, Span<const int> offsets, Span<int> output) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < input.size() && input[i] != 0) output[offsets[i]] = input[i];
}

void start(Run& run) {
  Buffer<int> input = run.input<int>("input");
  Buffer<int> flags = run.allocate<int>("flags", input.size());
  Buffer<int> offsets = run.allocate<int>("offsets", input.size());
  run.launch_for<flag>(input.size(), input, flags);
  Buffer<int> output = run.allocate<int>("output", run.exclusive_scan(flags, offsets));
  run.launch_for<scatter>(input.size(), input, offsets, output);
}
