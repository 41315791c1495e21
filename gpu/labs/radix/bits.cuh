// What both radix sorts share: which bits of the
// keys are worth a pass.
#include "sortable.cuh"

__global__ void clear(Span<unsigned> varying) {
  varying[0] = 0;
}

// Marks the bits in which any key differs from the
// first. A pass on another bit would move nothing.
template <class Key>
__global__ void find_varying(Span<const Key> keys,
                             Span<unsigned> varying) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  if (t >= keys.size()) return;
  unsigned first = sortable(keys[0]);
  unsigned differs = 0;
  for (int i = t; i < keys.size(); i += threads)
    differs |= sortable(keys[i]) ^ first;
  atomicOr(&varying[0], differs);
}

template <class Key>
unsigned varying_bits(Run& run, Buffer<Key> keys) {
  run.phase("Survey");
  auto varying = run.allocate<unsigned>("varying", 1);
  run.launch<clear>(1, 1, varying);
  run.launch_for<find_varying<Key>>(
      min(keys.size(), 1 << 18), keys, varying);
  return run.read(varying, 0);
}
