// The words that the fused sort moves. One has a key
// in its high bits and the key's index below, so one
// comparison also breaks ties.
#include "../radix/sortable.cuh"

using Word = uint64_t;
constexpr int index_bits = 28;

// Keys of every type come as their 32 bits.
struct Keys {
  int count;
  bool is_float;
  // It reverses the order, and an int's sign bit.
  unsigned flip;
  unsigned last;  // No key comes after this one.

  // NaN is last in both orders.
  __device__ unsigned float_rank(unsigned bits) const {
    float key = __uint_as_float(bits);
    return key == key ? sortable(key) ^ flip : ~0u;
  }

  // A rank lacks bits of a zero or a NaN, so those
  // keys are read from the input again.
  __device__ void unpack(Word word, unsigned& key,
                         int& index,
                         const unsigned* input) const {
    int from = word & ((1 << index_bits) - 1);
    unsigned rank = word >> index_bits;
    unsigned bits = rank ^ flip;
    if (is_float) {
      bits = bits >> 31 ? bits ^ 1u << 31 : ~bits;
      if (bits == 0 || rank == ~0u) bits = input[from];
    }
    key = bits;
    index = from;
  }
};

// A word's top bits are clear, so words have the
// same order as doubles with the same bits. `As` is
// the type to compare them as: Word or double.
template <class As>
__device__ bool above(Word a, Word b) {
  if constexpr (std::is_same_v<As, double>)
    return __longlong_as_double(a) >
           __longlong_as_double(b);
  else
    return a > b;
}

// Comparing doubles spares the integer unit, but
// only pays if doubles run at half the rate of
// floats. On RTX cards they are far slower.
inline bool has_fast_doubles() {
  int ratio = 0;
  cudaError_t status = cudaDeviceGetAttribute(
      &ratio,
      cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
  return status == cudaSuccess && ratio <= 2;
}

// `if (wanted) to = from`, as two multiplications by
// a 1 that the compiler cannot see. They run on the
// multiplier, while the integer unit selects.
__device__ inline void copy_if(bool wanted, Word& to,
                               Word from) {
  asm("{ .reg .pred p; .reg .b32 a, b, c, d;"
      "  setp.ne.u32 p, %2, 0;"
      "  mov.b64 {a, b}, %0; mov.b64 {c, d}, %1;"
      "  @p mul.lo.u32 a, c, %3;"
      "  @p mul.lo.u32 b, d, %3;"
      "  mov.b64 %0, {a, b}; }"
      : "+l"(to)
      : "l"(from), "r"(int(wanted)), "r"(blockDim.y));
}

// The compiler turns `copy_if` on a word that is
// `fresh` from memory into more work, not less.
template <class As>
__device__ void order(Word& a, Word& b, bool backwards,
                      bool fresh) {
  bool swap = above<As>(a, b) != backwards;
  Word first = swap ? b : a;
  if (fresh)
    b = swap ? a : b;
  else
    copy_if(swap, b, a);
  a = first;
}
