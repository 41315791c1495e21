// Kernels for the tests of the data flow. `in` holds 0, 1, 2, ..., and `out` zeros.
// clang-format off
#include <cuda_fp16.h>

#define KERNEL(name) extern "C" __global__ void name(int* in, int* out, int count)
#define T (int(threadIdx.x))
#define GLOBAL_T (int(blockIdx.x * blockDim.x + threadIdx.x))

constexpr unsigned everyone = 0xffffffff;

KERNEL(reverse) { out[T] = in[31 - T]; }
KERNEL(add_zero) { out[T] = in[T] + in[0]; }
KERNEL(unused_read) { int other = ((volatile int*)in)[40]; (void)other; out[T] = in[T] * 3; }
KERNEL(gather) { out[T] = in[in[T] + 50]; }
KERNEL(scatter) { out[in[T + 1]] = in[T + 50]; }
KERNEL(choose) { out[T] = in[T] > 3 ? in[T + 50] : in[T + 100]; }

KERNEL(after_join) {
  if (in[T] > 3) out[T] = count;
  out[T + 32] = in[T + 50];
}

KERNEL(largest) {
  int best = in[9];
  for (int index = 0; index < count; ++index) {
    if (in[index] > best) best = in[index];
  }
  out[0] = best;
}

__device__ __attribute__((noinline)) int sum_of(const int* values, int count) {
  return count == 0 ? 0 : values[count - 1] + sum_of(values, count - 1);
}

KERNEL(through_calls) {
  int values[8];
  for (int index = 0; index < 8; ++index) values[index] = in[10 * index];
  out[0] = sum_of(values + 1, count);
}

KERNEL(across_barriers) {
  int sum = 0;
  for (int index = 0; index < count; ++index) {
    sum += in[index];
    __syncthreads();
  }
  out[T] = sum;
}

KERNEL(shuffle_scan) {
  int sum = in[T];
  for (int distance = 1; distance < 32; distance *= 2) {
    const int other = __shfl_up_sync(everyone, sum, distance);
    if (T >= distance) sum += other;
  }
  out[T] = sum;
}

KERNEL(broadcast) { out[T] = __shfl_sync(everyone, in[T], 7); }
KERNEL(ballot) { if (T < 4) out[T] = __ballot_sync(0xf, in[T] > 1); }
KERNEL(count_at_barrier) { out[T] = __syncthreads_count(in[T] > 1); }

KERNEL(wide_copy) { ((long long*)out)[T] = ((long long*)in)[T + 1]; }

KERNEL(vector_swap) {
  const int4 four = ((int4*)in)[T];
  ((int4*)out)[T] = {four.w, four.x + four.y, four.z, 0};
}

KERNEL(upper_half) { out[T] = int(((unsigned long long*)in)[T] >> 32) + 1; }

KERNEL(ticket) { out[T + 1] = atomicAdd(&out[0], in[T]); }
KERNEL(tally) { atomicAdd(&out[0], in[GLOBAL_T]); }

KERNEL(increment) { out[GLOBAL_T] = in[GLOBAL_T] + 1; }
KERNEL(mirror) { out[count - 1 - GLOBAL_T] = in[GLOBAL_T]; }
KERNEL(chain) { if (T == 0) out[blockIdx.x + 1] = ((volatile int*)out)[blockIdx.x] + 1; }
