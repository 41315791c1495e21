// Checks the functions that a kernel can call. It passes with nvcc's headers and with ours.
#include <cuda_fp16.h>
#include <math_constants.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>

#define CHECK(...) check(__VA_ARGS__, __LINE__)
#define NEAR(value, wanted) CHECK(fabs((value) - (wanted)) <= 1e-5 * fabs(wanted))

constexpr unsigned warp = 0xFFFFFFFF;
__device__ int checked, failed;

__device__ __noinline__ void check(bool holds, int line) {
  atomicAdd(&checked, 1);
  if (!holds && atomicAdd(&failed, 1) < 20) printf("line %d, thread %u\n", line, threadIdx.x);
}

// The arguments are 1 and 2, which the compiler must not know.
__global__ void maths(float one, double two) {
  NEAR(expf(one), 2.7182818);
  NEAR(std::exp(two), 7.3890561);
  NEAR(log((int)two), 0.69314718);
  NEAR(std::pow(3 * one, 2), 9);
  NEAR(pow(two, 0.5f), 1.4142136);
  NEAR(atan2f(one, -one), 2.3561945);
  NEAR(rsqrtf(4 * one), 0.5);
  NEAR(std::tanh(one), 0.76159416);
  NEAR(normcdff(one), 0.84134475);
  NEAR(norm3df(one, 2, 2), 3);
  NEAR(__expf(one) + __logf(10 * one) + __powf(2 * one, 3) + __exp10f(one), 23.020867);
  NEAR(__sinf(one) + __cosf(one) + __tanf(one) + __fdividef(one, 4), 3.1891811);
  CHECK(sizeof(std::sqrt(one)) == 4 && sizeof(sqrt(two)) == 8 && sizeof(abs(one)) == 4);
  CHECK(floorf(-1.5f * one) == -2 && ceil(two + 0.1) == 3 && truncf(-1.5f * one) == -1);
  CHECK(roundf(2.5f * one) == 3 && rintf(2.5f * one) == 2 && lround(-two - 0.5) == -3);
  CHECK(fmodf(7 * one, 4) == 3 && copysignf(2, -one) == -2 && fmaf(one, 2, 3) == 5);
  CHECK(isnan(sqrtf(-one)) && std::isinf(1 / (one - 1)) && signbit(-one) && one < CUDART_INF_F);
  CHECK(fminf(one, CUDART_NAN_F) == 1 && max(one, two) == 2 && std::min(two, 1.0) == 1);
  CHECK(min(-(int)one, 3) == -1 && min(-(int)one, 3U) == 3 && abs(-(long)two) == 2);
  CHECK(__saturatef(2 * one) == 1 && __fadd_ru(one, 1e-20f) > 1 && __dadd_rd(two, -1e-30) < 2);
  CHECK(__float2int_rd(-one / 2) == -1 && __float2uint_rn(3.5f * one) == 4);
  CHECK(__float_as_uint(one) == 0x3F800000 && __hiloint2double(__double2hiint(two), 0) == 2);
  float sine, cosine, whole;
  int exponent;
  sincosf(one, &sine, &cosine);
  NEAR(sine / cosine, 1.5574077);
  CHECK(frexpf(12 * one, &exponent) == 0.75f && exponent == 4 && ldexp(two, 3) == 16);
  CHECK(modff(-2.25f * one, &whole) == -0.25f && whole == -2);
}

__global__ void bits(unsigned one) {
  CHECK(__popc(0xF0 * one) == 4 && __popcll(~0ULL * one) == 64 && __brev(one) == 0x80000000);
  CHECK(__clz(one) == 31 && __clz(one - 1) == 32 && __clzll(one) == 63);
  CHECK(__ffs(12 * one) == 3 && __ffs(one - 1) == 0 && __ffsll((long long)one << 40) == 41);
  CHECK(__umulhi(one << 31, 6) == 3 && __mul24(-3, one) == -3 && __umul64hi(~0ULL, 2 * one) == 1);
  CHECK(__byte_perm(0x33221180 * one, 0x77665544, 0x7418) == 0x77441180);
  CHECK(__funnelshift_l(0xF0000000, one, 4) == 0x1F && __funnelshift_rc(0, one, 40) == 1);
  CHECK(__sad(-2, one, 10) == 13 && __fns(0xB0 * one, 0, 3) == 7 && __hadd((int)one, -4) == -2);
  CHECK(__dp4a(0x01020304 * one, 0x01010102U, 1U) == 15);
}

__global__ void halves(half one, half2* pair) {
  const half third = one / __float2half(3);
  CHECK(__half_as_ushort(third) == 0x3555 && third < one && -third != third);
  CHECK(__half2float(__hfma(third, half(3), -one)) == -0x1p-12f);
  CHECK(__hisinf(half(60000) + half(60000)) == 1 && __hisnan(hsqrt(-one)));
  *pair = __floats2half2_rn(1, 2) * __half2half2(one + one);
  atomicAdd(pair, make_half2(one, one));
  atomicAdd(&pair->x, one);
  CHECK(__low2float(*pair) == 4 && __half22float2(*pair).y == 5);
}

__global__ void exchanges() {
  const int lane = threadIdx.x % warpSize;
  const dim3 place = threadIdx;
  CHECK(__shfl_sync(warp, lane, 3, 8) == lane / 8 * 8 + 3);
  CHECK(__shfl_up_sync(warp, lane * 0.5f, 2) == (lane < 2 ? lane : lane - 2) * 0.5f);
  CHECK(__shfl_down_sync(warp, lane / 3.0, 1, 16) == (lane % 16 == 15 ? lane : lane + 1) / 3.0);
  CHECK(__shfl_xor_sync(warp, 1LL << 2 * lane, 5) == 1LL << 2 * (lane ^ 5));
  CHECK(__shfl_xor_sync(warp, half(lane), 1) == half(lane ^ 1));
  CHECK(__ballot_sync(warp, lane % 4 == 0) == 0x11111111);
  CHECK(__any_sync(warp, lane == 7) && !__all_sync(warp, lane) && __uni_sync(warp, 0));
  CHECK(__match_any_sync(warp, lane / 16) == (lane < 16 ? 0xFFFF : 0xFFFF0000));
  int all_equal;
  CHECK(__match_all_sync(warp, 2.5, &all_equal) == warp && all_equal);
  CHECK(__reduce_add_sync(warp, lane) == 496 && __reduce_min_sync(warp, -lane) == -31);
  CHECK(__reduce_or_sync(warp, lane) == 31);
  CHECK(__syncthreads_count(place.x % 2) == 32);
  CHECK(__syncthreads_or(place.x == 40) && !__syncthreads_and(place.x));
  __syncwarp();
  CHECK((__activemask() >> lane & 1) == 1);
}

struct Totals {
  int least, left;
  unsigned ring, flags;
  unsigned long long wide;
  double sum;
};

__global__ void atomics(Totals* totals) {
  __shared__ float shared_sum;
  if (threadIdx.x == 0) *totals = {}, shared_sum = 0;
  __syncthreads();
  atomicMin(&totals->least, -(int)threadIdx.x);
  atomicSub_block(&totals->left, 2);
  atomicInc_system(&totals->ring, 9);
  atomicOr(&totals->flags, 1U << threadIdx.x % 8);
  atomicAdd(&totals->wide, 1ULL << 32);
  atomicAdd(&totals->sum, 0.25);
  atomicAdd(&shared_sum, 1.5f);
  __threadfence();
  __syncthreads();
  if (threadIdx.x != 0) return;
  CHECK(totals->least == -63 && totals->left == -128 && totals->ring == 4 && totals->flags == 255);
  CHECK(totals->wide == 64ULL << 32 && totals->sum == 16 && atomicExch(&shared_sum, 0) == 96);
  CHECK(atomicCAS(&totals->ring, 4, 7) == 4 && atomicCAS(&totals->ring, 4, 8) == 7);
}

__global__ void __launch_bounds__(32) library(const float4* zeros) {
  static_assert(alignof(float4) == 16 && alignof(uchar4) == 4 && sizeof(int3) == 12, "");
  int* const numbers = new int[4];
  memset(numbers, 1, 4 * sizeof(int));
  const int2 pair = make_int2(5, 6);
  std::memcpy(numbers, &pair, sizeof(pair));
  CHECK(numbers[1] == 6 && numbers[3] == 0x01010101 && __ldg(zeros).w == 0);
  assert(numbers[0] == 5);
  __stcs(numbers, 9);
  CHECK(__ldcv(numbers) == 9 && __ldcg(zeros).x == 0 && __isGlobal(zeros) && !__isShared(zeros));
  delete[] numbers;
  const long long start = clock64();
  __nanosleep(100);
  CHECK(clock64() > start);
}

int main() {
  void* memory;
  cudaMalloc(&memory, 256);
  cudaMemset(memory, 0, 256);
  library<<<1, 1>>>((float4*)memory);
  maths<<<1, 1>>>(1, 2);
  bits<<<1, 1>>>(1);
  halves<<<1, 1>>>(__float2half(1), (half2*)memory);
  exchanges<<<1, 64>>>();
  atomics<<<1, 64>>>((Totals*)memory);
  int counts[2] = {};
  cudaMemcpyFromSymbol(&counts[0], checked, sizeof(int));
  cudaMemcpyFromSymbol(&counts[1], failed, sizeof(int));
  for (int code = 0; code <= 0x7C00; ++code) {
    counts[1] +=
        __half_as_ushort(__float2half(-__half2float(__ushort_as_half(code)))) != code + 0x8000;
  }
  printf("%d checked, %d failed\n", counts[0], counts[1]);
}
