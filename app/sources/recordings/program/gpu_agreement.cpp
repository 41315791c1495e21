// Floats are compared within a tolerance: a GPU fuses operations, and its functions are
// approximate.
#include "app/sources/recordings/program/gpu_agreement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

bool agree(const Value& interpreted, const Value& recorded, const CellType& type) {
  return std::ranges::all_of(type.fields, [&](const Field& field) {
    if (!is_float(field.scalar)) {
      return std::memcmp(interpreted.bytes() + field.offset, recorded.bytes() + field.offset,
                         scalar_size(field.scalar)) == 0;
    }
    const double ours = interpreted.number(field);
    const double theirs = recorded.number(field);
    const double tolerance = scalar_size(field.scalar) == 2 ? 2e-2 : 1e-3;
    if (!std::isfinite(ours) || !std::isfinite(theirs))
      return ours == theirs || (std::isnan(ours) && std::isnan(theirs));
    return std::abs(ours - theirs) <= tolerance * std::max(1.0, std::abs(theirs));
  });
}

class CellComparison {
 public:
  CellComparison(const ProgramRecording& recording, int call, bool is_whole, Progress& progress)
      : recording_(recording), call_(call), is_whole_(is_whole), progress_(progress) {}

  /// Compares the cells of a buffer that have any byte of [begin, end).
  void add(int allocation, const ScratchCopy& memory, const BufferRange& range,
           const BufferInfo& info, std::uint64_t begin, std::uint64_t end) {
    const std::uint64_t size = info.type.size;
    const std::uint64_t batch = std::max<std::uint64_t>((1 << 20) / size, 1) * size;
    begin = range.begin + (std::max(begin, range.begin) - range.begin) / size * size;
    for (std::uint64_t at = begin; at < std::min(end, range.end); at += batch) {
      recorded_.resize(std::min(batch, range.end - at));
      recording_.bytes.read(allocation, moment_after(call_), at, recorded_, progress_);
      const std::byte* ours = &memory.scratch()[at];
      if (std::memcmp(ours, recorded_.data(), recorded_.size()) == 0) continue;
      for (std::uint64_t cell = 0; cell < recorded_.size(); cell += size) {
        if (std::memcmp(ours + cell, &recorded_[cell], size) == 0 ||
            (!is_whole_ && std::memcmp(ours + cell, &memory.original()[at + cell], size) == 0))
          continue;
        const Value interpreted(ours + cell, info.type.size);
        const Value recorded(&recorded_[cell], info.type.size);
        if (agree(interpreted, recorded, info.type) || count_++ > 0) continue;
        first_ = fmt::format("The interpreter gives {}[{}] = {}, and the GPU gave {}", info.name,
                             (at + cell - range.begin) / size, interpreted.text(info.type),
                             recorded.text(info.type));
      }
    }
  }

  std::string sentence() const {
    if (count_ == 0) return "";
    return count_ == 1 ? first_ + "."
                       : fmt::format("{}; {} cells differ.", first_, format_count(count_));
  }

 private:
  const ProgramRecording& recording_;
  int call_;
  bool is_whole_;
  Progress& progress_;
  std::vector<std::byte> recorded_;
  std::int64_t count_ = 0;
  std::string first_;
};

}  // namespace

std::string fault_that_gpu_lacks(const ptx::Fault& fault) {
  // What follows the first sentence is advice for a program that is at fault.
  const std::size_t end = fault.message.find(". ");
  return "The GPU finished it, but the interpreter cannot: " +
         fault.message.substr(0, end != std::string::npos ? end + 1 : end);
}

std::string difference_from_gpu(const ProgramRecording& recording, const ProgramBuffers& buffers,
                                const LaunchLoader& loader, int call,
                                const ptx::LaunchResult& result, bool is_whole,
                                Progress& progress) {
  const format::Launch& launch = recording.launch(call);
  if (!launch.has_result || (result.fault && result.fault->kind == ptx::Fault::Kind::stopped))
    return "";
  if (result.fault) return fault_that_gpu_lacks(*result.fault);
  std::map<int, std::pair<std::uint64_t, std::uint64_t>> written;
  for (const ptx::AllocationUse& use : result.uses) {
    if (use.written()) written[use.id] = {use.written_begin, use.written_end};
  }
  for (const format::Piece& piece :
       is_whole ? std::span(launch.after) : std::span<format::Piece>()) {
    auto& [begin, end] = written.try_emplace(piece.allocation, piece.offset, 0).first->second;
    begin = std::min(begin, piece.offset);
    end = std::max(end, piece.offset + piece.size);
  }
  CellComparison comparison(recording, call, is_whole, progress);
  for (const auto& [allocation, span] : written) {
    const ScratchCopy* memory = loader.memory_of(allocation);
    if (memory == nullptr) continue;
    for (const BufferRange& range : buffers.overlapping(call, allocation, span.first, span.second))
      comparison.add(allocation, *memory, range, buffers.infos[range.buffer], span.first,
                     span.second);
  }
  return comparison.sentence();
}

GpuSurvey survey_gpu_launches(const ProgramRecording& recording, const ProgramBuffers& buffers,
                              LaunchLoader& loader, Progress& progress) {
  constexpr std::int64_t most_whole_threads = 1 << 14;
  constexpr std::uint64_t most_launch_instructions = 1 << 22;
  constexpr std::uint64_t most_compared_bytes = 32 << 20;
  // Comparing is given up when half of this is spent, so that barriers can have the rest.
  constexpr std::uint64_t budget = 1 << 26;
  GpuSurvey survey;
  std::uint64_t spent = 0;
  for (const auto& [call, facts] : recording.launches) {
    const format::Launch& launch = recording.launch(call);
    if (launch.barriers || !launch.refusal.empty() ||
        !obstacle_to_interpreting(recording, call).empty())
      continue;
    const bool may_compare = spent < budget / 2;
    if (!facts.code->has_barriers && (!may_compare || facts.needed_bytes > most_compared_bytes))
      continue;
    if (spent >= budget) {
      ++survey.unknown_barriers;
      continue;
    }
    const std::int64_t blocks = launch.shape.grid.count();
    const bool is_whole =
        blocks == 1 || (may_compare && blocks <= most_whole_threads / launch.shape.block.count());
    const ptx::KernelLaunch loaded = loader.load(call);
    ptx::RunOptions options = loader.options(call, "Finding the barriers");
    options.cores = 1;
    options.most_warp_instructions = most_launch_instructions;
    if (!is_whole) options.blocks = {{0, 1}};
    ptx::LaunchResult result = ptx::run(loaded, options);
    spent += result.warp_instructions + 1024 + facts.needed_bytes / 1024;
    const bool was_stopped = result.fault && result.fault->kind == ptx::Fault::Kind::stopped;
    if (was_stopped && facts.code->has_barriers) ++survey.unknown_barriers;
    // One block alone says nothing of a result that blocks make together.
    if (is_whole || !facts.code->kernel->may_communicate) {
      std::string difference =
          difference_from_gpu(recording, buffers, loader, call, result, is_whole, progress);
      if (!difference.empty()) survey.differences[call] = std::move(difference);
    }
    survey.barriers[call] = std::move(result.barriers);
  }
  return survey;
}

}  // namespace warpwalk
