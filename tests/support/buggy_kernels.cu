// Small kernels for the checker. Most have a bug only if the setting `buggy` is "yes".

/// Each thread takes its neighbour's cell.
__global__ void read_neighbour(Span<int> output, Shared<int> tile, bool buggy) {
  const int t = static_cast<int>(threadIdx.x);
  tile[t] = t;
  if (!buggy) __syncthreads();
  output[t] = tile[(t + 1) % tile.size()];
}

/// `reach` is how far the partner is, and `lanes` which of them synchronize.
__global__ void exchange_in_warp(Span<int> output, Shared<int> tile, int reach, unsigned lanes) {
  const int t = static_cast<int>(threadIdx.x);
  tile[t] = t;
  __syncwarp((lanes >> t % 32 & 1) != 0 ? lanes : ~lanes);
  output[t] = tile[t ^ reach];
}

__global__ void count_up(Span<int> output, bool buggy) {
  if (buggy) {
    output[0] += 1;
  } else {
    atomicAdd(&output[0], 1);
  }
}

/// A barrier does not synchronize different blocks.
__global__ void across_blocks(Span<int> output, bool buggy) {
  output[blockIdx.x] = 1;
  __syncthreads();
  output[2 + blockIdx.x] = output[buggy ? 1 - blockIdx.x : blockIdx.x];
}

/// The block with the first ticket sends the other a message.
__global__ void send(Span<int> output, bool buggy) {
  if (atomicAdd(&output[0], 1) == 0) {
    output[2] = 7;
    if (!buggy) __threadfence();
    atomicExch(&output[1], 1);
    return;
  }
  while (__ldcv(&output[1]) == 0) __nanosleep(40);
  __threadfence();
  output[3] = output[2];
}

__global__ void read_half_filled(Span<int> output, Shared<int> tile, bool buggy) {
  const int t = static_cast<int>(threadIdx.x);
  if (!buggy || t % 2 == 0) tile[t] = t;
  __syncthreads();
  output[t] = tile[t];
}

__global__ void diverge(Span<int> output, bool buggy) {
  if (buggy ? threadIdx.x < 5 : blockIdx.x == 0) {
    __syncthreads();
    output[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  } else {
    output[blockIdx.x * blockDim.x + threadIdx.x] = 2;
    __syncthreads();
  }
}

void launch_checker_case(Run& run, Buffer<int> output) {
  const bool buggy = run.chose("buggy", "yes");
  const auto is = [&](const char* name) { return run.chose("case", name); };
  const SharedArray<int> tile = run.shared<int>("tile", 64);
  if (!(is("unwritten-sum") && buggy)) run.launch<clear>(1, 4, output);
  if (is("barrier")) run.launch<read_neighbour>(1, 64, output, tile, buggy);
  if (is("other-warp")) run.launch<exchange_in_warp>(1, 64, output, tile, buggy ? 32 : 16, ~0U);
  if (is("other-lanes")) run.launch<exchange_in_warp>(1, 64, output, tile, buggy ? 16 : 8, 0xFFFFU);
  if (is("sum")) run.launch<count_up>(2, 32, output, buggy);
  if (is("unwritten-sum")) run.launch<count_up>(2, 32, output, false);
  if (is("blocks")) run.launch<across_blocks>(2, 1, output, buggy);
  if (is("fence")) run.unordered().launch<send>(2, 1, output, buggy);
  if (is("unwritten-tile")) run.launch<read_half_filled>(1, 64, output, tile, buggy);
  if (is("branch")) run.launch<diverge>(2, 32, output, buggy);
  if (is("bounds")) run.launch<clear>(1, buggy ? 65 : 64, output);
  if (is("launch")) run.launch<clear>(buggy ? 0 : 1, 4, output);
}
