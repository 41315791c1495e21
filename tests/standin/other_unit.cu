// A second module for cases.cu, with a variable of the same name as one there.
static __device__ int counter = 700;

static __global__ void bump() { ++counter; }

int bump_other_counter() {
  bump<<<1, 1>>>();
  int value;
  cudaMemcpyFromSymbol(&value, counter, sizeof value);
  return value;
}
