// Reads the arguments of the driver's calls, and passes them to the recorder in a few forms.
#include "gpu/capture/recorder/hooks.hpp"

#include <cupti.h>

#include <fstream>
#include <iterator>
#include <map>

namespace warpwalk::recorder {
namespace {

using Kind = format::Allocate::Kind;
using Hooks = std::map<std::string_view, Hook>;

// The structs of related functions begin with the same members, and are read as these.
struct AllocateArguments {
  CUdeviceptr* address;
  std::size_t size;
};
struct RangeArguments {
  CUdeviceptr address;
  std::size_t size;
};
struct CopyArguments {
  CUdeviceptr to;
  CUdeviceptr from;
  std::size_t size;
  CUstream stream;  ///< Only in the asynchronous functions, as in all of these.
};
template <class Shape>
struct ShapedCopyArguments {
  const Shape* shape;
  CUstream stream;
};
struct HandleArguments {
  const void* const* made;
  const void* from;
};
struct GraphArguments {
  CUgraphExec executable;
  CUgraph graph;
};

template <Kind Made>
void allocated(Recorder& recorder, const HookCall& call) {
  const auto& [address, size] = call.as<AllocateArguments>();
  recorder.allocate(call.api, {.kind = Made, .address = *address, .size = size}, call.context);
}

void allocated_rows(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<cuMemAllocPitch_v2_params>();
  recorder.allocate(
      call.api,
      {.address = *given.dptr, .size = *given.pPitch * given.Height, .pitch = *given.pPitch},
      call.context);
}

template <class Arguments>
void allocated_from_pool(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<Arguments>();
  // In a capture, the memory is the graph's, and does not exist yet.
  if (!is_captured(call.on(given.hStream).stream))
    recorder.allocate(call.api, {.address = *given.dptr, .size = given.bytesize}, nullptr);
}

void registered(Recorder& recorder, const HookCall& call) {
  const auto& [address, size] = call.as<RangeArguments>();
  recorder.allocate({}, {.kind = Kind::pinned, .address = address, .size = size}, call.context);
}

void add_memory_hooks(Hooks& hooks) {
  hooks["cuMemAlloc_v2"].after_success = allocated<Kind::device>;
  hooks["cuMemAllocManaged"].after_success = allocated<Kind::managed>;
  for (const char* name : {"cuMemAllocHost_v2", "cuMemHostAlloc"})
    hooks[name].after_success = allocated<Kind::pinned>;
  hooks["cuMemAllocPitch_v2"].after_success = allocated_rows;
  hooks["cuMemAllocAsync"].after_success = allocated_from_pool<cuMemAllocAsync_params>;
  hooks["cuMemAllocFromPoolAsync"].after_success =
      allocated_from_pool<cuMemAllocFromPoolAsync_params>;
  hooks["cuMemHostRegister_v2"].after_success = registered;
  hooks["cuMemMap"].after_success = [](Recorder& recorder, const HookCall& call) {
    recorder.allocations().map(call.as<RangeArguments>().address, call.as<RangeArguments>().size);
  };
  // Before the call, since another thread may be given the address as soon as it is free.
  hooks["cuMemUnmap"].before = [](Recorder& recorder, const HookCall& call) {
    recorder.allocations().unmap(call.as<RangeArguments>().address, call.as<RangeArguments>().size);
  };
  for (const char* name : {"cuMemFree_v2", "cuMemFreeAsync", "cuMemFreeHost", "cuMemHostUnregister",
                           "cuIpcCloseMemHandle"}) {
    hooks[name].before = [](Recorder& recorder, const HookCall& call) {
      recorder.free(call.as<CUdeviceptr>());
    };
  }
}

template <bool IsAsync>
void copies(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<CopyArguments>();
  recorder.begin_transfer(call.on(IsAsync ? given.stream : nullptr),
                          {given.to, given.from, given.size});
}

template <bool IsAsync>
void copies_to_peer(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<cuMemcpyPeerAsync_params>();
  recorder.begin_transfer(call.on(IsAsync ? given.hStream : nullptr),
                          {given.dstDevice, given.srcDevice, given.ByteCount});
}

template <class Shape, bool IsAsync>
void copies_rows(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<ShapedCopyArguments<Shape>>();
  if (given.shape == nullptr) return;
  const Shape& copy = *given.shape;
  TransferCall rows{.row_bytes = copy.WidthInBytes,
                    .rows = copy.Height,
                    .to_pitch = copy.dstPitch,
                    .from_pitch = copy.srcPitch};
  std::uint64_t to_row = copy.dstY;
  std::uint64_t from_row = copy.srcY;
  if constexpr (requires { copy.Depth; }) {
    // Slices with gaps between them are not rows. The next step that reaches them finds the change.
    if (copy.Depth > 1 && (copy.dstHeight != copy.Height || copy.srcHeight != copy.Height)) return;
    rows.rows *= copy.Depth;
    to_row += copy.dstZ * copy.dstHeight;
    from_row += copy.srcZ * copy.srcHeight;
  }
  if (copy.dstMemoryType == CU_MEMORYTYPE_ARRAY || copy.srcMemoryType == CU_MEMORYTYPE_ARRAY)
    return;
  rows.to = (copy.dstMemoryType == CU_MEMORYTYPE_HOST ? address_of(copy.dstHost) : copy.dstDevice) +
            to_row * copy.dstPitch + copy.dstXInBytes;
  rows.from =
      (copy.srcMemoryType == CU_MEMORYTYPE_HOST ? address_of(copy.srcHost) : copy.srcDevice) +
      from_row * copy.srcPitch + copy.srcXInBytes;
  recorder.begin_transfer(call.on(IsAsync ? given.stream : nullptr), rows);
}

/// The value is padded to 8 bytes, so all widths have one layout.
template <int Width, bool IsAsync>
void fills(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<cuMemsetD32Async_params>();
  recorder.begin_transfer(call.on(IsAsync ? given.hStream : nullptr),
                          {given.dstDevice, 0, given.N * Width, format::Transfer::Kind::set});
}

template <int Width, bool IsAsync>
void fills_rows(Recorder& recorder, const HookCall& call) {
  const auto& given = call.as<cuMemsetD2D32Async_params>();
  recorder.begin_transfer(call.on(IsAsync ? given.hStream : nullptr),
                          {given.dstDevice, 0, given.Width * Width, format::Transfer::Kind::set,
                           given.Height, given.dstPitch});
}

void add_transfer_hooks(Hooks& hooks) {
  for (const char* name : {"cuMemcpy", "cuMemcpyHtoD_v2", "cuMemcpyDtoH_v2", "cuMemcpyDtoD_v2"})
    hooks[name].before = copies<false>;
  for (const char* name :
       {"cuMemcpyAsync", "cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2", "cuMemcpyDtoDAsync_v2"})
    hooks[name].before = copies<true>;
  hooks["cuMemcpyPeer"].before = copies_to_peer<false>;
  hooks["cuMemcpyPeerAsync"].before = copies_to_peer<true>;
  hooks["cuMemcpy2D_v2"].before = copies_rows<CUDA_MEMCPY2D, false>;
  hooks["cuMemcpy2DUnaligned_v2"].before = copies_rows<CUDA_MEMCPY2D, false>;
  hooks["cuMemcpy2DAsync_v2"].before = copies_rows<CUDA_MEMCPY2D, true>;
  hooks["cuMemcpy3D_v2"].before = copies_rows<CUDA_MEMCPY3D, false>;
  hooks["cuMemcpy3DAsync_v2"].before = copies_rows<CUDA_MEMCPY3D, true>;
  hooks["cuMemcpy3DPeer"].before = copies_rows<CUDA_MEMCPY3D_PEER, false>;
  hooks["cuMemcpy3DPeerAsync"].before = copies_rows<CUDA_MEMCPY3D_PEER, true>;
  hooks["cuMemsetD8_v2"].before = fills<1, false>;
  hooks["cuMemsetD16_v2"].before = fills<2, false>;
  hooks["cuMemsetD32_v2"].before = fills<4, false>;
  hooks["cuMemsetD8Async"].before = fills<1, true>;
  hooks["cuMemsetD16Async"].before = fills<2, true>;
  hooks["cuMemsetD32Async"].before = fills<4, true>;
  hooks["cuMemsetD2D8_v2"].before = fills_rows<1, false>;
  hooks["cuMemsetD2D16_v2"].before = fills_rows<2, false>;
  hooks["cuMemsetD2D32_v2"].before = fills_rows<4, false>;
  hooks["cuMemsetD2D8Async"].before = fills_rows<1, true>;
  hooks["cuMemsetD2D16Async"].before = fills_rows<2, true>;
  hooks["cuMemsetD2D32Async"].before = fills_rows<4, true>;
}

ptx::LaunchShape shape_of(const auto& given) {
  return {{given.gridDimX, given.gridDimY, given.gridDimZ},
          {given.blockDimX, given.blockDimY, given.blockDimZ},
          static_cast<int>(given.sharedMemBytes)};
}

void add_launch_hooks(Hooks& hooks) {
  hooks["cuLaunchKernel"].before = [](Recorder& recorder, const HookCall& call) {
    const auto& given = call.as<cuLaunchKernel_params>();
    recorder.begin_launch(call.on(given.hStream),
                          {given.f, shape_of(given), given.kernelParams, given.extra, false});
  };
  hooks["cuLaunchCooperativeKernel"].before = [](Recorder& recorder, const HookCall& call) {
    const auto& given = call.as<cuLaunchCooperativeKernel_params>();
    recorder.begin_launch(call.on(given.hStream),
                          {given.f, shape_of(given), given.kernelParams, nullptr, true});
  };
  hooks["cuLaunchKernelEx"].before = [](Recorder& recorder, const HookCall& call) {
    const auto& given = call.as<cuLaunchKernelEx_params>();
    if (given.config == nullptr) return;
    LaunchCall launch{given.f, shape_of(*given.config), given.kernelParams, given.extra, false};
    for (const CUlaunchAttribute& attribute :
         std::span(given.config->attrs, given.config->numAttrs)) {
      if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        launch.is_cooperative = attribute.value.cooperative != 0;
    }
    recorder.begin_launch(call.on(given.config->hStream), launch);
  };
}

void read_graph(Recorder& recorder, CUgraphExec executable, CUgraph graph) {
  const RelaxedCapture relaxed;
  (recorder.graphs()[executable] = {}).add(graph);
}

void add_graph_hooks(Hooks& hooks) {
  for (const char* name : {"cuGraphInstantiate", "cuGraphInstantiate_v2",
                           "cuGraphInstantiateWithFlags", "cuGraphInstantiateWithParams"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      const auto& given = call.as<cuGraphInstantiateWithFlags_params>();
      read_graph(recorder, *given.phGraphExec, given.hGraph);
    };
  }
  for (const char* name : {"cuGraphExecUpdate", "cuGraphExecUpdate_v2"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      read_graph(recorder, call.as<GraphArguments>().executable, call.as<GraphArguments>().graph);
    };
  }
  for (const char* name :
       {"cuGraphExecNodeSetParams", "cuGraphExecKernelNodeSetParams",
        "cuGraphExecKernelNodeSetParams_v2", "cuGraphExecMemcpyNodeSetParams",
        "cuGraphExecMemsetNodeSetParams", "cuGraphExecChildGraphNodeSetParams"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      recorder.graphs()[call.as<CUgraphExec>()].may_reach_all = true;
    };
  }
  hooks["cuGraphExecDestroy"].before = [](Recorder& recorder, const HookCall& call) {
    recorder.graphs().erase(call.as<CUgraphExec>());
  };
  hooks["cuGraphLaunch"].before = [](Recorder& recorder, const HookCall& call) {
    const auto& given = call.as<cuGraphLaunch_params>();
    recorder.begin_graph(call.on(given.hStream), given.hGraph);
  };
}

void add_module_hooks(Hooks& hooks) {
  for (const char* name :
       {"cuModuleLoadData", "cuModuleLoadDataEx", "cuModuleLoadFatBinary", "cuLibraryLoadData"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      const auto& [made, image] = call.as<HandleArguments>();
      recorder.kernels().load(*made, std::make_unique<LoadedImage>(image));
    };
  }
  for (const char* name : {"cuModuleLoad", "cuLibraryLoadFromFile"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      const auto& [made, path] = call.as<HandleArguments>();
      std::ifstream file(static_cast<const char*>(path), std::ios::binary);
      recorder.kernels().load(*made, std::make_unique<LoadedImage>(
                                         std::string(std::istreambuf_iterator<char>(file), {})));
    };
  }
  for (const char* name : {"cuLibraryGetModule", "cuLibraryGetKernel", "cuKernelGetFunction"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      recorder.kernels().link(*call.as<HandleArguments>().made, call.as<HandleArguments>().from);
    };
  }
  for (const char* name : {"cuModuleGetGlobal_v2", "cuLibraryGetGlobal", "cuLibraryGetManaged"}) {
    hooks[name].after_success = [](Recorder& recorder, const HookCall& call) {
      const auto& given = call.as<cuModuleGetGlobal_v2_params>();
      if (given.dptr == nullptr) return;
      std::size_t size = given.bytes != nullptr ? *given.bytes : 0;
      if (size == 0 && !driver().range_at.succeeds(nullptr, &size, *given.dptr)) return;
      recorder.add_variable(
          {.kind = Kind::variable, .address = *given.dptr, .size = size, .name = given.name},
          given.hmod);
    };
  }
  for (const char* name : {"cuModuleUnload", "cuLibraryUnload"}) {
    hooks[name].before = [](Recorder& recorder, const HookCall& call) {
      if (const void* handle = call.as<const void*>()) recorder.forget(handle);
    };
  }
}

}  // namespace

Hook hook_for(std::string_view name) {
  static const Hooks all = [] {
    Hooks hooks;
    add_memory_hooks(hooks);
    add_transfer_hooks(hooks);
    add_launch_hooks(hooks);
    add_graph_hooks(hooks);
    add_module_hooks(hooks);
    return hooks;
  }();
  const auto found = all.find(name);
  return found != all.end() ? found->second : Hook();
}

}  // namespace warpwalk::recorder
