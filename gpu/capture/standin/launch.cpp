// Gives the interpreter a launch, and turns its result into a step, findings and CUDA's errors.
#include "gpu/capture/standin/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "gpu/base/format.hpp"
#include "gpu/capture/standin/device.hpp"
#include "gpu/ptx/address.hpp"

namespace warpwalk::standin {
namespace {

constexpr std::uint64_t grid_workspace_bytes = 256;

struct Refusal {
  cudaError_t code;
  std::string cause;
};

std::optional<Refusal> find_refusal(const ProgramKernel& kernel, const ptx::LaunchShape& shape,
                                    bool is_cooperative) {
  if (std::string cause = ptx::refusal_of(*kernel.decoded, {shape.grid, shape.block, 0});
      !cause.empty()) {
    // CUDA 13 no longer has a code of its own for a shape that no kernel could have.
    const bool breaks_bounds = shape.block.count() > kernel.thread_limit() &&
                               shape.block.count() <= ptx::most_block_threads;
    const bool has_own_code = kernel.module->cuda_version() < 13000 && !breaks_bounds;
    return Refusal{has_own_code ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue,
                   std::move(cause)};
  }
  if (shape.dynamic_shared_bytes > kernel.dynamic_shared_limit()) {
    return Refusal{
        cudaErrorInvalidValue,
        fmt::format(
            "It asks for {} bytes of dynamic shared memory, and the limit is {}. Use "
            "less, or raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute.",
            format_count(shape.dynamic_shared_bytes), format_count(kernel.dynamic_shared_limit()))};
  }
  const int resident = ptx::multiprocessors *
                       resident_blocks(kernel, shape.block.count(), shape.dynamic_shared_bytes);
  if (is_cooperative && shape.grid.count() > resident) {
    return Refusal{
        cudaErrorCooperativeLaunchTooLarge,
        fmt::format("A cooperative launch needs all its {} blocks on the device at once, and {} "
                    "fit. Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.",
                    format_count(shape.grid.count()), resident)};
  }
  return std::nullopt;
}

void pack_arguments(const ptx::Kernel& kernel, const void* const* arguments, format::Launch& step) {
  if (arguments == nullptr && !kernel.parameters.empty())
    throw CallError(cudaErrorInvalidValue,
                    "The arguments are null. Pass an array with the address of each.");
  step.arguments.resize(kernel.parameter_bytes);
  for (const ptx::Parameter& parameter : kernel.parameters) {
    std::memcpy(step.arguments.data() + parameter.offset, *arguments++, parameter.size);
    step.argument_offsets.push_back(parameter.offset);
  }
}

Allocation* allocate_zeros(DeviceMemory& memory, MemoryKind kind, const char* name,
                           std::uint64_t size) {
  Allocation wanted;
  wanted.kind = kind;
  wanted.name = name;
  wanted.size = size;
  wanted.is_written = true;
  return &memory.allocate(std::move(wanted));
}

void prepare_memory(Runtime& runtime, const ptx::Kernel& kernel, bool is_cooperative,
                    format::Launch& step) {
  Context& context = runtime.context;
  DeviceMemory& memory = runtime.memory;
  if (kernel.uses_heap) {
    if (context.heap == nullptr) {
      const std::size_t size =
          std::max<std::size_t>(context.limits[cudaLimitMallocHeapSize], 1 << 20);
      context.heap = allocate_zeros(memory, MemoryKind::heap, "heap", size);
    }
    step.heap = context.heap->address;
  }
  if (is_cooperative) {
    Allocation*& workspace = context.grid_workspace;
    if (workspace == nullptr)
      workspace =
          allocate_zeros(memory, MemoryKind::internal, "grid_barrier", grid_workspace_bytes);
    std::memset(workspace->bytes, 0, workspace->size);
    memory.mark_initialized(*workspace);
    step.grid_workspace = workspace->address;
  }
  memory.record_host_changes();
  memory.expose_pointed_to(step.arguments);
  step.before = memory.save_initialized();
}

void record_result(Runtime& runtime, ptx::LaunchResult& result, format::Launch& step) {
  if (!runtime.recording.keeps_steps()) return;
  for (const ptx::AllocationUse& use : result.uses) {
    Allocation& allocation = runtime.memory.with_id(use.id);
    if (allocation.number < 0 && !allocation.is_freed()) {
      runtime.memory.expose(allocation);
      if (use.read && use.written()) {
        runtime.recording.add(format::Note{fmt::format(
            "{} reached {} through a pointer that it computed, so what that held before "
            "the launch is not known.",
            source_name(step.kernel), allocation.title())});
      }
    }
    if (allocation.number < 0) continue;
    step.reach.push_back({allocation.number, use.written()});
    if (use.written())
      runtime.memory.save(allocation, use.written_begin, use.written_end, step.after);
  }
  step.barriers = std::move(result.barriers);
  step.warp_instructions = result.warp_instructions;
  step.accesses = result.accesses;
  step.was_stopped = result.fault && result.fault->kind == ptx::Fault::Kind::stopped;
  runtime.recording.add(step);
}

void report_fault(Runtime& runtime, const ptx::Fault& fault, const format::Launch& step) {
  using Kind = ptx::Fault::Kind;
  format::Failure failure{.kind = BugKind::cuda_error,
                          .message = fault.message,
                          .place = fault.place.line > 0 ? fault.place : step.place,
                          .barriers = fault.barriers,
                          .thread = fault.block * step.shape.block.count() + fault.thread};
  cudaError_t& code = runtime.context.fault;
  switch (fault.kind) {
    case Kind::illegal_address:
    case Kind::freed_memory:
    case Kind::unavailable_memory: {
      const bool is_wild_index = fault.kind == Kind::illegal_address &&
                                 (runtime.memory.is_device_address(fault.address) ||
                                  ptx::space_of(fault.address) != ptx::Space::global);
      failure.kind = is_wild_index ? BugKind::out_of_bounds : BugKind::bad_pointer;
      code = cudaErrorIllegalAddress;
      break;
    }
    case Kind::misaligned:
      failure.kind = BugKind::misaligned;
      code = cudaErrorMisalignedAddress;
      break;
    case Kind::stack_overflow:
      code = cudaErrorIllegalAddress;
      break;
    case Kind::assertion:
      print_as_program(STDERR_FILENO, fault.message + "\n");
      code = cudaErrorAssert;
      break;
    case Kind::trap:
      code = cudaErrorLaunchFailure;
      break;
    case Kind::unsupported:
      runtime.stop(failure, 1);
    case Kind::stopped:
      failure.message = fmt::format(
          "{} was still running here when the program reached its limit of {:g} s. Check what ends "
          "this loop; if it only needs longer, raise --time-limit or use a smaller input.",
          source_name(step.kernel), runtime.time_limit);
      [[fallthrough]];
    case Kind::hang:
      failure.kind = BugKind::hang;
      runtime.stop(failure, time_limit_status);
  }
  runtime.recording.fail(failure);
}

Extent extent_of(dim3 size) { return {size.x, size.y, size.z}; }

}

int resident_blocks(const ProgramKernel& kernel, std::int64_t threads, std::size_t dynamic_shared) {
  if (threads > kernel.thread_limit() ||
      dynamic_shared > static_cast<std::size_t>(kernel.dynamic_shared_limit()))
    return 0;
  const int shared =
      round_up(kernel.decoded->static_shared_bytes + dynamic_shared + reserved_shared_bytes,
               shared_memory_unit);
  const int padded_threads = round_up(threads, warp_size);
  return std::min({multiprocessor_blocks, multiprocessor_threads / padded_threads,
                   multiprocessor_shared_bytes / shared});
}

void launch_kernel(Runtime& runtime, const void* stub, const LaunchRequest& request,
                   const void* const* arguments, Place place) {
  if (Clock::now() > runtime.deadline) runtime.stop_at_time_limit(place);
  runtime.stream(request.stream);
  ProgramKernel& kernel = runtime.modules.kernel(stub);
  format::Launch step{.kernel = kernel.name,
                      .module = kernel.module->number,
                      .shape = {extent_of(request.grid), extent_of(request.block),
                                static_cast<int>(std::min<std::size_t>(request.shared, INT_MAX))},
                      .place = place};
  pack_arguments(*kernel.decoded, arguments, step);
  if (const auto refusal = find_refusal(kernel, step.shape, request.is_cooperative)) {
    step.refusal = refusal->cause;
    runtime.recording.add(step);
    runtime.recording.fail(
        {BugKind::bad_launch,
         fmt::format("{} did not run. {}", source_name(kernel.name), refusal->cause), place});
    throw ReportedError{refusal->code};
  }
  if (runtime.context.fault != cudaSuccess) return;

  prepare_memory(runtime, *kernel.decoded, request.is_cooperative, step);
  const ptx::KernelLaunch launch{.kernel = &*kernel.decoded,
                                 .shape = step.shape,
                                 .arguments = step.arguments,
                                 .memory = &runtime.memory.space(),
                                 .heap = step.heap,
                                 .grid_workspace = step.grid_workspace};
  const auto is_in_time = [&](double) { return Clock::now() < runtime.deadline; };
  TimedResult result = runtime.run_launch
                           ? runtime.run_launch(*kernel.decoded, launch, step)
                           : runtime.launches.run(launch, {.keep_going = is_in_time});
  step.nanoseconds = result.nanoseconds;
  record_result(runtime, result, step);
  runtime.printed += result.printed;
  if (runtime.printed.size() > runtime.context.limits[cudaLimitPrintfFifoSize])
    runtime.flush_printed();
  if (result.fault) report_fault(runtime, *result.fault, step);
}

}
