// CUDA's vector types, with their alignments and `make_` functions, and dim3.
#pragma once

// clang-format off
#define WARPWALK_VECTORS(name, Part)                                                          \
  typedef struct name##1 { Part x; } name##1;                                                 \
  typedef struct __align__(2 * sizeof(Part)) name##2 { Part x, y; } name##2;                  \
  typedef struct name##3 { Part x, y, z; } name##3;                                           \
  typedef struct __align__(sizeof(Part) < 4 ? 4 * sizeof(Part) : 16) name##4 {                \
    Part x, y, z, w;                                                                          \
  } name##4;                                                                                  \
  WARPWALK_HOST_DEVICE name##1 make_##name##1(Part x) { name##1 made = {x}; return made; }    \
  WARPWALK_HOST_DEVICE name##2 make_##name##2(Part x, Part y) {                               \
    name##2 made = {x, y};                                                                    \
    return made;                                                                              \
  }                                                                                           \
  WARPWALK_HOST_DEVICE name##3 make_##name##3(Part x, Part y, Part z) {                       \
    name##3 made = {x, y, z};                                                                 \
    return made;                                                                              \
  }                                                                                           \
  WARPWALK_HOST_DEVICE name##4 make_##name##4(Part x, Part y, Part z, Part w) {               \
    name##4 made = {x, y, z, w};                                                              \
    return made;                                                                              \
  }
// clang-format on

WARPWALK_VECTORS(char, signed char)
WARPWALK_VECTORS(uchar, unsigned char)
WARPWALK_VECTORS(short, short)
WARPWALK_VECTORS(ushort, unsigned short)
WARPWALK_VECTORS(int, int)
WARPWALK_VECTORS(uint, unsigned)
WARPWALK_VECTORS(long, long)
WARPWALK_VECTORS(ulong, unsigned long)
WARPWALK_VECTORS(longlong, long long)
WARPWALK_VECTORS(ulonglong, unsigned long long)
WARPWALK_VECTORS(float, float)
WARPWALK_VECTORS(double, double)
#undef WARPWALK_VECTORS

typedef struct dim3 {
  unsigned x, y, z;

#ifdef __cplusplus
  __host__ __device__ WARPWALK_INLINE constexpr dim3(unsigned along_x = 1, unsigned along_y = 1,
                                                     unsigned along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
  __host__ __device__ WARPWALK_INLINE constexpr dim3(uint3 sizes)
      : x(sizes.x), y(sizes.y), z(sizes.z) {}
  __host__ __device__ WARPWALK_INLINE constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
