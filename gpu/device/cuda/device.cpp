// A CUDA GPU as a device: one non-blocking stream, and a pool of memory.
#include "gpu/device/device.hpp"

#include <fmt/core.h>

#include <limits>

#include "gpu/base/error.hpp"
#include "gpu/base/remedies.hpp"
#include "gpu/device/cuda/check.hpp"
#include "gpu/device/cuda/library.hpp"
#include "gpu/device/cuda/scratch.hpp"
#include "gpu/device/memory.hpp"

namespace warpwalk {
namespace {

using cuda::check;

class Event {
 public:
  Event() { check(cudaEventCreate(&event_), "creating an event"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  cudaEvent_t get() const { return event_; }

 private:
  cudaEvent_t event_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaGetDeviceProperties(&properties_, 0), "querying the GPU");
    check(cuda::probe_kernel_image(), "loading the kernels");
    if (properties_.memoryPoolsSupported == 0) return;
    // Seeking frees and allocates whole buffers, so the pool keeps freed memory for reuse.
    check(cudaDeviceGetDefaultMemPool(&pool_, 0), "finding the memory pool");
    auto keep = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep),
          "setting up the memory pool");
  }

  ~CudaDevice() override {
    cudaStreamSynchronize(stream_.get());
    if (pool_ != nullptr) cudaMemPoolTrimTo(pool_, 0);
  }

  Backend backend() const override { return Backend::cuda; }
  std::string name() const override { return properties_.name; }

  std::size_t free_bytes() const override {
    std::size_t unclaimed = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&unclaimed, &total), "querying the free memory");
    return unclaimed + pool_bytes(cudaMemPoolAttrReservedMemCurrent) -
           pool_bytes(cudaMemPoolAttrUsedMemCurrent);
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(pool_ != nullptr ? cudaMallocAsync(&memory, bytes, stream_.get())
                           : cudaMalloc(&memory, bytes),
          "allocating memory");
    return memory;
  }

  void release(void* memory) noexcept override {
    if (pool_ != nullptr) {
      cudaFreeAsync(memory, stream_.get());
    } else {
      cudaFree(memory);
    }
  }

  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemsetAsync(to, byte, bytes, stream_.get()), "filling memory");
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    transfer(to, from, bytes, cudaMemcpyDeviceToDevice);
  }

  /// CUDA has staged pageable memory when the call returns, so `host` may be freed then.
  void upload(void* to, const void* host, std::size_t bytes) override {
    transfer(to, host, bytes, cudaMemcpyHostToDevice);
  }

  void download(void* host, const void* from, std::size_t bytes) override {
    transfer(host, from, bytes, cudaMemcpyDeviceToHost);
    synchronize();
  }

  void synchronize() override { stream_.wait(); }

  void launch(const Launch& launch, const Progress& /*progress*/) override {
    int shared_bytes = launch.shared_bytes;
    if (launch.supervision != Supervision::none) {
      // The size modulo 4 passes the supervision mode to the kernel: see `machine::supervision`.
      shared_bytes += supervisor_bytes(static_cast<int>(launch.block.count())) +
                      static_cast<int>(launch.supervision);
    }
    if (shared_bytes > 0) allow_shared(launch.code, shared_bytes);
    check(cudaLaunchKernel(launch.code, ::dim3(launch.grid.x, launch.grid.y, launch.grid.z),
                           ::dim3(launch.block.x, launch.block.y, launch.block.z), launch.arguments,
                           shared_bytes, stream_.get()),
          "launching a kernel");
  }

  int capability() const override { return 10 * properties_.major + properties_.minor; }

  void sort_pairs(std::uint64_t* keys, int* values, int count, int bits) override {
    sort(keys, values, count, bits);
  }
  void sort_pairs(unsigned* keys, int* values, int count, int bits) override {
    sort(keys, values, count, bits);
  }

  void exclusive_scan(const int* input, int* output, int count) override {
    cuda::with_scratch(*this, "scanning", [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
      return cuda::exclusive_scan(scratch, bytes, input, output, count, on);
    });
  }

  void* stream() const override { return stream_.get(); }

  double time(const std::function<void()>& work) override {
    const Event start;
    const Event end;
    check(cudaEventRecord(start.get(), stream_.get()), "starting a timer");
    work();
    check(cudaEventRecord(end.get(), stream_.get()), "stopping a timer");
    synchronize();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading a timer");
    return milliseconds / 1000.0;
  }

 private:
  /// A kernel's limit starts at 48 KiB, less its static arrays.
  static void allow_shared(const void* kernel, int bytes) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "launching a kernel");
    if (bytes <= attributes.maxDynamicSharedSizeBytes) return;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
          "launching a kernel");
  }

  std::size_t pool_bytes(cudaMemPoolAttr which) const {
    std::uint64_t bytes = 0;
    if (pool_ != nullptr)
      check(cudaMemPoolGetAttribute(pool_, which, &bytes), "querying the memory pool");
    return bytes;
  }

  void transfer(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), "copying memory");
  }

  template <class Key>
  void sort(Key* keys, int* values, int count, int bits) {
    const Memory spare_keys(*this, count * sizeof *keys);
    const Memory spare_values(*this, count * sizeof *values);
    cuda::BufferPair<Key> key_pair{keys, spare_keys.data<Key>()};
    cuda::BufferPair<int> value_pair{values, spare_values.data<int>()};
    cuda::with_scratch(*this, "sorting", [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
      return cuda::sort_pairs(scratch, bytes, key_pair, value_pair, count, bits, on);
    });
    if (key_pair.current != keys) copy(keys, key_pair.current, spare_keys.bytes());
    if (value_pair.current != values) copy(values, value_pair.current, spare_values.bytes());
  }

  cuda::Stream stream_;
  cudaDeviceProp properties_{};
  cudaMemPool_t pool_ = nullptr;
};

std::string why_no_gpu(cudaError_t status) {
  constexpr int toolkit = CUDART_VERSION / 1000;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    return fmt::format("No NVIDIA driver is installed. This build uses CUDA {}. {}", toolkit,
                       remedy::driver_for(toolkit));
  }
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("The NVIDIA driver supports CUDA {}.{}, and this build needs {}. {}",
                       driver / 1000, driver % 1000 / 10, toolkit, remedy::driver_for(toolkit));
  }
  if (status == cudaErrorUnknown) return fmt::format("CUDA cannot start. {}", remedy::lost_gpu);
  return fmt::format(
      "CUDA finds no GPU ({}). Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does "
      "not hide it.",
      cudaGetErrorString(status));
}

}  // namespace

std::vector<std::string> cuda_device_names() {
  std::vector<std::string> names;
  for (cudaDeviceProp about{};
       cudaGetDeviceProperties(&about, static_cast<int>(names.size())) == cudaSuccess;)
    names.emplace_back(about.name);
  cudaGetLastError();
  return names;
}

std::unique_ptr<Device> open_cuda_device() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    throw Unavailable(why_no_gpu(status));
  }
  return std::make_unique<CudaDevice>();
}

}  // namespace warpwalk
