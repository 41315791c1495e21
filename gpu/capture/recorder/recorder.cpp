// The recorder's account of allocations, their bytes, and errors. steps.cpp has the steps.
#include "gpu/capture/recorder/recorder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "gpu/capture/recorder/errors.hpp"
#include "gpu/capture/recorder/python_line.hpp"
#include "gpu/device/watch.hpp"

namespace warpwalk::recorder {

Recorder::Recorder(format::Writer& writer, format::Selection& selection)
    : writer_(writer),
      selection_(selection),
      process_(getpid()),
      sites_(writer),
      allocations_(writer, process_),
      kernels_(writer, sites_, selection) {}

void Recorder::allocate(const ApiCall& call, format::Allocate allocation, CUcontext owner) {
  if (allocation.size == 0) return;
  const host::Stack stack = host::Stack::capture();
  allocation.place = sites_.place_of(stack);
  if (allocation.place.line > 0) {
    host::PointerVariable variable = sites_.variable_at(stack, call.variable);
    allocation.name = std::move(variable.name);
    allocation.dtype = std::move(variable.dtype);
  }
  allocations_.add(allocation, owner);
}

void Recorder::free(CUdeviceptr address) {
  const format::LiveAllocation* allocation = allocations_.find(address);
  if (allocation == nullptr) return;
  allocations_.free(address,
                    allocation->number >= 0 ? sites_.place_of(host::Stack::capture()) : Place());
}

format::LiveAllocation& Recorder::add_variable(const format::Allocate& variable,
                                               const void* owner) {
  format::LiveAllocation* const known = allocations_.find(variable.address);
  const bool is_same = known != nullptr && known->call.address == variable.address &&
                       known->call.name == variable.name &&
                       (variable.module < 0 || known->call.module == variable.module);
  return is_same ? *known : allocations_.add(variable, owner);
}

void Recorder::forget(const void* owner) {
  allocations_.free_all_of(owner);
  kernels_.unload(owner);
  if (contexts_.erase(static_cast<CUcontext>(const_cast<void*>(owner))) > 0) has_faulted_ = false;
}

void Recorder::note(const std::string& text) {
  if (notes_.insert(text).second) writer_.add(format::Note{text});
}

/// The user's line of C++ that has made the current call, or else that of Python.
Place Recorder::caller() {
  if (const Place place = sites_.place_of_launch(host::Stack::capture()); place.line > 0)
    return place;
  const std::optional<PythonLine> python = users_python_line();
  if (!python) return {};
  sites_.add_file(python->path);
  return place_at(python->line, python->path.c_str());
}

void Recorder::add_failure(std::string_view name, CUresult error) {
  constexpr int most_failures = 100;
  if (has_faulted_) return;
  const Place place = caller();
  if (is_kernel_fault(error)) {
    check(error, "Work that is not in the recording", place);
  } else if (++failures_ > most_failures) {
    note(fmt::format("Only the first {} calls that failed are recorded.", most_failures));
  } else {
    writer_.add(format::Failure{
        name.find("Launch") != name.npos ? BugKind::bad_launch : BugKind::cuda_error,
        fmt::format("{} failed: {}.", name, error_text(error)), place});
  }
}

/// Records what a wait for `work` has returned, and returns whether that is a success.
bool Recorder::check(CUresult result, std::string_view work, Place place) {
  if (result == CUDA_ERROR_NOT_READY) {
    note(fmt::format(
        "The GPU was busy for more than {} s, and may have been waiting for the program. The "
        "recording lacks the result of that work, and the steps until it ended.",
        GpuContext::longest_wait.count()));
  } else if (is_kernel_fault(result)) {
    has_faulted_ = true;
    writer_.add(format::Failure{
        BugKind::cuda_error,
        fmt::format("{} failed on the GPU: {}. Its memory cannot be read after that.", work,
                    error_text(result)),
        place});
  } else if (result != CUDA_SUCCESS) {
    note(fmt::format("The recording lacks steps that the recorder could not wait for: {}.",
                     error_text(result)));
  }
  return result == CUDA_SUCCESS;
}

format::LiveAllocation* Recorder::allocation_at(CUdeviceptr address) {
  if (format::LiveAllocation* known = allocations_.find(address)) return known;
  // Memory from another process, from a graphics API, or from a graph's node.
  CUdeviceptr begin = 0;
  std::size_t size = 0;
  if (address == 0 || !driver().range_at.succeeds(&begin, &size, address)) return nullptr;
  // It must not replace an allocation that the current step refers to.
  if (allocations_.overlaps(begin, size) || address - begin >= size) return nullptr;
  return &allocations_.add({.address = begin, .size = size}, nullptr);
}

int Recorder::number_of(format::LiveAllocation& allocation, const GpuContext& gpu) {
  if (allocation.number < 0 && allocation.call.kind == format::Allocate::Kind::variable &&
      allocation.call.module < 0)
    kernels_.describe(allocation.call, allocation.owner, gpu.architecture());
  return allocations_.number_of(allocation);
}

void Recorder::add_targets(std::span<const std::byte> arguments, Step& step) {
  for (std::size_t at = 0; at + sizeof(CUdeviceptr) <= arguments.size();
       at += sizeof(CUdeviceptr)) {
    CUdeviceptr word = 0;
    std::memcpy(&word, &arguments[at], sizeof word);
    allocation_at(word);
  }
  allocations_.find_targets(arguments, step.reach);
}

/// Saves the pages that hold these bytes of it, and appends to `targets` what they point to.
bool Recorder::save(GpuContext& gpu, format::LiveAllocation& allocation, std::uint64_t begin,
                    std::uint64_t end, std::vector<format::Piece>& pieces,
                    std::vector<format::LiveAllocation*>* targets) {
  constexpr std::uint64_t page = format::Writer::page_bytes;
  begin = begin / page * page;
  end = std::min((end + page - 1) / page * page, allocation.call.size);
  return gpu.read(allocation.call.address + begin, end - begin, [&](auto offset, auto bytes) {
    writer_.save(number_of(allocation, gpu), begin + offset, bytes, pieces);
    if (targets != nullptr) allocations_.find_targets(bytes, *targets);
    return !writer_.is_full();
  });
}

/// Follows pointers from the step's allocations, and drops those that cannot be read.
void Recorder::save_reach(Step& step, std::vector<format::Piece>& pieces) {
  std::vector<format::LiveAllocation*> saved;
  for (std::size_t at = 0; at < step.reach.size() && !writer_.is_full(); ++at) {
    format::LiveAllocation& allocation = *step.reach[at];
    if (save(*step.gpu, allocation, 0, allocation.call.size, pieces, &step.reach))
      saved.push_back(&allocation);
  }
  step.reach = std::move(saved);
}

}  // namespace warpwalk::recorder
