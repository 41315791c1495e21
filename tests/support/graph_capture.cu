// Calls step() while a CUDA graph is being captured, on each kind of stream, and runs the graph.
#include <warpwalk/capture.hpp>

__global__ void add_one(int* value) { ++*value; }

int main() {
  int* value = nullptr;
  cudaMalloc(&value, sizeof *value);
  cudaMemset(value, 0, sizeof *value);
  cudaStream_t blocking = nullptr;
  cudaStream_t non_blocking = nullptr;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking);
  warpwalk::Capture capture("graph.wwk");
  capture.watch("value", value, 1);
  capture.step("input");
  for (const cudaStreamCaptureMode mode :
       {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
        cudaStreamCaptureModeRelaxed}) {
    for (cudaStream_t stream : {blocking, cudaStreamPerThread, non_blocking}) {
      cudaStreamBeginCapture(stream, mode);
      add_one<<<1, 1, 0, stream>>>(value);
      stream == non_blocking ? capture.step("captured", stream) : capture.step("captured");
      add_one<<<1, 1, 0, stream>>>(value);
      cudaGraph_t graph = nullptr;
      cudaGraphExec_t instance = nullptr;
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess &&
          cudaGraphInstantiateWithFlags(&instance, graph, 0) == cudaSuccess)
        cudaGraphLaunch(instance, stream);
      capture.step("launched", stream);
      std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    }
  }
}
