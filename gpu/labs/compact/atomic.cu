// Compaction by one counter. It leaves no holes, but
// values land in the order in which threads arrive.
#include "keep.cuh"

__global__ void clear(Span<int> count) {
  count[0] = 0;
}

// `atomicAdd` returns what the counter held, and
// never the same number to two threads.
template <class T>
__global__ void claim(Span<const T> input,
                      Span<T> output, Span<int> count,
                      Keep keep) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= input.size() || !keep(input, i)) return;
  int place = atomicAdd(&count[0], 1);
  output[place] = input[i];
}

template <class T>
void compact(Run& run, Buffer<T> input, Keep keep) {
  int n = input.size();
  auto count = run.allocate<int>("count", 1);
  run.launch<clear>(1, 1, count);

  auto output = run.allocate<T>("output", n);
  run.unordered().launch_for<claim<T>>(n, input, output,
                                       count, keep);
  run.resize(output, run.read(count, 0));
}
