// The calls that describe the device.
#include <algorithm>
#include <climits>
#include <type_traits>

#include "gpu/capture/standin/device.hpp"
#include "gpu/capture/standin/runtime.hpp"
#include "gpu/ptx/interpreter.hpp"

#undef cudaGetDeviceProperties

using namespace warpwalk;
using namespace warpwalk::standin;

namespace {

constexpr int last_attribute = 255;

// Each attribute, its member of cudaDeviceProp, and its value. Any other is 0, as for textures.
#define WARPWALK_PROPERTIES(X)                                                                 \
  X(ComputeCapabilityMajor, major, 8)                                                          \
  X(MultiProcessorCount, multiProcessorCount, ptx::multiprocessors)                            \
  X(WarpSize, warpSize, warp_size)                                                             \
  X(MaxThreadsPerBlock, maxThreadsPerBlock, ptx::most_block_threads)                           \
  X(MaxBlockDimX, maxThreadsDim[0], ptx::most_block_threads)                                   \
  X(MaxBlockDimY, maxThreadsDim[1], ptx::most_block_threads)                                   \
  X(MaxBlockDimZ, maxThreadsDim[2], 64)                                                        \
  X(MaxGridDimX, maxGridSize[0], INT_MAX)                                                      \
  X(MaxGridDimY, maxGridSize[1], 65535)                                                        \
  X(MaxGridDimZ, maxGridSize[2], 65535)                                                        \
  X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, multiprocessor_threads)          \
  X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, multiprocessor_blocks)             \
  X(MaxRegistersPerBlock, regsPerBlock, multiprocessor_registers)                              \
  X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, multiprocessor_registers)            \
  X(MaxSharedMemoryPerBlock, sharedMemPerBlock, default_shared_limit)                          \
  X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, raised_shared_limit)                 \
  X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, multiprocessor_shared_bytes) \
  X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, reserved_shared_bytes)            \
  X(TotalConstantMemory, totalConstMem, 64 << 10)                                              \
  X(MaxPitch, memPitch, INT_MAX)                                                               \
  X(TextureAlignment, textureAlignment, 512)                                                   \
  X(TexturePitchAlignment, texturePitchAlignment, 32)                                          \
  X(SurfaceAlignment, surfaceAlignment, 512)                                                   \
  X(GlobalMemoryBusWidth, memoryBusWidth, 128)                                                 \
  X(L2CacheSize, l2CacheSize, 4 << 20)                                                         \
  X(MaxPersistingL2CacheSize, persistingL2CacheMaxSize, 2 << 20)                               \
  X(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize, 128 << 20)                           \
  X(AsyncEngineCount, asyncEngineCount, 2)                                                     \
  X(PciBusId, pciBusID, 1)                                                                     \
  X(ConcurrentKernels, concurrentKernels, 1)                                                   \
  X(StreamPrioritiesSupported, streamPrioritiesSupported, 1)                                   \
  X(ComputePreemptionSupported, computePreemptionSupported, 1)                                 \
  X(CooperativeLaunch, cooperativeLaunch, 1)                                                   \
  X(GlobalL1CacheSupported, globalL1CacheSupported, 1)                                         \
  X(LocalL1CacheSupported, localL1CacheSupported, 1)                                           \
  X(UnifiedAddressing, unifiedAddressing, 1)                                                   \
  X(CanMapHostMemory, canMapHostMemory, 1)                                                     \
  X(HostRegisterSupported, hostRegisterSupported, 1)                                           \
  X(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1)                   \
  X(ManagedMemory, managedMemory, 1)                                                           \
  X(ConcurrentManagedAccess, concurrentManagedAccess, 1)                                       \
  X(MemoryPoolsSupported, memoryPoolsSupported, 1)

// CUDA 13 has these only as attributes.
#define WARPWALK_DROPPED_PROPERTIES(X)                                     \
  X(ClockRate, clockRate, 1'000'000)                                       \
  X(MemoryClockRate, memoryClockRate, 1'000'000)                           \
  X(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 2) \
  X(GpuOverlap, deviceOverlap, 1)

// NOLINTBEGIN(readability-identifier-naming)
/// cudaDeviceProp as CUDA 13 lays it out.
struct Properties13 {
  char name[256];
  char identifiers[28];
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  size_t totalConstMem;
  int major, minor;
  size_t textureAlignment, texturePitchAlignment;
  int multiProcessorCount, integrated, canMapHostMemory;
  int texture_and_surface_limits[39];
  size_t surfaceAlignment;
  int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
      asyncEngineCount, unifiedAddressing, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize,
      maxThreadsPerMultiProcessor, streamPrioritiesSupported, globalL1CacheSupported,
      localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID,
      hostNativeAtomicSupported, pageableMemoryAccess, concurrentManagedAccess,
      computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch;
  size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
      maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, sparseCudaArraySupported, hostRegisterReadOnlySupported,
      timelineSemaphoreInteropSupported, memoryPoolsSupported;
  int reserved[71];
};
// NOLINTEND(readability-identifier-naming)

static_assert(sizeof(cudaDeviceProp) == 1032 && sizeof(Properties13) == 1008);

template <class Properties>
cudaError_t describe_device(Properties* result, int device) {
  return serve("cudaGetDeviceProperties", Needs::nothing, [&](Runtime& self) {
    check_device(device);
    Properties& properties = result_at(result) = {.name = "Warpwalk interpreter"};
    properties.totalGlobalMem = self.memory.total_bytes();
#define WARPWALK_SET(attribute, member, value) properties.member = (value);
    WARPWALK_PROPERTIES(WARPWALK_SET)
    if constexpr (std::is_same_v<Properties, cudaDeviceProp>) {
      WARPWALK_DROPPED_PROPERTIES(WARPWALK_SET)
    }
#undef WARPWALK_SET
  });
}

}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
#define WARPWALK_PAIR(attribute, member, value) {cudaDevAttr##attribute, (value)},
  static constexpr std::pair<cudaDeviceAttr, int> values[] = {
      WARPWALK_PROPERTIES(WARPWALK_PAIR) WARPWALK_DROPPED_PROPERTIES(WARPWALK_PAIR)};
#undef WARPWALK_PAIR
  return serve(__func__, Needs::nothing, [&](Runtime&) {
    check_device(device);
    if (attribute < 1 || attribute > last_attribute)
      throw CallError(cudaErrorInvalidValue,
                      "A device has no such attribute. Use a cudaDeviceAttr.");
    const auto* found =
        std::ranges::find(values, attribute, &std::pair<cudaDeviceAttr, int>::first);
    result_at(value) = found != std::end(values) ? found->second : 0;
  });
}

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return describe_device(properties, device);
}

// NOLINTNEXTLINE(readability-identifier-naming)
WARPWALK_EXPORT cudaError_t cudaGetDeviceProperties(void* properties, int device) {
  return describe_device(static_cast<Properties13*>(properties), device);
}
