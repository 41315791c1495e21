// The main() of an own lab. It follows the user's file, which is in the namespace `own`.
#pragma once

#include "gpu/capture/lab/entry.hpp"

// The recorder knows the library steps by their names, and does them itself.
namespace warpwalk::library {
void sort_pairs(Device&, std::uint64_t*, int*, int, int) {}
void sort_words(Device&, unsigned*, int*, int) {}
void exclusive_scan(Device&, const int*, int*, int) {}
}  // namespace warpwalk::library

#ifndef WARPWALK_CHECKED

int main(int /*count*/, char** words) {
  return warpwalk_lab_main(words[1], warpwalk::own::run_start, nullptr);
}

#else

// On a GPU, the linker's --wrap sends the calls that a recording needs through these. A toolkit
// before CUDA 13 has no __cudaGetKernel, and never calls it.
extern "C" {

cudaError_t __real_cudaMalloc(void**, size_t);
cudaError_t __real_cudaFree(void*);
cudaError_t __real_cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
cudaError_t __real___cudaGetKernel(const void**, const void*) __attribute__((weak));
void __real___cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*,
                                   void*, void*, int*);
void __real___cudaRegisterVar(void**, char*, char*, const char*, int, size_t, int, int);

cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  const cudaError_t error = __real_cudaMalloc(pointer, bytes);
  if (error == cudaSuccess) warpwalk_lab_allocated(*pointer, bytes);
  return error;
}

cudaError_t __wrap_cudaFree(void* pointer) {
  warpwalk_lab_freed(pointer);
  return __real_cudaFree(pointer);
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared, cudaStream_t /*stream*/) {
  using warpwalk::Sides;
  return static_cast<cudaError_t>(warpwalk_lab_launch(
      kernel, {Sides(grid), Sides(block), static_cast<int>(shared)}, arguments));
}

cudaError_t __wrap___cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      size_t shared, cudaStream_t stream) {
  return __wrap_cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

cudaError_t __wrap___cudaGetKernel(const void** handle, const void* kernel) {
  const cudaError_t error = __real___cudaGetKernel(handle, kernel);
  warpwalk_lab_alias(*handle, kernel);
  return error;
}

void __wrap___cudaRegisterFunction(void** module, const char* kernel, char* code, const char* name,
                                   int threads, void* a, void* b, void* c, void* d, int* e) {
  warpwalk_lab_kernel(kernel, name);
  __real___cudaRegisterFunction(module, kernel, code, name, threads, a, b, c, d, e);
}

void __wrap___cudaRegisterVar(void** module, char* shadow, char* code, const char* name,
                              int is_extern, size_t bytes, int is_constant, int is_global) {
  warpwalk_lab_variable(shadow, name);
  __real___cudaRegisterVar(module, shadow, code, name, is_extern, bytes, is_constant, is_global);
}
}

int main(int /*count*/, char** words) {
  static const warpwalk::lab::CudaCalls calls{
      [](const void* kernel, int shared_bytes, int* registers, int* static_shared_bytes) -> int {
        cudaFuncAttributes attributes{};
        const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
        *registers = attributes.numRegs;
        *static_shared_bytes = static_cast<int>(attributes.sharedSizeBytes);
        if (error != cudaSuccess || shared_bytes <= attributes.maxDynamicSharedSizeBytes)
          return error;
        return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    shared_bytes);
      },
      [](const void* kernel, const warpwalk::Shape& shape, void** arguments, void* stream) -> int {
        return __real_cudaLaunchKernel(kernel, {shape.grid.x, shape.grid.y, shape.grid.z},
                                       {shape.block.x, shape.block.y, shape.block.z}, arguments,
                                       shape.shared_bytes, static_cast<cudaStream_t>(stream));
      },
      [](void** address, const void* shadow) -> int {
        return cudaGetSymbolAddress(address, shadow);
      }};
  return warpwalk_lab_main(words[1], warpwalk::own::run_start, &calls);
}

#endif
