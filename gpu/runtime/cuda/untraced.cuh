// Restores CUDA's own keywords and intrinsics for the rest of a variant's file. A variant that
// includes this uses raw pointers, has no trace, and is built only for the GPU.
#undef __global__
#define __global__ __location__(global)

using ::__ldcv;
using ::atomicAdd;
using ::atomicExch;
using ::atomicMax;
using ::atomicMin;
using ::atomicOr;

// A using-declaration would fail in the host pass, where this name is not declared.
__device__ __forceinline__ void __syncthreads() { ::__syncthreads(); }
