// Compaction by warps. A ballot gives every lane a
// bit for each lane's vote, so counting bits
// replaces a scan, and only the warps' counts need one.
#include "keep.cuh"

// Lanes past the end must vote too.
template <class T>
__device__ unsigned vote(Span<const T> input, int i,
                         Keep keep) {
  bool kept = i < input.size() && keep(input, i);
  return __ballot_sync(0xFFFFFFFF, kept);
}

template <class T>
__global__ void count_votes(Span<const T> input,
                            Span<int> counts,
                            Keep keep) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned votes = vote(input, i, keep);
  if (i % 32 == 0 && i < input.size())
    counts[i / 32] = __popc(votes);
}

// A lane's place follows those of the lower lanes
// that voted yes.
template <class T>
__global__ void place_votes(Span<const T> input,
                            Span<const int> starts,
                            Span<T> output, Keep keep) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned votes = vote(input, i, keep);
  unsigned own = 1u << (i % 32);
  if (!(votes & own)) return;
  int ahead = __popc(votes & (own - 1));
  int place = starts[i / 32] + ahead;
  output[place] = input[i];
}

template <class T>
void compact(Run& run, Buffer<T> input, Keep keep) {
  int n = input.size();
  int warps = blocks_for(n, 32);
  auto counts = run.allocate<int>("counts", warps);
  run.launch_for<count_votes<T>>(n, input, counts,
                                 keep);

  auto starts = run.allocate<int>("starts", warps);
  int kept = run.exclusive_scan(counts, starts);
  auto output = run.allocate<T>("output", kept);
  run.launch_for<place_votes<T>>(n, input, starts,
                                 output, keep);
}
