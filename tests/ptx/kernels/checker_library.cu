// Correct uses of CUB and of cooperative groups, and one wrong one. Only nvcc compiles these.
#include <cooperative_groups.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#define KERNEL(name) \
  extern "C" __global__ void name(int* in, int* out, int* zeros, int* fresh, int fixed)

// The items past the 150th are never written.
KERNEL(scan_of_partial_tile) {
  using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64>;
  using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;
  int items[4];
  Load(storage.load).Load(in, items, 150);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(out, items, 150);
}

KERNEL(block_sort) {
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  __shared__ Sort::TempStorage storage;
  int keys[2] = {in[threadIdx.x] * 37 % 101, in[threadIdx.x] % 7};
  Sort(storage).Sort(keys, 0, 8);
  out[2 * threadIdx.x] = keys[0];
  out[2 * threadIdx.x + 1] = keys[1];
}

KERNEL(reused_storage) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  const int first = Reduce(storage).Sum(in[threadIdx.x], 50);
  if (fixed) __syncthreads();
  const int second = Reduce(storage).Sum(in[threadIdx.x + 64]);  // [reused_storage]
  if (threadIdx.x == 0) out[0] = first + second;
}

KERNEL(tiles_of_eight) {
  __shared__ int cells[64];
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  cells[threadIdx.x] = in[threadIdx.x];
  tile.sync();
  out[threadIdx.x] = cells[threadIdx.x ^ 7];
}

// A tile of several warps keeps its barrier in shared memory that nothing has written.
KERNEL(tile_of_two_warps) {
  __shared__ int cells[64];
  const auto tile =
      cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
  cells[threadIdx.x] = in[threadIdx.x];
  tile.sync();
  out[threadIdx.x] = cells[threadIdx.x ^ 63];
}
