// The calls that register, describe and launch kernels.
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/capture/standin/device.hpp"
#include "gpu/capture/standin/launch.hpp"

using namespace warpwalk;
using namespace warpwalk::standin;

namespace {

/// What is between <<< and >>>.
struct Configuration {
  LaunchRequest request;
  Place place;
  std::vector<const void*> arguments;  ///< clang's stub passes them one at a time.
  Configuration* outer = nullptr;
};

/// A stack, since an argument of a launch may call a function that launches. A thread_local list
/// would be destroyed before the globals are, whose destructors may launch too.
thread_local Configuration* innermost_configuration = nullptr;

/// The line of the <<<>>> that the stub has just taken. The stack then has the kernel's own line.
thread_local std::optional<Place> configured_place;

Configuration& last_configuration() {
  if (innermost_configuration != nullptr) return *innermost_configuration;
  throw CallError(cudaErrorMissingConfiguration,
                  "A kernel was called like a function. Launch it with <<<grid, block>>>.");
}

Configuration pop_configuration() {
  const std::unique_ptr<Configuration> last(&last_configuration());
  innermost_configuration = last->outer;
  return std::move(*last);
}

cudaError_t serve_launch(const char* name, const void* kernel, const LaunchRequest& request,
                         void** arguments) {
  const std::optional<Place> place = std::exchange(configured_place, std::nullopt);
  return serve(place ? "The launch" : name, Needs::device, [&](Runtime& self) {
    launch_kernel(self, kernel, request, arguments, place ? *place : self.recording.here());
  });
}

ProgramModule& module_at(void** handle) { return *reinterpret_cast<ProgramModule*>(handle); }

std::size_t constant_bytes(const ptx::Module& module) {
  std::size_t size = 0;
  for (const ptx::Variable& variable : module.variables())
    size += variable.space == ptx::Space::constant ? variable.size : 0;
  return size;
}

struct FatBinaryWrapper {
  int magic;
  int version;
  const char* image;
};

struct LaunchAttribute {
  enum Id { cooperative = 2, cluster_dimension = 4 } id;
  alignas(8) std::array<unsigned, 16> value;
};

struct LaunchConfig {
  dim3 grid;
  dim3 block;
  std::size_t shared;
  cudaStream_t stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

}

cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  return serve("The launch", Needs::nothing, [&](Runtime& self) {
    innermost_configuration = new Configuration{
        {grid, block, shared, stream}, self.recording.here(), {}, innermost_configuration};
  });
}

cudaError_t cudaSetupArgument(const void* argument, size_t /*size*/, size_t /*offset*/) {
  return serve("The launch", Needs::nothing,
               [&](Runtime&) { last_configuration().arguments.push_back(argument); });
}

cudaError_t cudaLaunch(const void* kernel) {
  Configuration last;
  if (const cudaError_t error =
          serve("The launch", Needs::nothing, [&](Runtime&) { last = pop_configuration(); }))
    return error;
  configured_place = last.place;
  return serve_launch(__func__, kernel, last.request, const_cast<void**>(last.arguments.data()));
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared, cudaStream_t stream) {
  return serve_launch(__func__, kernel, {grid, block, shared, stream}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared, cudaStream_t stream) {
  return serve_launch(__func__, kernel, {grid, block, shared, stream, true}, arguments);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    const ProgramKernel& found = self.modules.kernel(kernel);
    const ptx::Routine& entry = found.decoded->routines.front();
    const int target = found.module->number_after(".target sm_");
    result_at(attributes) = {
        .sharedSizeBytes = static_cast<std::size_t>(found.decoded->static_shared_bytes),
        .constSizeBytes = constant_bytes(*found.module->parsed),
        .localSizeBytes = entry.local_bytes - entry.variables_offset,
        .maxThreadsPerBlock = found.thread_limit(),
        // No registers are allocated, so they never limit occupancy.
        .numRegs = multiprocessor_registers / multiprocessor_threads,
        .ptxVersion = target,
        .binaryVersion = target,
        .maxDynamicSharedSizeBytes = found.dynamic_shared_limit(),
        .preferredShmemCarveout = found.carveout};
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    ProgramKernel& found = self.modules.kernel(kernel);
    const auto within = [&](int least, int most) {
      if (value >= least && value <= most) return value;
      throw CallError(cudaErrorInvalidValue,
                      fmt::format("The value is {}. Use one from {} to {}.", value, least, most));
    };
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      found.most_dynamic_shared =
          within(0, raised_shared_limit - found.decoded->static_shared_bytes);
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      found.carveout = within(cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared);
    } else {
      self.stop_for_feature("thread block clusters");
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  return serve(__func__, Needs::device, [&](Runtime& self) { self.modules.kernel(kernel); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*banks*/) {
  return serve(__func__, Needs::device, [&](Runtime& self) { self.modules.kernel(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    if (threads < 1)
      throw CallError(cudaErrorInvalidValue, "The block has no threads. Give it at least 1.");
    result_at(blocks) = resident_blocks(self.modules.kernel(kernel), threads, shared);
  });
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

WARPWALK_EXPORT cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int threads, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared);
}

WARPWALK_EXPORT cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared,
                                                                      const void* kernel,
                                                                      int blocks, int threads) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    const ProgramKernel& found = self.modules.kernel(kernel);
    if (blocks < 1 || threads < 1 || blocks > resident_blocks(found, threads, 0))
      throw CallError(cudaErrorInvalidValue,
                      "That many blocks do not fit on a multiprocessor. Ask for fewer.");
    const int each = multiprocessor_shared_bytes / blocks / shared_memory_unit * shared_memory_unit;
    result_at(shared) = std::min(each - reserved_shared_bytes - found.decoded->static_shared_bytes,
                                 found.dynamic_shared_limit());
  });
}

WARPWALK_EXPORT cudaError_t cudaLaunchKernelExC(const LaunchConfig* config, const void* kernel,
                                                void** arguments) {
  return serve("cudaLaunchKernelEx", Needs::device, [&](Runtime& self) {
    const LaunchConfig& given = result_at(config);
    LaunchRequest request{given.grid, given.block, given.shared, given.stream};
    for (const LaunchAttribute& attribute : std::span(given.attributes, given.attribute_count)) {
      const auto& value = attribute.value;
      if (attribute.id == LaunchAttribute::cooperative) request.is_cooperative = value[0] != 0;
      if (attribute.id == LaunchAttribute::cluster_dimension && value[0] * value[1] * value[2] > 1)
        self.stop_for_feature("thread block clusters");
    }
    launch_kernel(self, kernel, request, arguments, self.recording.here());
  });
}

WARPWALK_EXPORT cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { result_at(name) = self.modules.kernel(kernel).name; });
}

// A kernel's handle is the address of its stub.
WARPWALK_EXPORT cudaError_t cudaGetKernel(const void** handle, const void* kernel) {
  return answer(__func__, handle, kernel);
}

WARPWALK_EXPORT cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  return answer(__func__, handle, kernel);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  return cudaConfigureCall(grid, block, shared, stream);
}

WARPWALK_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared,
                                                       cudaStream_t* stream) {
  return serve("The launch", Needs::nothing, [&](Runtime&) {
    const Configuration last = pop_configuration();
    *grid = last.request.grid;
    *block = last.request.block;
    *shared = last.request.shared;
    *stream = last.request.stream;
    configured_place = last.place;
  });
}

WARPWALK_EXPORT cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                               void** arguments, size_t shared,
                                               cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

WARPWALK_EXPORT void** __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  ProgramModule* module = nullptr;
  serve(__func__, Needs::nothing,
        [&](Runtime& self) { module = &self.modules.add(wrapper->image); });
  return reinterpret_cast<void**>(module);
}

// For a unit that nvcc has compiled with -rdc, and that has all the device code that it needs.
WARPWALK_EXPORT void __warpwalkRegisterLinkedBinary(void (*register_names)(void** module),
                                                    const FatBinaryWrapper* wrapper) {
  register_names(__cudaRegisterFatBinary(wrapper));
}

WARPWALK_EXPORT void __cudaRegisterFatBinaryEnd(void** /*module*/) {}

// A module stays, since the program's destructors may still launch its kernels.
WARPWALK_EXPORT void __cudaUnregisterFatBinary(void** /*module*/) {}

WARPWALK_EXPORT void __cudaRegisterFunction(void** module, const void* stub, const char* name) {
  serve(__func__, Needs::nothing,
        [&](Runtime& self) { self.modules.add_kernel(module_at(module), stub, name); });
}

WARPWALK_EXPORT void __cudaRegisterVar(void** module, const void* shadow, const char* name) {
  serve(__func__, Needs::nothing,
        [&](Runtime& self) { self.modules.add_variable(module_at(module), shadow, name); });
}

WARPWALK_EXPORT void __cudaRegisterManagedVar(void** module, void** pointer, const char* name) {
  serve(__func__, Needs::nothing, [&](Runtime& self) {
    self.modules.add_variable(module_at(module), pointer, name);
    module_at(module).managed.emplace_back(pointer, name);
  });
}

WARPWALK_EXPORT void __warpwalkRegisterManagedSection(const char* begin, const char* end) {
  serve(__func__, Needs::nothing, [&](Runtime& self) {
    self.modules.set_managed_section({begin, end});
  });
}

WARPWALK_EXPORT char __cudaInitModule(void** module) {
  const auto bind = [&](Runtime& self) { self.modules.bind_managed(module_at(module)); };
  return serve("The first use of a __managed__ variable", Needs::nothing, bind) == cudaSuccess ? 1
                                                                                               : 0;
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
