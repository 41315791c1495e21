// The calls that copy and fill memory.
#include <fmt/format.h>

#include "gpu/capture/standin/device.hpp"
#include "gpu/capture/standin/transfers.hpp"

using namespace warpwalk::standin;

namespace {

using TransferBody = std::function<void(Runtime&)>;

cudaError_t serve_in_stream(const char* name, cudaStream_t stream, const TransferBody& body) {
  return serve(name, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    body(self);
  });
}

void check_pitch(std::size_t pitch, std::size_t width, cudaError_t code) {
  if (width <= pitch) return;
  throw CallError(
      code, fmt::format("A row of {} bytes is wider than its pitch of {}. Give both in bytes.",
                        width, pitch));
}

Rows rows_at(const cudaPitchedPtr& memory, cudaPos position, cudaExtent extent) {
  if (extent.height > 1 || extent.depth > 1)
    check_pitch(memory.pitch, position.x + extent.width, cudaErrorInvalidPitchValue);
  if (extent.depth > 1 && position.y + extent.height > memory.ysize)
    throw CallError(cudaErrorInvalidValue,
                    "The extent is taller than a slice. Check the height in make_cudaPitchedPtr.");
  const std::uint64_t slice_pitch = memory.pitch * memory.ysize;
  const std::uint64_t offset = position.x + position.y * memory.pitch + position.z * slice_pitch;
  return {reinterpret_cast<const void*>(address_of(memory.ptr) + offset), memory.pitch,
          slice_pitch};
}

Rows symbol_at(Runtime& self, const void* symbol, std::size_t offset, cudaMemcpyKind kind,
               cudaMemcpyKind usual) {
  const Allocation& variable = self.modules.variable(symbol);
  if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    throw CallError(cudaErrorInvalidMemcpyDirection,
                    "The direction puts the symbol on the host. Use cudaMemcpyDefault.");
  return {reinterpret_cast<const void*>(variable.address + offset)};
}

TransferBody copy_1d(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return [=](Runtime& self) { copy_rows(self, {to}, {from}, {size, 1, 1}, kind); };
}

TransferBody copy_2d(Rows to, Rows from, std::size_t width, std::size_t height,
                     cudaMemcpyKind kind) {
  return [=](Runtime& self) {
    check_pitch(to.pitch, width, cudaErrorInvalidPitchValue);
    check_pitch(from.pitch, width, cudaErrorInvalidPitchValue);
    copy_rows(self, to, from, {width, height, 1}, kind);
  };
}

template <class Parameters>
TransferBody copy_3d(const Parameters* given) {
  return [=](Runtime& self) {
    const Parameters& copy = result_at(given);
    cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
    if constexpr (std::is_same_v<Parameters, cudaMemcpy3DParms>) {
      kind = copy.kind;
    } else {
      check_device(copy.dstDevice);
      check_device(copy.srcDevice);
    }
    if (copy.srcArray != nullptr || copy.dstArray != nullptr)
      throw CallError(cudaErrorInvalidValue,
                      "It names an array that does not exist. Start its parameters as {}.");
    copy_rows(self, rows_at(copy.dstPtr, copy.dstPos, copy.extent),
              rows_at(copy.srcPtr, copy.srcPos, copy.extent), copy.extent, kind);
  };
}

TransferBody copy_peer(void* to, int to_device, const void* from, int from_device,
                       std::size_t size) {
  return [=](Runtime& self) {
    check_device(to_device);
    check_device(from_device);
    copy_rows(self, {to}, {from}, {size, 1, 1}, cudaMemcpyDeviceToDevice);
  };
}

TransferBody copy_to_symbol(const void* symbol, const void* from, std::size_t size,
                            std::size_t offset, cudaMemcpyKind kind) {
  return [=](Runtime& self) {
    copy_rows(self, symbol_at(self, symbol, offset, kind, cudaMemcpyHostToDevice), {from},
              {size, 1, 1}, kind);
  };
}

TransferBody copy_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                              cudaMemcpyKind kind) {
  return [=](Runtime& self) {
    copy_rows(self, {to}, symbol_at(self, symbol, offset, kind, cudaMemcpyDeviceToHost),
              {size, 1, 1}, kind);
  };
}

TransferBody fill_1d(void* to, int value, std::size_t size) {
  return [=](Runtime& self) { fill_rows(self, {to}, value, {size, 1, 1}); };
}

TransferBody fill_2d(Rows to, int value, std::size_t width, std::size_t height) {
  return [=](Runtime& self) {
    if (height > 1) check_pitch(to.pitch, width, cudaErrorInvalidValue);
    fill_rows(self, to, value, {width, height, 1});
  };
}

TransferBody fill_3d(cudaPitchedPtr to, int value, cudaExtent extent) {
  return [=](Runtime& self) { fill_rows(self, rows_at(to, {}, extent), value, extent); };
}

}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return serve(__func__, Needs::results, copy_1d(to, from, size, kind));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return serve_in_stream(__func__, stream, copy_1d(to, from, size, kind));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return serve(__func__, Needs::results,
               copy_2d({to, to_pitch}, {from, from_pitch}, width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return serve_in_stream(__func__, stream,
                         copy_2d({to, to_pitch}, {from, from_pitch}, width, height, kind));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return serve(__func__, Needs::results, copy_3d(copy));
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return serve_in_stream(__func__, stream, copy_3d(copy));
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return serve(__func__, Needs::device, copy_3d(copy));
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return serve_in_stream(__func__, stream, copy_3d(copy));
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size) {
  return serve(__func__, Needs::device, copy_peer(to, to_device, from, from_device, size));
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size, cudaStream_t stream) {
  return serve_in_stream(__func__, stream, copy_peer(to, to_device, from, from_device, size));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return serve(__func__, Needs::results, copy_to_symbol(symbol, from, size, offset, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve_in_stream(__func__, stream, copy_to_symbol(symbol, from, size, offset, kind));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return serve(__func__, Needs::results, copy_from_symbol(to, symbol, size, offset, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return serve_in_stream(__func__, stream, copy_from_symbol(to, symbol, size, offset, kind));
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return serve(__func__, Needs::device, fill_1d(to, value, size));
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return serve_in_stream(__func__, stream, fill_1d(to, value, size));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return serve(__func__, Needs::device, fill_2d({to, pitch}, value, width, height));
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return serve_in_stream(__func__, stream, fill_2d({to, pitch}, value, width, height));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return serve(__func__, Needs::device, fill_3d(to, value, extent));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return serve_in_stream(__func__, stream, fill_3d(to, value, extent));
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    result_at(pointer) = self.modules.variable(symbol).pointer();
  });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { result_at(size) = self.modules.variable(symbol).size; });
}
