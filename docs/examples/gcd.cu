// Euclid's greatest common divisor, a pair for each
// thread. A warp's lanes split at the branch, and
// leave the loop at different times.
#include <cstdio>

__global__ void gcd(int* in, int* out, int other) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int a = in[i], b = other;
  while (a != b) {
    if (a > b)
      a -= b;
    else
      b -= a;
  }
  out[i] = a;
}

int main() {
  constexpr int count = 64;
  int host[count];
  for (int i = 0; i < count; ++i) host[i] = 6 + 2 * i;
  int *in, *out;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host,
             cudaMemcpyHostToDevice);
  gcd<<<2, 32>>>(in, out, 36);
  cudaMemcpy(host, out, sizeof host,
             cudaMemcpyDeviceToHost);
  printf("gcd(30, 36) = %d\n", host[12]);
}
