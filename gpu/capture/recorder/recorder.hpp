// Records one process: saves the memory that a step can reach, before it and after it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "gpu/capture/format/live_allocations.hpp"
#include "gpu/capture/recorder/gpu_context.hpp"
#include "gpu/capture/recorder/graphs.hpp"
#include "gpu/capture/recorder/kernels.hpp"

namespace warpwalk::recorder {

/// A call of the program's, to the driver.
struct ApiCall {
  std::string_view name;  ///< Of the runtime's function, if that has made the call.
  CUstream stream = nullptr;
  const void* variable = nullptr;  ///< Where an allocation's address is returned.
};

struct LaunchCall {
  CUfunction function;
  ptx::LaunchShape shape;
  void** arguments;
  void** extra;
  bool is_cooperative;
};

/// A copy, or a fill. An address of 0 is in no allocation.
struct TransferCall {
  CUdeviceptr to = 0;
  CUdeviceptr from = 0;
  std::uint64_t row_bytes = 0;
  format::Transfer::Kind kind = format::Transfer::Kind::copy;
  std::uint64_t rows = 1;
  std::uint64_t to_pitch = 0;
  std::uint64_t from_pitch = 0;
};

/// One thread at a time may use it, and no other between a `begin_` that keeps a step and its end.
class Recorder {
 public:
  Recorder(format::Writer& writer, format::Selection& selection);

  format::LiveAllocations& allocations() { return allocations_; }
  Kernels& kernels() { return kernels_; }
  std::unordered_map<CUgraphExec, GraphContents>& graphs() { return graphs_; }
  /// No later step can be kept.
  bool is_done() const { return selection_.is_over() || writer_.is_full(); }

  void allocate(const ApiCall& call, format::Allocate allocation, CUcontext owner);
  void free(CUdeviceptr address);
  /// Keeps the allocation that is there already, if it is the same variable.
  format::LiveAllocation& add_variable(const format::Allocate& variable, const void* owner);
  /// For a context, a module or a library that is about to be destroyed.
  void forget(const void* owner);

  void begin_launch(const ApiCall& call, const LaunchCall& launch);
  void begin_transfer(const ApiCall& call, const TransferCall& transfer);
  void begin_graph(const ApiCall& call, CUgraphExec graph);
  bool has_step() const { return step_.has_value(); }
  /// `result` is what the driver has returned. Returns whether a failure has been recorded.
  bool end_step(CUresult result);

  /// For a call that has failed, and was no step.
  void add_failure(std::string_view name, CUresult error);
  /// Says each sentence once.
  void note(const std::string& text);

 private:
  struct Step {
    CUcontext context;
    GpuContext* gpu;
    CUstream stream;
    std::variant<format::Launch, format::Transfer> call;
    std::vector<format::LiveAllocation*> reach;
    bool is_graph = false;
  };

  std::optional<Step> wait_for_earlier_work(CUstream stream);
  Place caller();
  bool check(CUresult result, std::string_view work, Place place);
  format::LiveAllocation* allocation_at(CUdeviceptr address);
  int number_of(format::LiveAllocation& allocation, const GpuContext& gpu);
  void add_targets(std::span<const std::byte> arguments, Step& step);
  void save_reach(Step& step, std::vector<format::Piece>& pieces);
  bool save(GpuContext& gpu, format::LiveAllocation& allocation, std::uint64_t begin,
            std::uint64_t end, std::vector<format::Piece>& pieces,
            std::vector<format::LiveAllocation*>* targets = nullptr);
  void add_unrecorded_changes(std::vector<format::Piece> pieces, bool by_host);
  void end_launch(Step& step, format::Launch& launch, CUresult result);
  void end_transfer(Step& step, format::Transfer& transfer);

  format::Writer& writer_;
  format::Selection& selection_;
  int process_;
  host::CallSites sites_;
  format::LiveAllocations allocations_;
  Kernels kernels_;
  std::map<CUcontext, GpuContext> contexts_;
  std::unordered_map<CUgraphExec, GraphContents> graphs_;
  std::optional<Step> step_;
  std::set<std::string> notes_;
  /// After a kernel's fault, every call fails until the context is destroyed.
  bool has_faulted_ = false;
  int failures_ = 0;
  int grid_workspace_ = -1;
};

}  // namespace warpwalk::recorder
