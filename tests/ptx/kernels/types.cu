// Variables and parameters of many types, for the tests of the DWARF reader.
// clang-format off
#include <cuda_fp16.h>

enum class Colour : unsigned char { red, green, blue };
typedef float real;
typedef struct { short low, high; } Pair;
struct Base { int id; };
struct Body : Base {
  float3 position;
  real weights[2];
  Colour colour;
  bool alive;
  Body* next;
  unsigned kind : 3, size : 7;
  union { int whole; char first; };
  static int count;
};
struct Table { const double* values; int length; int* rows[2]; };
struct Storage { long long words[500]; };
struct __attribute__((packed)) Packed { char tag; int value; };

namespace scene { __device__ Body bodies[4]; }
__constant__ float taps[3][5];
__device__ Colour shade;

extern "C" __global__ void parameters(const __half* __restrict__ halves, int count, float4* vectors,
                                      Table table, void* anything, char* text, float (*matrix)[8],
                                      Pair* pairs, Storage* storage, Packed* packed) {
  __shared__ real tile[4][8];
  extern __shared__ long long rest[];
  tile[count][count] = taps[count][count] + rest[count] + scene::bodies[count].id + int(shade);
  vectors->x = tile[1][count] + storage->words[count];
}

template <class Work>
__global__ void each(Work work) { work(threadIdx.x); }

struct Iterator { float* at; };
struct Derived : Iterator {};
struct Fill {
  int value;
  Derived out;
  __device__ void operator()(int index) { out.at[index] = value; }
};
template __global__ void each<Fill>(Fill);
