// The calls that choose, configure, wait for and reset the device.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "gpu/capture/standin/device.hpp"
#include "gpu/capture/standin/runtime.hpp"

using namespace warpwalk::standin;

void warpwalk::standin::check_device(int device) {
  if (device == 0) return;
  throw CallError(
      cudaErrorInvalidDevice,
      fmt::format("There is no device {}. Use device 0, or ask cudaGetDeviceCount.", device));
}

namespace {

std::size_t& limit_at(Runtime& self, cudaLimit limit) {
  if (static_cast<std::size_t>(limit) < self.context.limits.size())
    return self.context.limits[limit];
  throw CallError(cudaErrorInvalidValue, "There is no such limit. Use a cudaLimit.");
}

/// A call that changes nothing here.
cudaError_t accept_call(const char* name) {
  return serve(name, Needs::device, [](Runtime&) {});
}

cudaError_t refuse_peer(const char* name) {
  return serve(name, Needs::device, [](Runtime&) {
    throw CallError(cudaErrorPeerAccessUnsupported,
                    "There is only one device. Ask cudaDeviceCanAccessPeer first.");
  });
}

}

cudaError_t cudaGetDeviceCount(int* count) { return answer(__func__, count, 1); }

cudaError_t cudaGetDevice(int* device) { return answer(__func__, device, 0); }

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return answer(__func__, device, 0);
}

cudaError_t cudaSetDevice(int device) {
  return serve(__func__, Needs::nothing, [&](Runtime&) { check_device(device); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return serve(__func__, Needs::nothing,
               [&](Runtime& self) { result_at(flags) = self.context.flags | cudaDeviceMapHost; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return serve(__func__, Needs::nothing, [&](Runtime& self) {
    constexpr unsigned schedules = 7;
    constexpr unsigned all = 0xFF;
    check_flags(flags <= all && std::popcount(flags & schedules) <= 1, "cudaDeviceScheduleAuto");
    self.context.flags = flags;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { result_at(value) = limit_at(self, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    if (limit == cudaLimitMallocHeapSize && self.context.heap != nullptr)
      throw CallError(cudaErrorInvalidValue,
                      "A kernel has used the heap. Set its size before the first launch.");
    limit_at(self, limit) = value;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { result_at(preference) = self.context.cache_preference; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { self.context.cache_preference = preference; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer(__func__, banks, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
  return accept_call(__func__);
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return serve(__func__, Needs::nothing, [&](Runtime&) {
    check_device(device);
    check_device(peer);
    result_at(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return refuse_peer(__func__);
}

cudaError_t cudaDeviceDisablePeerAccess(int /*peer*/) { return refuse_peer(__func__); }

cudaError_t cudaDeviceSynchronize() {
  return serve(__func__, Needs::results, [](Runtime&) {});
}

cudaError_t cudaDeviceReset() {
  return serve(__func__, Needs::nothing, [](Runtime& self) {
    self.flush_printed();
    self.memory.release_all(self.recording.here());
    self.modules.reset();
    for (auto& [handle, pool] : self.pools) {
      pool.attributes[cudaMemPoolAttrReservedMemCurrent] = 0;
      pool.attributes[cudaMemPoolAttrUsedMemCurrent] = 0;
    }
    // Only a new process can use the device after a fault.
    const bool is_lost = self.context.fault != cudaSuccess;
    self.context = {.fault = is_lost ? cudaErrorDevicesUnavailable : cudaSuccess,
                    .is_fault_known = is_lost};
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return serve(__func__, Needs::nothing,
               [&](Runtime& self) { result_at(version) = self.modules.cuda_version(); });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaProfilerStart() { return accept_call(__func__); }

cudaError_t cudaProfilerStop() { return accept_call(__func__); }

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  return serve(__func__, Needs::nothing, [&](Runtime&) {
    check_device(device);
    std::snprintf(&result_at(text), std::max(size, 0), "0000:01:00.0");
  });
}

// NOLINTBEGIN(readability-identifier-naming)

WARPWALK_EXPORT cudaError_t cudaInitDevice(int device) { return cudaSetDevice(device); }

WARPWALK_EXPORT cudaError_t cudaSetValidDevices() { return accept_call(__func__); }

WARPWALK_EXPORT cudaError_t cudaCtxResetPersistingL2Cache() { return accept_call(__func__); }

// NOLINTEND(readability-identifier-naming)
