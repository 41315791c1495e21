// The obvious first attempt: each thread writes to
// its own cell. That leaves holes, because no thread
// knows how many values are kept before its own.
#include "keep.cuh"

template <class T>
__global__ void keep_in_place(Span<const T> input,
                              Span<T> output,
                              Keep keep) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= input.size()) return;
  // As text, a zero is the NUL that ends a string.
  output[i] = keep(input, i) ? input[i] : T(0);
}

template <class T>
void compact(Run& run, Buffer<T> input, Keep keep) {
  int n = input.size();
  auto output = run.allocate<T>("output", n);
  run.launch_for<keep_in_place<T>>(n, input, output,
                                   keep);
}
