// The calls that allocate, free and describe memory.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/capture/standin/device.hpp"
#include "gpu/capture/standin/runtime.hpp"

using namespace warpwalk;
using namespace warpwalk::standin;

namespace {

constexpr std::uint64_t pitch_alignment = 512;

/// An allocation that is named after the variable at `pointer`.
Allocation described(Runtime& self, MemoryKind kind, const void* pointer, std::uint64_t size) {
  host::PointerVariable variable = self.recording.variable_at(pointer);
  Allocation wanted;
  wanted.kind = kind;
  wanted.size = size;
  wanted.name = std::move(variable.name);
  wanted.dtype = std::move(variable.dtype);
  wanted.place = self.recording.here();
  // The host's writes to pinned memory are not followed until a kernel can reach it.
  wanted.is_written = kind == MemoryKind::pinned;
  wanted.fill = wanted.is_written ? 0 : unwritten_byte;
  if (kind != MemoryKind::device) wanted.storage = Allocation::Storage::mapped;
  return wanted;
}

/// Null if the size is 0.
Allocation* allocate_at(Runtime& self, MemoryKind kind, void** pointer, std::uint64_t size,
                        std::uint64_t pitch = 0) {
  if (self.memory.find(address_of(pointer)) != nullptr &&
      self.memory.find(address_of(pointer))->storage == Allocation::Storage::hidden) {
    throw CallError(cudaErrorInvalidValue,
                    "The address for its result is in device memory. Allocate into a variable of "
                    "the host, and copy that to the device.");
  }
  result_at(pointer) = nullptr;
  if (size == 0) return nullptr;
  Allocation wanted = described(self, kind, pointer, size);
  wanted.pitch = pitch;
  Allocation& made = self.memory.allocate(std::move(wanted));
  *pointer = made.pointer();
  return &made;
}

/// Returns the pitch.
std::size_t allocate_rows(Runtime& self, void** pointer, cudaExtent extent) {
  const std::uint64_t pitch =
      round_up(std::min<std::uint64_t>(extent.width, INT64_MAX), pitch_alignment);
  std::uint64_t size = 0;
  if (__builtin_mul_overflow(pitch, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size))
    size = UINT64_MAX;
  allocate_at(self, MemoryKind::device, pointer, size, pitch);
  return pitch;
}

Pool& pool_at(Runtime& self, cudaMemPool_t handle) {
  const auto found = self.pools.find(handle);
  if (found != self.pools.end()) return found->second;
  throw CallError(cudaErrorInvalidValue,
                  "The pool does not exist. Make it with cudaMemPoolCreate.");
}

/// A pool reserves only what it uses.
void count_use(Pool& pool, std::int64_t bytes) {
  for (const int current : {cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrUsedMemCurrent}) {
    pool.attributes[current] += bytes;
    pool.attributes[current + 1] = std::max(pool.attributes[current + 1], pool.attributes[current]);
  }
}

void allocate_from(Runtime& self, cudaMemPool_t handle, void** pointer, std::size_t size) {
  Pool& pool = pool_at(self, handle);
  Allocation* made = allocate_at(self, MemoryKind::device, pointer, size);
  if (made == nullptr) return;
  made->pool = handle;
  count_use(pool, size);
}

/// The first attributes are ints, and the others have 64 bits.
std::size_t attribute_bytes(cudaMemPoolAttr attribute) {
  if (attribute < cudaMemPoolReuseFollowEventDependencies || attribute > cudaMemPoolAttrUsedMemHigh)
    throw CallError(cudaErrorInvalidValue, "A pool has no such attribute. Use a cudaMemPoolAttr.");
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

std::string_view releasing_call(const Allocation& allocation) {
  if (allocation.storage == Allocation::Storage::registered) return "cudaHostUnregister";
  return allocation.kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree";
}

void release_by(Runtime& self, std::string_view call, void* pointer) {
  if (pointer == nullptr) return;
  const auto refuse = [](std::string cause) {
    return CallError(cudaErrorInvalidValue, std::move(cause));
  };
  Allocation* found = self.memory.find(address_of(pointer));
  if (found == nullptr || found->is_variable) {
    throw refuse(
        "The pointer is not one that CUDA allocated. Pass the pointer itself, with no &; "
        "memory from malloc or new goes to free or delete.");
  }
  if (found->is_freed())
    throw refuse(fmt::format("The pointer is {}. Free it only once.", found->freeing()));
  if (releasing_call(*found) != call)
    throw refuse(fmt::format("Release {} with {}.", found->title(), releasing_call(*found)));
  if (found->pointer() != pointer) {
    throw refuse(fmt::format("The pointer is {} bytes into {}. Pass the address of its start.",
                             address_of(pointer) - found->address, found->title()));
  }
  if (self.pools.contains(found->pool)) count_use(self.pools[found->pool], -found->size);
  self.memory.release(*found, self.recording.here());
}

Allocation* live_at(Runtime& self, const void* pointer) {
  Allocation* found = self.memory.find(address_of(pointer));
  return found != nullptr && !found->is_freed() ? found : nullptr;
}

Allocation& pinned_at(Runtime& self, const void* pointer) {
  Allocation* found = live_at(self, pointer);
  if (found != nullptr && found->kind == MemoryKind::pinned) return *found;
  throw CallError(
      cudaErrorInvalidValue,
      "The memory is not pinned. Get it from cudaHostAlloc, or pass it to cudaHostRegister.");
}

bool is_managed(const Allocation& allocation) {
  return allocation.storage != Allocation::Storage::hidden && allocation.kind != MemoryKind::pinned;
}

/// Advice on where managed memory should be changes nothing here.
cudaError_t accept_hint(const char* name, const void* pointer, std::size_t size) {
  return serve(name, Needs::device, [&](Runtime& self) {
    const Allocation* found = live_at(self, pointer);
    if (found == nullptr || !is_managed(*found))
      throw CallError(cudaErrorInvalidValue,
                      "The memory is not managed. Get it from cudaMallocManaged.");
    if (size > found->address + found->size - address_of(pointer)) {
      throw CallError(cudaErrorInvalidValue,
                      fmt::format("The range ends beyond the {} bytes of {}. Use a smaller size.",
                                  found->size, found->title()));
    }
  });
}

cudaError_t allocate_pinned(const char* name, void** pointer, std::size_t size, unsigned flags) {
  return serve(name, Needs::device, [&](Runtime& self) {
    check_flags(flags < 2 * cudaHostAllocWriteCombined, "cudaHostAllocDefault");
    if (Allocation* made = allocate_at(self, MemoryKind::pinned, pointer, size))
      made->flags = flags;
  });
}

}

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { allocate_at(self, MemoryKind::device, pointer, size); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    result_at(pitch) = allocate_rows(self, pointer, {width, height, 1});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    result_at(pointer) = {nullptr, 0, extent.width, extent.height};
    pointer->pitch = allocate_rows(self, &pointer->ptr, extent);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    check_flags(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "cudaMemAttachGlobal");
    if (allocate_at(self, MemoryKind::managed, pointer, size) == nullptr)
      throw CallError(cudaErrorInvalidValue, "The size is 0. Ask for at least 1 byte.");
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return allocate_pinned(__func__, pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return allocate_pinned(__func__, pointer, size, flags);
}

cudaError_t cudaFree(void* pointer) {
  return serve(__func__, Needs::results,
               [&](Runtime& self) { release_by(self, "cudaFree", pointer); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return serve(__func__, Needs::results,
               [&](Runtime& self) { release_by(self, "cudaFreeHost", pointer); });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    check_flags(flags < 2 * cudaHostRegisterReadOnly, "cudaHostRegisterDefault");
    if (pointer == nullptr || size == 0 || self.memory.is_device_address(address_of(pointer)))
      throw CallError(cudaErrorInvalidValue, "Pass memory of the host's own, and a size above 0.");
    if (self.memory.overlaps_any(address_of(pointer), size))
      throw CallError(cudaErrorHostMemoryAlreadyRegistered,
                      "Part of the range is registered already. Register it only once.");
    Allocation wanted = described(self, MemoryKind::pinned, nullptr, size);
    wanted.storage = Allocation::Storage::registered;
    wanted.address = address_of(pointer);
    wanted.flags = flags;
    self.memory.allocate(std::move(wanted));
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return serve(__func__, Needs::results, [&](Runtime& self) {
    if (live_at(self, pointer) == nullptr)
      throw CallError(cudaErrorHostMemoryNotRegistered,
                      "Pass a pointer that cudaHostRegister was given, and only once.");
    release_by(self, "cudaHostUnregister", pointer);
  });
}

cudaError_t cudaHostGetDevicePointer(void** pointer, void* host, unsigned flags) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    check_flags(flags == 0, "0");
    Allocation& pinned = pinned_at(self, host);
    result_at(pointer) = host;
    if (!pinned.name.empty()) return;
    host::PointerVariable variable = self.recording.variable_at(pointer);
    pinned.name = std::move(variable.name);
    pinned.dtype = std::move(variable.dtype);
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    result_at(flags) = pinned_at(self, host).flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    void* same = const_cast<void*>(pointer);
    const Allocation* found = live_at(self, pointer);
    if (found == nullptr) {
      result_at(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (found->storage == Allocation::Storage::hidden) {
      result_at(attributes) = {cudaMemoryTypeDevice, 0, same, nullptr};
    } else {
      result_at(attributes) = {is_managed(*found) ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0,
                               same, same};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    if (free != nullptr) *free = self.memory.free_bytes();
    if (total != nullptr) *total = self.memory.total_bytes();
  });
}

// CUDA 12 and 13 differ in the arguments after the size.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int /*device*/,
                                 cudaStream_t /*stream*/) {
  return accept_hint(__func__, pointer, size);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return accept_hint(__func__, pointer, size);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                     unsigned flags) {
  const cudaError_t error = serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    check_flags(std::has_single_bit(flags) && flags <= cudaMemAttachSingle, "cudaMemAttachSingle");
    if (flags == cudaMemAttachSingle && stream == nullptr)
      throw CallError(cudaErrorInvalidValue,
                      "Memory cannot belong to the default stream alone. Pass a stream from "
                      "cudaStreamCreate.");
  });
  return error != cudaSuccess ? error : accept_hint(__func__, pointer, size);
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    allocate_from(self, self.current_pool, pointer, size);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    allocate_from(self, pool, pointer, size);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    release_by(self, "cudaFree", pointer);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    check_device(device);
    result_at(pool) = self.default_pool;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    check_device(device);
    result_at(pool) = self.current_pool;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    check_device(device);
    pool_at(self, pool);
    self.current_pool = pool;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    const std::size_t size = attribute_bytes(attribute);
    std::memcpy(&result_at(static_cast<char*>(value)), &pool_at(self, pool).attributes[attribute],
                size);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    std::uint64_t given = 0;
    std::memcpy(&given, &result_at(static_cast<char*>(value)), attribute_bytes(attribute));
    auto& attributes = pool_at(self, pool).attributes;
    if (attribute <= cudaMemPoolAttrReleaseThreshold) {
      attributes[attribute] = given;
    } else if (given == 0 && (attribute == cudaMemPoolAttrReservedMemHigh ||
                              attribute == cudaMemPoolAttrUsedMemHigh)) {
      attributes[attribute] = attributes[attribute - 1];
    } else {
      throw CallError(
          cudaErrorInvalidValue,
          "The pool counts this itself. Only a high watermark can be set, and only to 0.");
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*kept*/) {
  return serve(__func__, Needs::device, [&](Runtime& self) { pool_at(self, pool); });
}

// NOLINTBEGIN(readability-identifier-naming)

WARPWALK_EXPORT cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size) {
  return accept_hint("cudaMemPrefetchAsync", pointer, size);
}

WARPWALK_EXPORT cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size) {
  return accept_hint("cudaMemAdvise", pointer, size);
}

WARPWALK_EXPORT cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const void* /*properties*/) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.pools[result_at(pool) = self.new_handle<cudaMemPool_t>()] = {};
  });
}

WARPWALK_EXPORT cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool) {
  return serve(__func__, Needs::device, [&](Runtime& self) { pool_at(self, pool); });
}

WARPWALK_EXPORT cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    if (pool == self.default_pool || self.pools.erase(pool) == 0)
      throw CallError(cudaErrorInvalidValue, "Pass a pool from cudaMemPoolCreate, and only once.");
    if (pool == self.current_pool) self.current_pool = self.default_pool;
  });
}

// NOLINTEND(readability-identifier-naming)
