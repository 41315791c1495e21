// What every reduction shares. The terms are a row
// of numbers, or the rows of a picture.
#include "../scan/op.cuh"

// The distance between two channels of each pixel.
__global__ void subtract(Span<const uchar4> pixels,
                         Span<int> difference,
                         int width, int first,
                         int second) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  // Blocks hang over the right and bottom edges.
  if (x >= width || y >= pixels.size() / width) return;
  uchar4 pixel = pixels[y * width + x];
  int signed_gap = pixel[first] - pixel[second];
  difference[y * width + x] = abs(signed_gap);
}

// Which term is this thread's; -1 past an edge.
__device__ inline int own_term(int count, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  bool inside = x < width && y < count / width;
  return inside ? y * width + x : -1;
}

__device__ inline int thread_number() {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

__device__ inline int block_number() {
  return blockIdx.y * gridDim.x + blockIdx.x;
}

// Blocks that cover a buffer: as square as they can
// be over a picture, and one row of them otherwise.
struct Cover {
  Extent grid;
  Extent block;
  int width;
};

template <class T>
Cover cover(const Run& run, Buffer<T> terms) {
  int across = run.setting("block");
  int down = 1;
  // A single column is as good as a row.
  bool picture = terms.width() > 1;
  while (picture && across >= 4 * down) {
    across /= 2;
    down *= 2;
  }
  int width = picture ? terms.width() : terms.size();
  return {{blocks_for(width, across),
           blocks_for(terms.size() / width, down)},
          {across, down},
          width};
}

// Each block leaves a partial result, and those are
// reduced in turn, until one block leaves `result`.
template <class T, class Sum, class ReduceBlocks>
void reduce_in_levels(Run& run, Buffer<T> terms,
                      Op<Sum> op,
                      ReduceBlocks reduce_blocks) {
  Cover at = cover(run, terms);
  int blocks = at.grid.count();
  auto out = run.allocate<Sum>(
      blocks > 1 ? "partials" : "result", blocks);
  if (terms.width() > 1 && blocks > 1)
    run.set_width(out, at.grid.x);
  reduce_blocks(terms, out, at);
  if (blocks > 1)
    reduce_in_levels(run, out, op, reduce_blocks);
}
