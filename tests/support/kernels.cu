// Small kernels whose results and costs are known. The setting `kernel` picks one.
#include "gpu/kernel/variant.hpp"

namespace warpwalk::inline WARPWALK_BACKEND::test_kernels {

__global__ void stray(Span<const int> input, Span<int> output) {
  const int t = static_cast<int>(threadIdx.x);
  output[t - 2] = input[t - 3] + 100;
}

__global__ void reverse(Span<const int> input, Span<int> output, Shared<int> tile) {
  const int t = static_cast<int>(threadIdx.x);
  const int base = static_cast<int>(blockIdx.x) * tile.size();
  tile[t] = input[base + t];
  __syncthreads();
  output[base + t] = tile[tile.size() - 1 - t];
}

/// Block b passes b + 1 barriers, and its odd threads return before any.
__global__ void uneven(Span<int> output) {
  if (threadIdx.x % 2 == 1) return;
  for (unsigned round = 0; round <= blockIdx.x; ++round) {
    if (threadIdx.x == 0) output[blockIdx.x] = static_cast<int>(round) + 1;
    __syncthreads();
  }
}

__global__ void lanes(Span<const int> input, Span<int> output) {
  const int t = static_cast<int>(threadIdx.x);
  const int value = input[t];
  const int up = __shfl_up_sync(~0U, value, 1);
  const int down = __shfl_down_sync(~0U, value, 2);
  const int across = __shfl_xor_sync(~0U, value, 4);
  const int votes = __popc(__ballot_sync(~0U, value % 3 == 0));
  output[t] = up + 100 * down + 10'000 * across + 1'000'000 * votes;
}

__global__ void clear(Span<int> output) { output[threadIdx.x] = 0; }

__global__ void gather_atomically(Span<const int> input, Span<int> output) {
  const int value = input[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&output[0], value);
  atomicMax(&output[1], value);
  atomicMin(&output[2], -value);
}

__global__ void strided(Span<const int> input, Span<int> output, Shared<int> tile, int stride) {
  const int t = static_cast<int>(threadIdx.x);
  const int value = input[t * stride];
  tile[t * stride] = value;
  output[t] = value;
}

__global__ void many_arrays(Shared<int> a, Shared<int> b, Shared<int> c, Shared<int> d,
                            Shared<int> e, Shared<int> f, Shared<int> g, Shared<int> h,
                            Shared<int> i, Shared<int> j) {
  int value = static_cast<int>(threadIdx.x);
  const Shared<int> all[] = {a, b, c, d, e, f, g, h, i, j};
  for (const Shared<int>& array : all) array[threadIdx.x] = value++;
  __syncthreads();
}

__global__ void overrun(Shared<int> first, Shared<int> second) {
  first[threadIdx.x + 1] = 1;
  __syncthreads();
  second[threadIdx.x] = 2;
}

#include "tests/support/buggy_kernels.cu"

void host(Recorder& recorder) {
  Run run(recorder);
  const Buffer<int> input = run.input<int>("input");
  const Buffer<int> output = run.allocate<int>("output", input.size());
  const int n = input.size();
  if (run.chose("kernel", "checker")) launch_checker_case(run, output);
  if (run.chose("kernel", "stray")) run.launch<stray>(1, n + 8, input, output);
  if (run.chose("kernel", "reverse"))
    run.launch<reverse>(n / 4, 4, input, output, run.shared<int>("tile", 4));
  if (run.chose("kernel", "uneven")) run.launch<uneven>(n, 64, output);
  if (run.chose("kernel", "lanes")) run.launch<lanes>(1, n, input, output);
  if (run.chose("kernel", "strided"))
    run.launch<strided>(1, 32, input, output, run.shared<int>("tile", n), run.setting("stride"));
  if (run.chose("kernel", "many arrays")) {
    const auto array = [&](const char* name) { return run.shared<int>(name, n); };
    run.launch<many_arrays>(1, n, array("a"), array("b"), array("c"), array("d"), array("e"),
                            array("f"), array("g"), array("h"), array("i"), array("j"));
  }
  if (run.chose("kernel", "overrun"))
    run.launch<overrun>(1, n, run.shared<int>("first", n), run.shared<int>("second", n));
  if (run.chose("kernel", "oversized")) run.launch<clear>(1, 2048, output);
  if (!run.chose("kernel", "atomics")) return;
  run.launch<clear>(1, 3, output);
  run.launch<gather_atomically>(n / 32, 32, input, output);
}

}  // namespace warpwalk::inline WARPWALK_BACKEND::test_kernels
