// Restores CUDA's own keywords and intrinsics for the rest of a variant's file. A variant that
// includes this uses raw pointers, has no trace, and is built only for the GPU.
#undef __global__
#define __global__ __location__(global)

using ::__ballot_sync;
using ::__shfl_down_sync;
using ::__shfl_sync;
using ::__shfl_up_sync;
using ::__shfl_xor_sync;
using ::__syncwarp;

// A using-declaration would fail in the host pass, where this name is not declared.
__device__ __forceinline__ void __syncthreads() { ::__syncthreads(); }
