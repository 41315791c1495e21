// The calls that the stand-in runtime lacks. Each links, and ends the program with a finding.
#include "gpu/capture/standin/runtime.hpp"

using namespace warpwalk::standin;

// NOLINTBEGIN(readability-identifier-naming)

#define LACKS(name)                                                                                \
  WARPWALK_EXPORT cudaError_t cuda##name() {                                                       \
    return serve(__func__, Needs::nothing, [](Runtime& self) { self.stop_for_feature(feature); }); \
  }

// clang-format off
namespace graphics {
constexpr const char* feature = "graphics interoperation";
LACKS(DestroyExternalMemory) LACKS(DestroyExternalSemaphore) LACKS(DeviceGetNvSciSyncAttributes)
LACKS(ExternalMemoryGetMappedBuffer) LACKS(ExternalMemoryGetMappedMipmappedArray)
LACKS(GLGetDevices) LACKS(GLMapBufferObject) LACKS(GLMapBufferObjectAsync)
LACKS(GLRegisterBufferObject) LACKS(GLSetBufferObjectMapFlags) LACKS(GLSetGLDevice)
LACKS(GLUnmapBufferObject) LACKS(GLUnmapBufferObjectAsync) LACKS(GLUnregisterBufferObject)
LACKS(GraphicsGLRegisterBuffer) LACKS(GraphicsGLRegisterImage) LACKS(GraphicsMapResources)
LACKS(GraphicsResourceGetMappedMipmappedArray) LACKS(GraphicsResourceGetMappedPointer)
LACKS(GraphicsResourceSetMapFlags) LACKS(GraphicsSubResourceGetMappedArray)
LACKS(GraphicsUnmapResources) LACKS(GraphicsUnregisterResource) LACKS(ImportExternalMemory)
LACKS(ImportExternalSemaphore) LACKS(SignalExternalSemaphoresAsync)
LACKS(SignalExternalSemaphoresAsync_v2) LACKS(WaitExternalSemaphoresAsync)
LACKS(WaitExternalSemaphoresAsync_v2)
}

namespace graphs {
constexpr const char* feature = "graphs";
LACKS(DeviceGetGraphMemAttribute) LACKS(DeviceGraphMemTrim) LACKS(DeviceSetGraphMemAttribute)
LACKS(GraphAddChildGraphNode) LACKS(GraphAddDependencies) LACKS(GraphAddDependencies_v2)
LACKS(GraphAddEmptyNode) LACKS(GraphAddEventRecordNode) LACKS(GraphAddEventWaitNode)
LACKS(GraphAddExternalSemaphoresSignalNode) LACKS(GraphAddExternalSemaphoresWaitNode)
LACKS(GraphAddHostNode) LACKS(GraphAddKernelNode) LACKS(GraphAddMemAllocNode)
LACKS(GraphAddMemFreeNode) LACKS(GraphAddMemcpyNode) LACKS(GraphAddMemcpyNode1D)
LACKS(GraphAddMemcpyNodeFromSymbol) LACKS(GraphAddMemcpyNodeToSymbol) LACKS(GraphAddMemsetNode)
LACKS(GraphAddNode) LACKS(GraphAddNode_v2) LACKS(GraphChildGraphNodeGetGraph) LACKS(GraphClone)
LACKS(GraphConditionalHandleCreate) LACKS(GraphCreate) LACKS(GraphDebugDotPrint) LACKS(GraphDestroy)
LACKS(GraphDestroyNode) LACKS(GraphEventRecordNodeGetEvent) LACKS(GraphEventRecordNodeSetEvent)
LACKS(GraphEventWaitNodeGetEvent) LACKS(GraphEventWaitNodeSetEvent)
LACKS(GraphExecChildGraphNodeSetParams) LACKS(GraphExecDestroy)
LACKS(GraphExecEventRecordNodeSetEvent) LACKS(GraphExecEventWaitNodeSetEvent)
LACKS(GraphExecExternalSemaphoresSignalNodeSetParams)
LACKS(GraphExecExternalSemaphoresWaitNodeSetParams) LACKS(GraphExecGetFlags)
LACKS(GraphExecHostNodeSetParams) LACKS(GraphExecKernelNodeSetParams)
LACKS(GraphExecMemcpyNodeSetParams) LACKS(GraphExecMemcpyNodeSetParams1D)
LACKS(GraphExecMemcpyNodeSetParamsFromSymbol) LACKS(GraphExecMemcpyNodeSetParamsToSymbol)
LACKS(GraphExecMemsetNodeSetParams) LACKS(GraphExecNodeSetParams) LACKS(GraphExecUpdate)
LACKS(GraphExternalSemaphoresSignalNodeGetParams) LACKS(GraphExternalSemaphoresSignalNodeSetParams)
LACKS(GraphExternalSemaphoresWaitNodeGetParams) LACKS(GraphExternalSemaphoresWaitNodeSetParams)
LACKS(GraphGetEdges) LACKS(GraphGetEdges_v2) LACKS(GraphGetNodes) LACKS(GraphGetRootNodes)
LACKS(GraphHostNodeGetParams) LACKS(GraphHostNodeSetParams) LACKS(GraphInstantiate)
LACKS(GraphInstantiateWithFlags) LACKS(GraphInstantiateWithParams)
LACKS(GraphKernelNodeCopyAttributes) LACKS(GraphKernelNodeGetAttribute)
LACKS(GraphKernelNodeGetParams) LACKS(GraphKernelNodeSetAttribute) LACKS(GraphKernelNodeSetParams)
LACKS(GraphLaunch) LACKS(GraphMemAllocNodeGetParams) LACKS(GraphMemFreeNodeGetParams)
LACKS(GraphMemcpyNodeGetParams) LACKS(GraphMemcpyNodeSetParams) LACKS(GraphMemcpyNodeSetParams1D)
LACKS(GraphMemcpyNodeSetParamsFromSymbol) LACKS(GraphMemcpyNodeSetParamsToSymbol)
LACKS(GraphMemsetNodeGetParams) LACKS(GraphMemsetNodeSetParams) LACKS(GraphNodeFindInClone)
LACKS(GraphNodeGetDependencies) LACKS(GraphNodeGetDependencies_v2) LACKS(GraphNodeGetDependentNodes)
LACKS(GraphNodeGetDependentNodes_v2) LACKS(GraphNodeGetEnabled) LACKS(GraphNodeGetType)
LACKS(GraphNodeSetEnabled) LACKS(GraphNodeSetParams) LACKS(GraphReleaseUserObject)
LACKS(GraphRemoveDependencies) LACKS(GraphRemoveDependencies_v2) LACKS(GraphRetainUserObject)
LACKS(GraphUpload) LACKS(StreamBeginCapture) LACKS(StreamBeginCaptureToGraph)
LACKS(StreamEndCapture) LACKS(StreamGetCaptureInfo_v3) LACKS(StreamUpdateCaptureDependencies)
LACKS(StreamUpdateCaptureDependencies_v2) LACKS(UserObjectCreate) LACKS(UserObjectRelease)
LACKS(UserObjectRetain)
}

namespace textures {
constexpr const char* feature = "textures, surfaces or CUDA arrays";
LACKS(ArrayGetInfo) LACKS(ArrayGetMemoryRequirements) LACKS(ArrayGetPlane)
LACKS(ArrayGetSparseProperties) LACKS(CreateChannelDesc) LACKS(CreateSurfaceObject)
LACKS(CreateTextureObject) LACKS(DestroySurfaceObject) LACKS(DestroyTextureObject)
LACKS(DeviceGetTexture1DLinearMaxWidth) LACKS(FreeArray) LACKS(FreeMipmappedArray)
LACKS(GetChannelDesc) LACKS(GetMipmappedArrayLevel) LACKS(GetSurfaceObjectResourceDesc)
LACKS(GetTextureObjectResourceDesc) LACKS(GetTextureObjectResourceViewDesc)
LACKS(GetTextureObjectTextureDesc) LACKS(Malloc3DArray) LACKS(MallocArray)
LACKS(MallocMipmappedArray) LACKS(Memcpy2DArrayToArray) LACKS(Memcpy2DFromArray)
LACKS(Memcpy2DFromArrayAsync) LACKS(Memcpy2DToArray) LACKS(Memcpy2DToArrayAsync)
LACKS(MemcpyArrayToArray) LACKS(MemcpyFromArray) LACKS(MemcpyFromArrayAsync) LACKS(MemcpyToArray)
LACKS(MemcpyToArrayAsync) LACKS(MipmappedArrayGetMemoryRequirements)
LACKS(MipmappedArrayGetSparseProperties)
}

namespace sharing {
constexpr const char* feature = "memory that processes share";
LACKS(IpcCloseMemHandle) LACKS(IpcGetEventHandle) LACKS(IpcGetMemHandle) LACKS(IpcOpenEventHandle)
LACKS(IpcOpenMemHandle) LACKS(MemPoolExportPointer) LACKS(MemPoolExportToShareableHandle)
LACKS(MemPoolImportFromShareableHandle) LACKS(MemPoolImportPointer)
}

namespace clusters {
constexpr const char* feature = "thread block clusters";
LACKS(OccupancyMaxActiveClusters) LACKS(OccupancyMaxPotentialClusterSize)
}

namespace peers {
constexpr const char* feature = "several GPUs";
LACKS(DeviceFlushGPUDirectRDMAWrites) LACKS(DeviceGetP2PAtomicCapabilities)
LACKS(DeviceGetP2PAttribute) LACKS(LaunchCooperativeKernelMultiDevice)
}

namespace driver {
constexpr const char* feature = "the driver API";
LACKS(GetDriverEntryPoint) LACKS(GetDriverEntryPointByVersion) LACKS(GetExportTable)
LACKS(GetFuncBySymbol) LACKS(LibraryEnumerateKernels) LACKS(LibraryGetGlobal)
LACKS(LibraryGetKernel) LACKS(LibraryGetKernelCount) LACKS(LibraryGetManaged)
LACKS(LibraryGetUnifiedFunction) LACKS(LibraryLoadData) LACKS(LibraryLoadFromFile)
LACKS(LibraryUnload)
}

namespace others {
constexpr const char* feature = "a part of the runtime API";
LACKS(DeviceGetByPCIBusId) LACKS(DeviceGetHostAtomicCapabilities)
LACKS(DeviceRegisterAsyncNotification) LACKS(DeviceUnregisterAsyncNotification)
LACKS(FuncGetParamInfo) LACKS(KernelSetAttributeForDevice) LACKS(LogsCurrent) LACKS(LogsDumpToFile)
LACKS(LogsDumpToMemory) LACKS(LogsRegisterCallback) LACKS(LogsUnregisterCallback)
LACKS(MemDiscardAndPrefetchBatchAsync) LACKS(MemDiscardBatchAsync) LACKS(MemGetDefaultMemPool)
LACKS(MemGetMemPool) LACKS(MemPoolGetAccess) LACKS(MemPrefetchBatchAsync)
LACKS(MemRangeGetAttribute) LACKS(MemRangeGetAttributes) LACKS(MemSetMemPool)
LACKS(Memcpy3DBatchAsync) LACKS(MemcpyBatchAsync) LACKS(SetDoubleForDevice) LACKS(SetDoubleForHost)
LACKS(ThreadGetCacheConfig) LACKS(ThreadGetLimit) LACKS(ThreadSetCacheConfig) LACKS(ThreadSetLimit)
}
// clang-format on

#undef LACKS

// NOLINTEND(readability-identifier-naming)
