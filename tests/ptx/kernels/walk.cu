// Kernels for the tests of a warp's lines. A word in brackets names its line.
struct Point {
  float x, y;
};

struct Pair {
  int low, high;
};

struct Cells {
  int* data;
  int size;

  __device__ int at(int index) const {
    return data[index % size];  // [member]
  }
};

__device__ int twice(int a) {
  int b = a * 2;  // [twice]
  return b;
}

__device__ __forceinline__ void order(int& small, int& large) {
  if (small > large) {  // [order]
    int kept = small;
    small = large;
    large = kept;  // [swapped]
  }
}

__device__ int factorial(int n) {
  if (n <= 1) return 1;         // [base]
  return n * factorial(n - 1);  // [recursion]
}

__device__ Pair pair_of(int t) { return {2 * t, 2 * t + 1}; }

__device__ bool before(Pair a, Pair b) {
  if (a.low != b.low) return a.low < b.low;  // [before]
  return a.high < b.high;
}

__device__ void use_cells(Cells cells, int* out) {
  int t = threadIdx.x;
  auto [low, high] = pair_of(t);
  Pair a{cells.at(low), t};
  Pair b{cells.at(high), t};
  if (before(b, a)) out[t] = b.low + cells.size;  // [cells]
}

extern "C" {

__global__ void collatz(const int* in, int* out, int) {
  int i = threadIdx.x;
  int value = in[i] + 1;  // [start]
  int steps = 0;
  while (value != 1) {    // [while]
    if (value % 2 == 0)   // [if]
      value = value / 2;  // [even]
    else
      value = 3 * value + 1;  // [odd]
    steps += 1;               // [count]
  }
  out[i] = steps;  // [store]
}

__global__ void kinds(int* in, int* out, int n) {
  int t = threadIdx.x;
  if (t >= n) return;  // [return]
  int late;
  Point p = {1.5f, 2.0f};
  int cells[3] = {1, 2, t};
  float2 v = {0.25f * t, 3};
  int* q = &in[t + 1];
  char letter = 'a' + t;
  long long wide = -3000000000LL * t;  // [declared]
  if (t % 2 == 1) late = twice(t);     // [late]
  p.x += v.x;
  cells[t % 3] = *q;
  n = n + t / 7;
  int first = 5 - t, second = t;
  order(first, second);                                                           // [inlined]
  out[t] = p.x + cells[0] + (t % 2 == 1 ? late : n) + letter + wide % 5 + first;  // [last]
}

__global__ void scan(const int* in, int* out, int) {
  __shared__ int totals[2];
  int t = threadIdx.x, lane = t % 32;
  int sum = in[t];
  for (int distance = 1; distance < 32; distance *= 2) {  // [rounds]
    int other = __shfl_up_sync(~0u, sum, distance);       // [shuffle]
    if (lane >= distance) sum += other;                   // [add]
  }
  if (lane == 31) totals[t / 32] = sum;
  __syncthreads();                // [barrier]
  if (t >= 32) sum += totals[0];  // [carry]
  long long wide = sum * 5000000000LL;
  wide += __shfl_down_sync(~0u, wide, 1);  // [wide]
  atomicAdd(&out[0], sum);                 // [atomic]
}

__global__ void loops(const int* in, int* out, int) {
  int t = threadIdx.x, sum = 0;
  for (int i = 0; i < 3; ++i) {  // [outer]
    int fresh;
    if (i == t) fresh = 7;  // [fresh]
    for (int j = 0; j < t; ++j) {
      if (j == 2) {
        break;  // [break]
      }
      sum += in[j] * i;  // [inner]
    }
    if (i == t) sum += fresh;
  }
  for (int k = 0; k < 4; ++k) sum -= k;  // [one line]
  bool is_large = false;
  is_large = sum > 0;  // [flag]
  if (is_large) sum = -sum;
  out[t] = sum + factorial(t % 4);  // [call]
}

__global__ void operators(const int* in, int* out, int) {
  constexpr int tile = 12;
  int t = threadIdx.x;
  int lane = threadIdx.x % 32;          // [remainder]
  int warp = threadIdx.x / 32;          // [quotient]
  int place = (t / tile) * (t % tile);  // [named]
  int eighths = t / 8 + t % 8;          // [shared]
  short negative = -t;                  // [narrow]
  float half = 0.5f * t;
  int exponent = __float_as_int(half) >> 23;  // [bits]
  if (0 < t - 1)                              // [constant first]
    out[t] = lane + warp + place + eighths + negative + exponent;
}

__global__ void wrapper(int* in, int* out, int n) { use_cells({in, n}, out); }

__global__ void long_run(const int* in, int* out, int n) {
  int first = in[threadIdx.x], sum = 0;
  for (int step = 0; step < 3; ++step) {
    for (int i = 0; i < (step == 1 ? 2 : n); ++i) {
      sum += 1;  // [long]
    }
    __syncthreads();
  }
  out[threadIdx.x] = first + sum;
}
}
