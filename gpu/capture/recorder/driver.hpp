// The driver's functions that the recorder calls, from the libcuda that has loaded it.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <cstddef>

namespace warpwalk::recorder {

/// Each is looked up under the name of one version, so the toolkit's headers do not matter.
template <class... Parameters>
class DriverFunction {
 public:
  DriverFunction(const char* name)
      : function_(reinterpret_cast<CUresult (*)(Parameters...)>(
            dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name))) {}

  CUresult operator()(Parameters... arguments) const {
    return exists() ? function_(arguments...) : CUDA_ERROR_NOT_SUPPORTED;
  }
  bool succeeds(Parameters... arguments) const { return (*this)(arguments...) == CUDA_SUCCESS; }
  bool exists() const { return function_ != nullptr; }

 private:
  CUresult (*function_)(Parameters...);
};

struct Driver {
  DriverFunction<CUresult, const char**> error_text = "cuGetErrorString";
  DriverFunction<CUcontext> push_context = "cuCtxPushCurrent_v2";
  DriverFunction<CUcontext*> pop_context = "cuCtxPopCurrent_v2";
  DriverFunction<CUdevice*> current_device = "cuCtxGetDevice";
  DriverFunction<char*, int, CUdevice> device_name = "cuDeviceGetName";
  DriverFunction<int*, CUdevice_attribute, CUdevice> device_attribute = "cuDeviceGetAttribute";

  DriverFunction<CUstream*, unsigned> create_stream = "cuStreamCreate";
  DriverFunction<CUstream, CUcontext*> stream_context = "cuStreamGetCtx";
  DriverFunction<CUstream, CUstreamCaptureStatus*> capture_status = "cuStreamIsCapturing";
  DriverFunction<CUstreamCaptureMode*> exchange_capture_mode = "cuThreadExchangeStreamCaptureMode";
  DriverFunction<CUevent*, unsigned> create_event = "cuEventCreate";
  DriverFunction<CUevent, CUstream> record_event = "cuEventRecord";
  DriverFunction<CUevent> query_event = "cuEventQuery";
  DriverFunction<CUevent> wait_for_event = "cuEventSynchronize";
  DriverFunction<float*, CUevent, CUevent> milliseconds_between = "cuEventElapsedTime";

  DriverFunction<void**, std::size_t, unsigned> allocate_pinned = "cuMemHostAlloc";
  DriverFunction<CUdeviceptr, CUdeviceptr, std::size_t, CUstream> copy = "cuMemcpyAsync";
  DriverFunction<CUdeviceptr*, std::size_t*, CUdeviceptr> range_at = "cuMemGetAddressRange_v2";

  DriverFunction<CUmodule*, CUfunction> function_module = "cuFuncGetModule";
  DriverFunction<const char**, CUfunction> function_name = "cuFuncGetName";
  DriverFunction<int*, CUfunction_attribute, CUfunction> function_attribute = "cuFuncGetAttribute";
  DriverFunction<CUfunction> load_function = "cuFuncLoad";
  DriverFunction<CUfunction, std::size_t, std::size_t*, std::size_t*> parameter =
      "cuFuncGetParamInfo";
  DriverFunction<const char**, CUkernel> kernel_name = "cuKernelGetName";
  DriverFunction<CUfunction*, CUkernel> kernel_function = "cuKernelGetFunction";
  DriverFunction<CUlibrary*, CUkernel> kernel_library = "cuKernelGetLibrary";
  DriverFunction<CUdeviceptr*, std::size_t*, CUmodule, const char*> variable =
      "cuModuleGetGlobal_v2";

  DriverFunction<CUgraph, CUgraphNode*, std::size_t*> graph_nodes = "cuGraphGetNodes";
  DriverFunction<CUgraphNode, CUgraphNodeType*> node_type = "cuGraphNodeGetType";
  DriverFunction<CUgraphNode, CUDA_KERNEL_NODE_PARAMS*> kernel_node =
      "cuGraphKernelNodeGetParams_v2";
  DriverFunction<CUgraphNode, CUDA_MEMCPY3D*> copy_node = "cuGraphMemcpyNodeGetParams";
  DriverFunction<CUgraphNode, CUDA_MEMSET_NODE_PARAMS*> fill_node = "cuGraphMemsetNodeGetParams";
  DriverFunction<CUgraphNode, CUgraph*> child_graph = "cuGraphChildGraphNodeGetGraph";
};

inline const Driver& driver() {
  static const Driver functions;
  return functions;
}

inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// True also where that cannot be asked, as of the default stream while another is captured.
inline bool is_captured(CUstream stream) {
  CUstreamCaptureStatus status{};
  return !driver().capture_status.succeeds(stream, &status) ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// While it lives, this thread's calls do not invalidate a graph capture on any other stream.
class RelaxedCapture {
 public:
  RelaxedCapture() { driver().exchange_capture_mode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { driver().exchange_capture_mode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

class CurrentContext {
 public:
  explicit CurrentContext(CUcontext context) : pushed_(driver().push_context.succeeds(context)) {}
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext() {
    if (CUcontext popped = nullptr; pushed_) driver().pop_context(&popped);
  }

 private:
  bool pushed_;
};

}  // namespace warpwalk::recorder
