// Prints what the runtime answers to wrong and unusual calls. errors.txt is a real GPU's output.
#include <cstdio>
#include <initializer_list>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) show(#__VA_ARGS__, ((__VA_ARGS__), cudaPeekAtLastError()))

void show(const char* call, cudaError_t error) {
  printf("%s: %s", call, cudaGetErrorName(error));
  printf(", last %s\n", cudaGetErrorName(cudaGetLastError()));
}

__device__ int table[4];
__global__ void store(int* to) { *to = 1; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void late_store(int* to) {
  for (int turn = 0; turn < 2000; ++turn) __nanosleep(10000);
  *to = 1;
}
void host_function() {}

char host[1024], other[1024];
char *device, *second, *pinned, *unused;
int number;
size_t size;

void memory() {
  SHOW(cudaMalloc(&unused, 0));
  printf("%d\n", unused == nullptr);
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaMalloc(&unused, size_t(1) << 50));
  SHOW(cudaMalloc(&unused, size_t(-4)));
  SHOW(cudaMallocHost(&unused, 0));
  SHOW(cudaHostAlloc(&unused, 4, 64));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 4));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMalloc(&unused, 4));
  SHOW(cudaFree(unused));
  SHOW(cudaFree(unused));
  SHOW(cudaMallocPitch(&unused, &size, 513, 2));
  printf("%zu\n", size);
  SHOW(cudaHostGetDevicePointer(&unused, host, 0));
  SHOW(cudaHostGetDevicePointer(&unused, pinned, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host));
  for (char* pointer : {host, device + 4, pinned}) {
    cudaPointerAttributes about;
    SHOW(cudaPointerGetAttributes(&about, pointer));
    printf("%d %d %d %d\n", about.type, about.device, about.devicePointer == pointer,
           about.hostPointer == pointer);
  }
}

void copies() {
  SHOW(cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 513, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(pinned, device, 257, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, second, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, second, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, second, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(pinned, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, other, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, other, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, other, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 256, host, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyPeer(device, 0, second, 99, 4));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(device, 0, 513));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 8, 0, 16, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 17));
  SHOW(cudaMemcpyToSymbol(table, host, 8, 12));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol("table", host, 4));
  SHOW(cudaGetSymbolSize(&size, host));
}

void launches() {
  int* to = reinterpret_cast<int*>(device);
  void* arguments[] = {&to};
  LAUNCH(store<<<0, 1>>>(to));
  LAUNCH(store<<<1, 1025>>>(to));
  LAUNCH(store<<<1, dim3(1, 1, 65)>>>(to));
  LAUNCH(store<<<dim3(1, 65536), 1>>>(to));
  LAUNCH(store<<<1, 1, 49152>>>(to));
  LAUNCH(store<<<1, 1, 49153>>>(to));
  LAUNCH(bounded<<<1, 65>>>());
  SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  LAUNCH(store<<<1, 1, 65536>>>(to));
  SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaLaunchKernel((void*)host_function, 1, 1, arguments, 0, nullptr));
  SHOW(cudaLaunchCooperativeKernel((void*)store, 1 << 20, 32, arguments, 0, nullptr));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, store, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, store, 2048, 0));
  printf("%d\n", number);
}

void devices_and_events() {
  SHOW(cudaSetDevice(99));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceGetLimit(&size, cudaLimit(77)));
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
  SHOW(cudaStreamDestroy(nullptr));
  cudaStream_t stream;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  cudaEvent_t timed, untimed;
  float milliseconds;
  SHOW(cudaEventCreate(&timed));
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  SHOW(cudaEventQuery(timed));
  SHOW(cudaEventElapsedTime(&milliseconds, timed, timed));
  SHOW(cudaEventRecord(timed));
  SHOW(cudaEventRecord(untimed));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaEventElapsedTime(&milliseconds, timed, untimed));
  SHOW(cudaEventRecord(nullptr));
}

void stickiness() {
  LAUNCH(late_store<<<1, 1>>>(nullptr));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMalloc(&unused, 4));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
  LAUNCH(store<<<1, 1>>>(nullptr));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  SHOW(cudaFree(device));
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&unused, 4));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&device, 512);
  cudaMalloc(&second, 512);
  cudaMallocHost(&pinned, 256);
  cudaMemset(device, 0, 512);
  cudaMemset(second, 0, 512);
  memory();
  copies();
  launches();
  devices_and_events();
  stickiness();
}
