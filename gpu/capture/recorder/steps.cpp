// What the recorder does before and after a launch, a copy or a graph that it keeps.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/capture/recorder/errors.hpp"
#include "gpu/capture/recorder/recorder.hpp"

namespace warpwalk::recorder {
namespace {

using format::LiveAllocation;
using AllocationKind = format::Allocate::Kind;

/// For the interpreter's grid barrier. It lies above all addresses that a process can have.
constexpr std::uint64_t grid_workspace_address = std::uint64_t{1} << 48;

std::uint64_t end_of_rows(const format::Range& first, std::uint64_t rows, std::uint64_t pitch) {
  return first.offset + (rows - 1) * pitch + first.size;
}

/// From the first to the last changed byte of the first allocation that has changed.
format::Range first_changed_range(const std::vector<format::Piece>& pieces) {
  if (pieces.empty()) return {};
  format::Range range{pieces[0].allocation, pieces[0].offset, 0};
  for (const format::Piece& piece : pieces) {
    if (piece.allocation == range.allocation) range.size = piece.offset + piece.size - range.offset;
  }
  return range;
}

CUcontext context_of(CUstream stream) {
  CUcontext context = nullptr;
  driver().stream_context(stream, &context);
  return context;
}

}  // namespace

/// The stream's context must be current. Other streams go on: a correct program's work there
/// cannot depend on this step's memory.
std::optional<Recorder::Step> Recorder::wait_for_earlier_work(CUstream stream) {
  CUcontext context = context_of(stream);
  if (context == nullptr || has_faulted_) return std::nullopt;
  GpuContext& gpu = contexts_[context];
  const CUresult result = gpu.error() != CUDA_SUCCESS ? gpu.error() : gpu.wait_for(stream);
  if (!check(result, "Work that is not in the recording", {})) return std::nullopt;
  return Step{context, &gpu, stream};
}

void Recorder::add_unrecorded_changes(std::vector<format::Piece> pieces, bool by_host) {
  using Kind = format::Transfer::Kind;
  if (pieces.empty()) return;
  const format::Range range = first_changed_range(pieces);
  writer_.add(format::Transfer{
      .kind = by_host ? Kind::host : Kind::other, .to = range, .pieces = std::move(pieces)});
}

void Recorder::begin_launch(const ApiCall& call, const LaunchCall& launch) {
  if (launch.function == nullptr) return;
  const KernelName& name = kernels_.name_of(launch.function);
  if (!name.is_selected || is_captured(call.stream) || !selection_.keep_next()) return;
  const RelaxedCapture relaxed;
  const CurrentContext current(context_of(call.stream));
  std::optional<Step> step = wait_for_earlier_work(call.stream);
  if (!step) return;

  const KernelFacts& facts =
      kernels_.facts_of(launch.function, step->context, step->gpu->architecture());
  format::Launch kept{.kernel = name.mangled,
                      .module = facts.ptx_number,
                      .process = process_,
                      .shape = launch.shape,
                      .arguments = facts.pack_arguments(launch.arguments, launch.extra),
                      .has_result = false,
                      .place = caller(),
                      .gpu = step->gpu->name(),
                      .registers = facts.registers,
                      .static_shared_bytes = facts.static_shared_bytes,
                      .capability = step->gpu->architecture()};
  for (const KernelFacts::Parameter& parameter : facts.parameters)
    kept.argument_offsets.push_back(static_cast<int>(parameter.offset));
  std::vector<CUdeviceptr> variables;
  variables.reserve(facts.variables.size());
  for (const format::Allocate& variable : facts.variables)
    variables.push_back(add_variable(variable, facts.module).call.address);
  add_targets(kept.arguments, *step);
  add_targets(std::as_bytes(std::span(variables)), *step);
  save_reach(*step, kept.before);
  for (const LiveAllocation* allocation : step->reach)
    kept.reach.push_back({allocation->number, false});
  if (launch.is_cooperative) {
    if (grid_workspace_ < 0)
      grid_workspace_ = writer_.allocate({.kind = AllocationKind::internal,
                                          .process = process_,
                                          .address = grid_workspace_address,
                                          .size = 256,
                                          .is_written = true});
    kept.grid_workspace = grid_workspace_address;
    kept.reach.push_back({grid_workspace_, false});
  }
  writer_.announce(kept);
  step->call = std::move(kept);
  step_ = std::move(step);
  step_->gpu->start_timer(call.stream);
}

void Recorder::begin_transfer(const ApiCall& call, const TransferCall& transfer) {
  if (!selection_.keeps_copies() || transfer.row_bytes == 0 || transfer.rows == 0) return;
  const auto side_at = [&](CUdeviceptr address) -> LiveAllocation* {
    LiveAllocation* const allocation = allocation_at(address);
    // Pinned memory is the host's own, until a kernel can reach it.
    const bool is_hosts =
        allocation == nullptr ||
        (allocation->number < 0 && allocation->call.kind == AllocationKind::pinned);
    return is_hosts ? nullptr : allocation;
  };
  const auto is_wanted = [&](const LiveAllocation* side) {
    return side != nullptr && (side->number >= 0 || !selection_.has_pattern());
  };
  LiveAllocation* const to = side_at(transfer.to);
  LiveAllocation* const from = side_at(transfer.from);
  if ((!is_wanted(to) && !is_wanted(from)) || is_captured(call.stream)) return;
  const RelaxedCapture relaxed;
  const CurrentContext current(context_of(call.stream));
  std::optional<Step> step = wait_for_earlier_work(call.stream);
  if (!step) return;

  bool fits = true;
  const auto range_of = [&](LiveAllocation* side, CUdeviceptr address, std::uint64_t pitch) {
    if (side == nullptr) return format::Range{.size = transfer.row_bytes};
    const format::Range range{number_of(*side, *step->gpu), address - side->call.address,
                              transfer.row_bytes};
    fits = fits && std::max({range.size, transfer.rows - 1}) <= side->call.size &&
           end_of_rows(range, transfer.rows, pitch) <= side->call.size;
    return range;
  };
  format::Transfer kept{.kind = transfer.kind,
                        .name = std::string(call.name),
                        .to = range_of(to, transfer.to, transfer.to_pitch),
                        .from = range_of(from, transfer.from, transfer.from_pitch),
                        .rows = transfer.rows,
                        .to_pitch = transfer.to_pitch,
                        .from_pitch = transfer.from_pitch,
                        .place = caller()};
  if (!fits) return;
  if (from != nullptr) {
    std::vector<format::Piece> changes;
    save(*step->gpu, *from, kept.from.offset, end_of_rows(kept.from, kept.rows, kept.from_pitch),
         changes);
    add_unrecorded_changes(std::move(changes), from->call.kind == AllocationKind::pinned);
  }
  if (to != nullptr) step->reach = {to};
  step->call = std::move(kept);
  step_ = std::move(step);
  step_->gpu->start_timer(call.stream);
}

void Recorder::begin_graph(const ApiCall& call, CUgraphExec graph) {
  const auto found = graphs_.find(graph);
  if (found == graphs_.end() || is_captured(call.stream)) return;
  const GraphContents& contents = found->second;
  const auto is_selected = [&](CUfunction kernel) { return kernels_.name_of(kernel).is_selected; };
  if (selection_.has_pattern() && std::ranges::none_of(contents.kernels, is_selected)) return;
  if (!selection_.keep_next()) return;
  const RelaxedCapture relaxed;
  const CurrentContext current(context_of(call.stream));
  std::optional<Step> step = wait_for_earlier_work(call.stream);
  if (!step) return;

  for (LiveAllocation* allocation : allocations_.all()) {
    const AllocationKind kind = allocation->call.kind;
    if (contents.may_reach_all || (allocation->number >= 0 && kind == AllocationKind::variable))
      step->reach.push_back(allocation);
  }
  add_targets(contents.words, *step);
  std::vector<format::Piece> changes;
  save_reach(*step, changes);
  add_unrecorded_changes(std::move(changes), false);
  step->call = format::Transfer{
      .kind = format::Transfer::Kind::other, .name = std::string(call.name), .place = caller()};
  step->is_graph = true;
  step_ = std::move(step);
  step_->gpu->start_timer(call.stream);
}

void Recorder::end_launch(Step& step, format::Launch& launch, CUresult result) {
  if (result != CUDA_SUCCESS) {
    launch.refusal = fmt::format("The driver rejected the launch: {}.", error_text(result));
    launch.has_result = true;
    writer_.add(launch);
    writer_.add(format::Failure{BugKind::bad_launch, launch.refusal, launch.place});
    return;
  }
  result = step.gpu->wait_for(step.stream);
  launch.has_result = result == CUDA_SUCCESS;
  if (launch.has_result) {
    launch.nanoseconds = step.gpu->nanoseconds();
    for (std::size_t at = 0; at < step.reach.size(); ++at) {
      const std::size_t known = launch.after.size();
      if (!save(*step.gpu, *step.reach[at], 0, step.reach[at]->call.size, launch.after))
        launch.has_result = false;
      launch.reach[at].written = launch.after.size() > known;
    }
  }
  writer_.add(launch);
  check(result, "The kernel", launch.place);
}

void Recorder::end_transfer(Step& step, format::Transfer& transfer) {
  const CUresult result = step.gpu->wait_for(step.stream);
  if (result == CUDA_SUCCESS) {
    transfer.nanoseconds = step.gpu->nanoseconds();
    for (LiveAllocation* allocation : step.reach) {
      save(*step.gpu, *allocation, transfer.to.offset,
           step.is_graph ? allocation->call.size
                         : end_of_rows(transfer.to, transfer.rows, transfer.to_pitch),
           transfer.pieces);
    }
  }
  if (step.is_graph) transfer.to = first_changed_range(transfer.pieces);
  if (result == CUDA_SUCCESS || step.is_graph) writer_.add(transfer);
  check(result, step.is_graph ? "The graph" : "The copy", transfer.place);
}

bool Recorder::end_step(CUresult result) {
  if (!step_) return false;
  Step step = std::move(*step_);
  step_.reset();
  const RelaxedCapture relaxed;
  const CurrentContext current(step.context);
  if (auto* launch = std::get_if<format::Launch>(&step.call)) {
    end_launch(step, *launch, result);
    return result != CUDA_SUCCESS;
  }
  if (result == CUDA_SUCCESS) end_transfer(step, std::get<format::Transfer>(step.call));
  return false;
}

}  // namespace warpwalk::recorder
