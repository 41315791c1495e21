// Marks a function that both the host and a kernel call.
#pragma once

#ifdef __CUDACC__
#define WARPWALK_BOTH __host__ __device__
#else
#define WARPWALK_BOTH
#endif
