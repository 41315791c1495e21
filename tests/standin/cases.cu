// Uses of the runtime, one for each name. A name in brackets marks the line of its finding.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

int bump_other_counter();

static __device__ int counter = 40;
__constant__ int weights[3] = {1, 2, 3};

__global__ void bump() { counter += weights[2]; }
__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }  // [host-pointer]
__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void add_through(int** table) { table[0][threadIdx.x] += 5; }
__global__ void say(int number) { printf("device %d\n", number); }
__global__ void far_store(int* values) { values[1 << 28] = 1; }  // [wild-index]

int first_of(const int* device) {
  int value = -1;
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

int* zeros(int count) {
  int* made;
  cudaMalloc(&made, count * sizeof(int));
  cudaMemset(made, 0, count * sizeof(int));
  return made;
}

namespace mesh {
struct Part {
  int count;
  short* indices[2][3];
};
Part global;
void allocate_into(double** pointer) { cudaMalloc(pointer, 16); }
}

struct Owner {
  Owner() { cudaMalloc(&owned, 16); }
  unsigned char* owned;
};

void names() {
  static long long* kept;
  float* local;
  double* passed;
  std::array<unsigned*, 2> pair;
  cudaMalloc((void**)&local, 16);
  cudaMalloc(&mesh::global.indices[1][2], 16);
  cudaMalloc(&kept, 16);
  [&] { cudaMalloc(&pair[1], 16); }();
  mesh::allocate_into(&passed);
  delete new Owner;
  cudaMemset(local, 0, 16);
}

void rows() {
  int host[2][3][4], back[2][2][2];
  for (int at = 0; at < 24; ++at) (&host[0][0][0])[at] = at;
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(16, 3, 2));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 16, 3);
  copy.dstPtr = volume;
  copy.extent = make_cudaExtent(16, 3, 2);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaMemset2D((char*)volume.ptr + 8, volume.pitch, 0, 4, 2);
  copy.srcPtr = volume;
  copy.srcPos = make_cudaPos(4, 1, 0);
  copy.dstPtr = make_cudaPitchedPtr(back, 8, 8, 2);
  copy.extent = make_cudaExtent(8, 2, 2);
  copy.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&copy);
  for (int at = 0; at < 8; ++at) printf("%d ", (&back[0][0][0])[at]);
}

void host_memory() {
  int *managed, *staging, *mapped, **table;
  cudaMallocManaged(&managed, 16);
  cudaMallocHost(&staging, 16);
  cudaHostAlloc(&mapped, 16, cudaHostAllocMapped);
  for (int at = 0; at < 4; ++at) managed[at] = mapped[at] = at;
  add<<<1, 4>>>(managed, 10);
  cudaDeviceSynchronize();
  managed[2] = 100;
  add<<<1, 4>>>(managed, 10);
  cudaMalloc(&table, sizeof mapped);
  cudaMemcpy(table, &mapped, sizeof mapped, cudaMemcpyHostToDevice);
  add_through<<<1, 4>>>(table);
  cudaMemcpy(staging, managed, 16, cudaMemcpyDefault);
  printf("%d %d %d", staging[2], staging[3], mapped[3]);
}

void variables() {
  const int weight = 9;
  int value;
  for (int turn = 0; turn < 2; ++turn) {
    bump<<<1, 1>>>();
    cudaMemcpyToSymbol(weights, &weight, sizeof weight, 2 * sizeof weight);
    bump<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, counter, sizeof value);
    printf("%d %d ", value, bump_other_counter());
    cudaDeviceReset();
  }
}

void printing() {
  say<<<1, 1>>>(1);
  puts("host 1");
  cudaLaunchHostFunc(
      nullptr, [](void*) { puts("callback"); }, nullptr);
  say<<<1, 1>>>(2);
  cudaDeviceSynchronize();
  puts("host 2");
  say<<<1, 1>>>(3);
}

void repeats() {
  int *in = zeros(32), *out = zeros(32);
  for (int turn = 0; turn < 12; ++turn) {
    if (turn == 6) add<<<1, 32>>>(in, 4);
    twice<<<1, 32>>>(in, out);
    if (turn % 4 == 3) twice<<<1, 32>>>(in, out);
    add<<<1, 32>>>(out, 1);
    if (turn >= 10) add<<<1, 32>>>(out, 1);
    printf("%d ", first_of(out));
  }
}

void threads() {
  int results[4];
  std::vector<std::thread> all;
  for (int& result : results) {
    all.emplace_back([&result] {
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      int* mine;
      cudaMallocAsync(&mine, 4, stream);
      cudaMemsetAsync(mine, 0, 4, stream);
      for (int turn = 0; turn < 50; ++turn) add<<<1, 1, 0, stream>>>(mine, 1);
      cudaStreamSynchronize(stream);
      result = first_of(mine);
      cudaFreeAsync(mine, stream);
    });
  }
  for (std::thread& thread : all) thread.join();
  for (const int result : results) printf("%d ", result);
}

void device() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int by_threads, by_shared, grid, block;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&by_threads, add, 200, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&by_shared, add, 32, 40 << 10);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, add);
  printf("%d.%d %zu %d %d %d, %d %d %d %d", properties.major, properties.minor,
         properties.sharedMemPerBlockOptin, properties.maxThreadsPerMultiProcessor,
         properties.cooperativeLaunch, properties.memoryPoolsSupported, by_threads, by_shared,
         block, grid / properties.multiProcessorCount);
}

void bugs(const std::string& name) {
  int host[8] = {};
  int* values;
  cudaMalloc(&values, 16);
  cudaMemset(values, 0, 16);
  printf("before");
  if (name == "too-long") cudaMemcpy(values + 1, host, 16, cudaMemcpyHostToDevice);  // [too-long]
  if (name == "swapped") cudaMemcpy(host, values, 16, cudaMemcpyHostToDevice);       // [swapped]
  if (name == "ampersand") cudaMemcpy(&values, host, 4, cudaMemcpyHostToDevice);     // [ampersand]
  if (name == "symbol") cudaMemcpy(weights, host, 4, cudaMemcpyHostToDevice);        // [symbol]
  if (name == "big-block") add<<<1, 4096>>>(values, 1);                              // [big-block]
  if (name == "host-write") values[2] = 1;                                           // [host-write]
  if (name == "wrong-free") free(values);                                            // [wrong-free]
  if (name == "null") *(volatile int*)(size_t)host[0] = 1;                           // [null]
  if (name == "throw") host[0] = std::vector<int>().at(0);                           // [throw]
  for (volatile bool spins = name == "host-loop"; spins;) continue;                  // [host-loop]
  if (name == "wild-index") far_store<<<1, 1>>>(values);
  if (name == "host-pointer") add<<<1, 1>>>(host, 1);
#ifdef __NVCC__
  cudaGraph_t graph;
  if (name == "graph") cudaGraphCreate(&graph, 0);  // [graph]
#endif
  cudaFree(values);
  if (name == "freed-twice") cudaFree(values);  // [freed-twice]
  cudaDeviceSynchronize();
}

__managed__ int total = 5;
__device__ __managed__ int factor = 3;
__global__ void multiply() { total *= factor; }

void managed_variable() {
  total += 1;
#ifdef __NVCC__
  cudaLaunchConfig_t config = {dim3(1), dim3(1)};
  cudaLaunchKernelEx(&config, multiply);
#else
  cudaLaunchKernel(multiply, 1, 1, nullptr);
#endif
  cudaDeviceSynchronize();
  factor = 2;
  multiply<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%d", total);
}

void streams() {
  int least, greatest, priority;
  unsigned flags;
  cudaStream_t stream;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest - 10);
  cudaStreamGetPriority(stream, &priority);
  cudaStreamGetFlags(stream, &flags);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  int* values = zeros(1);
  cudaEventRecord(start, stream);
  add<<<1, 1, 0, stream>>>(values, 7);
  cudaEventRecord(end, stream);
  cudaStreamWaitEvent(cudaStreamPerThread, end);
  cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t status, void*) { printf("%d ", status); }, nullptr, 0);
  cudaEventSynchronize(end);
  float milliseconds = -1;
  cudaEventElapsedTime(&milliseconds, start, end);
  printf("%d %u %d %d", priority == greatest, flags, milliseconds > 0, first_of(values));
}

void pools() {
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  size_t before, during, all;
  unsigned long long used, most;
  char *first, *second;
  cudaMemGetInfo(&before, &all);
  cudaMallocAsync(&first, 1000, nullptr);
  cudaMallocFromPoolAsync(&second, 24, pool, nullptr);
  cudaMemGetInfo(&during, &all);
  cudaFreeAsync(first, nullptr);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most);
  printf("%llu %llu %d %d", used, most, before - during >= 1024, (size_t)second % 256 == 0);
}

// The API's reference says that each of these gives cudaErrorInvalidValue, which is 1.
void refusals() {
  char *managed, *pinned, *unused;
  cudaMallocManaged(&managed, 8);
  cudaMallocHost(&pinned, 8);
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaEvent_t event;
  unsigned long long one = 1;
  for (const cudaError_t error :
       {cudaMallocManaged(&unused, 0), cudaMallocManaged(&unused, 8, cudaMemAttachSingle),
        cudaHostGetDevicePointer(&unused, pinned, 1), cudaHostRegister(&one, 8, 64),
        cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle),
        cudaEventCreateWithFlags(&event, cudaEventInterprocess),
        cudaStreamAddCallback(nullptr, nullptr, nullptr, 0),
        cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield),
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &one)})
    printf("%d", error);
}

int main(int, char** argv) {
  const std::map<std::string, void (*)()> cases = {
      {"names", names},         {"rows", rows},         {"host-memory", host_memory},
      {"variables", variables}, {"printing", printing}, {"repeats", repeats},
      {"threads", threads},     {"device", device},     {"managed-variable", managed_variable},
      {"streams", streams},     {"pools", pools},       {"refusals", refusals}};
  const auto found = cases.find(argv[1]);
  found != cases.end() ? found->second() : bugs(argv[1]);
}
