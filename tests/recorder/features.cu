// Uses one part of CUDA for each argument, and prints its results. tests/formats has recordings.
#include <cooperative_groups.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

constexpr int n = 64;

__constant__ int weights[4];
__device__ int calls = 10;

struct Table {
  int count;
  const int* const* rows;
};

__device__ inline int tripled(int value) {
  return 3 * value;  // [inlined]
}

__global__ void count_up(int* out, int first) { out[threadIdx.x] = first + threadIdx.x; }

__global__ void add_one(int* values) { values[threadIdx.x] += 1; }

__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[n];
  tile[threadIdx.x] = tripled(in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = tile[n - 1 - threadIdx.x];  // [reverse]
}

__global__ void weigh_rows(Table table, int* out) {
  int sum = 0;
  for (int row = 0; row < table.count; ++row) sum += weights[row] * table.rows[row][threadIdx.x];
  out[threadIdx.x] = sum;
  if (threadIdx.x == 0) calls += 1;
}

__global__ void swap_halves(int* values) {
  const int mine = values[blockIdx.x * blockDim.x + threadIdx.x];
  cooperative_groups::this_grid().sync();
  values[(1 - blockIdx.x) * blockDim.x + threadIdx.x] = mine;
}

__global__ void write_far(int* out, long long stride) {
  out[threadIdx.x * stride] = 1;  // [far]
}

__global__ void wait_for(const volatile int* flag, int* out) {
  while (*flag == 0) {
  }
  out[0] = *flag;
}

int* counted_from(int first, cudaStream_t stream = nullptr) {
  int* values = nullptr;
  cudaMalloc(&values, n * sizeof(int));
  count_up<<<1, n, 0, stream>>>(values, first);
  return values;
}

void print_ends(const char* name, const int* values) {
  int host[n] = {};
  const cudaError_t error = cudaMemcpy(host, values, sizeof host, cudaMemcpyDefault);
  std::printf("%s %d %d %s\n", name, host[0], host[n - 1], cudaGetErrorName(error));
}

void use_barrier() {
  int host[n];
  for (int at = 0; at < n; ++at) host[at] = at;
  int* input = nullptr;
  int* output = nullptr;
  cudaMalloc(&input, sizeof host);
  cudaMalloc(&output, sizeof host);
  cudaMemcpy(input, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemset(output, 0, sizeof host);
  reverse<<<1, n>>>(input, output);
  print_ends("barrier", output);
  cudaFree(input);
}

void use_pointers() {
  const int* const host_rows[] = {counted_from(0), counted_from(100)};
  const int host_weights[] = {2, 5, 0, 0};
  const int** rows = nullptr;
  int* sums = nullptr;
  cudaMalloc(&rows, sizeof host_rows);
  cudaMalloc(&sums, n * sizeof(int));
  cudaMemcpy(rows, host_rows, sizeof host_rows, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights);
  weigh_rows<<<1, n>>>({2, rows}, sums);
  print_ends("pointers", sums);
}

void use_memory() {
  int* pooled = nullptr;
  int* mapped = nullptr;
  int* pitched = nullptr;
  std::size_t pitch = 0;
  cudaMallocAsync(&pooled, n * sizeof(int), cudaStreamPerThread);
  cudaHostAlloc(&mapped, n * sizeof(int), cudaHostAllocMapped);
  cudaMallocPitch(&pitched, &pitch, n * sizeof(int) / 2, 2);
  for (int at = 0; at < n; ++at) mapped[at] = at;
  reverse<<<1, n, 0, cudaStreamPerThread>>>(mapped, pooled);
  cudaMemcpy2DAsync(pitched, pitch, pooled, n * sizeof(int) / 2, n * sizeof(int) / 2, 2,
                    cudaMemcpyDeviceToDevice, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  print_ends("memory", pooled);
  cudaFreeAsync(pooled, cudaStreamPerThread);
}

void use_threads() {
  std::vector<int*> results(4);
  std::vector<std::thread> threads;
  for (int*& result : results) {
    threads.emplace_back([&result, first = 1000 * int(threads.size())] {
      cudaStream_t stream = nullptr;
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      result = counted_from(first, stream);
      for (int round = 0; round < 3; ++round) add_one<<<1, n, 0, stream>>>(result);
      cudaStreamSynchronize(stream);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const int* result : results) print_ends("threads", result);
}

void use_graph() {
  int* const values = counted_from(0);
  int* const others = counted_from(500);
  cudaStream_t captured = nullptr;
  cudaStream_t beside = nullptr;
  cudaStreamCreate(&captured);
  cudaStreamCreate(&beside);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
  add_one<<<1, n, 0, captured>>>(values);
  add_one<<<1, n, 0, beside>>>(others);
  add_one<<<1, n, 0, captured>>>(values);
  std::printf("capture %s\n", cudaGetErrorName(cudaStreamEndCapture(captured, &graph)));
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(executable, captured);
  print_ends("graph", values);
}

void use_grid() {
  int* values = counted_from(0);
  void* arguments[] = {&values};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(swap_halves), 2, n / 2, arguments);
  print_ends("grid", values);
}

/// It must come first: a child cannot use the CUDA of its parent.
void use_child() {
  const pid_t child = fork();
  int* const values = counted_from(child == 0 ? 7000 : 8000);
  if (child != 0) waitpid(child, nullptr, 0);
  print_ends("child", values);
  if (child == 0) std::exit(0);
}

void use_flag() {
  int* flag = nullptr;
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  *flag = 0;
  int* const values = counted_from(0);
  wait_for<<<1, 1>>>(flag, values);
  *static_cast<volatile int*>(flag) = 42;
  print_ends("flag", values);
}

/// The second allocation keeps the memory mapped, so the GPU notices nothing.
void use_freed() {
  int* const values = counted_from(0);
  counted_from(0);
  cudaFree(values);
  add_one<<<1, n>>>(values);
}

int main(int count, char** words) {
  for (const std::string& part : std::vector<std::string>(words + 1, words + count)) {
    if (part == "barrier") use_barrier();
    if (part == "pointers") use_pointers();
    if (part == "memory") use_memory();
    if (part == "threads") use_threads();
    if (part == "graph") use_graph();
    if (part == "grid") use_grid();
    if (part == "child") use_child();
    if (part == "flag") use_flag();
    if (part == "reset") cudaDeviceReset();
    if (part == "large-block") add_one<<<1, 2048>>>(counted_from(0));
    if (part == "far") write_far<<<1, n>>>(counted_from(0), 1LL << 34);
    if (part == "long-copy")
      cudaMemcpy(counted_from(0), counted_from(0), 1 << 30, cudaMemcpyDefault);
    if (part == "freed") use_freed();
    if (part == "crash") std::abort();
    if (const cudaError_t error = cudaDeviceSynchronize(), last = cudaGetLastError(); error || last)
      std::printf("%s %s %s\n", part.c_str(), cudaGetErrorName(error), cudaGetErrorName(last));
    std::fflush(stdout);
  }
}
