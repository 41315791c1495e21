// A right answer to the bitonic exercise.
// warpwalk: exercise bitonic
#include <warpwalk/lab.hpp>

__global__ void compare(Span<int> keys, Span<int> index, int mask) {
  const int low = blockIdx.x * blockDim.x + threadIdx.x;
  const int high = low ^ mask;
  if (high < low || high >= keys.size()) return;
  const int2 a = make_int2(keys[low], index[low]);
  const int2 b = make_int2(keys[high], index[high]);
  if (a.x < b.x || (a.x == b.x && a.y < b.y)) return;
  keys[low] = b.x;
  keys[high] = a.x;
  index[low] = b.y;
  index[high] = a.y;
}

void start(Run& run) {
  Buffer<int> keys = run.input<int>("keys");
  Buffer<int> index = run.input<int>("index");
  for (int width = 2; width / 2 < keys.size(); width *= 2) {
    run.launch_for<compare>(keys.size(), keys, index, width - 1);
    for (int stride = width / 4; stride > 0; stride /= 2)
      run.launch_for<compare>(keys.size(), keys, index, stride);
  }
}
