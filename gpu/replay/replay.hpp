// A source that reaches any step by running its kernels again from a checkpoint, and explains a
// launch by interpreting some of its blocks.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/model/run_source.hpp"
#include "gpu/replay/call.hpp"

namespace warpwalk {

struct InputBuffer {
  BufferInfo info;
  Memory memory;

  int length() const { return static_cast<int>(memory.bytes() / info.type.size); }
};

/// An input that several runs can start from. None of them changes its memory.
struct SharedInput {
  BufferInfo info;
  std::shared_ptr<Memory> memory;
};

std::vector<SharedInput> share(std::vector<InputBuffer> inputs);

class Executor;
class InterpretedLaunch;
class ReplayCheck;
class Seeker;
class Store;

class Replay : public RunSource {
 public:
  /// Does the first run. Checkpoints other than the input's stay within `budget` bytes.
  Replay(Device& device, Progress& progress, const std::vector<SharedInput>& inputs,
         const Code& code, const Settings& settings, std::size_t budget,
         const ExecutionPolicy& policy);
  Replay(Device& device, Progress& progress, std::vector<InputBuffer> inputs, const Code& code,
         const Settings& settings, std::size_t budget, const ExecutionPolicy& policy = {})
      : Replay(device, progress, share(std::move(inputs)), code, settings, budget, policy) {}
  ~Replay() override;

  const Store& store() const { return store_; }

  Memory allocate(std::size_t bytes) override;
  void seek(const Position& at) override;
  bool work_ahead(int step) override;
  BufferView view(const Position& at, int buffer) override;
  std::optional<Observation> observe(int stage, const Probe& probe) override;
  Observation rerun(int stage, const Probe& probe) override;
  double time(int stage) override;
  LaunchResources resources(int stage) override;
  LaunchWork count_work(int stage) override;
  std::optional<Findings> check() override;

  /// A traceable launch, on the buffers as they are before it. It is valid until the next seek.
  InterpretedLaunch load(int stage);

  /// Reruns everything from the input. Returns the seconds of all launches, or of those named
  /// `only`, without the host's allocations between them. The buffers keep the new result.
  double time_run(std::string_view only = {});
  /// Goes to just before `stage`, so that the next step runs that launch and no other.
  void stop_before(int stage);

 protected:
  /// Whether the result of any launch is the interpreter's, and not the device's.
  bool shows_interpreted_launch() const;
  /// False while some stages that the first run put off have not run.
  bool has_run_all() const;

 private:
  std::shared_ptr<const WarpLines> walk_warp(int stage, const WarpRequest& request) override;

  void go_to(int stages_done);
  /// Goes to just before `stage`, keeps a checkpoint there, and prepares it.
  const NativeCall& enter(int stage);
  void leave(int stage);
  /// The blocks that must be interpreted to answer the probe.
  RangeSet blocks_for(int stage, const Probe& probe);
  bool is_checkable(int stage);

  std::shared_ptr<Timeline> timeline_;
  std::vector<NativeCall> calls_;  ///< By stage.
  std::unique_ptr<Seeker> seeker_;
  Store& store_;
  Executor& executor_;
  std::shared_ptr<ReplayCheck> check_;
  std::optional<int> prepared_;  ///< The stage that is prepared, and has not run.
  std::optional<int> barrier_step_;
  std::map<int, Memory> shared_;
  /// By buffer: the memory of the views of `viewed_step_` that needed no seek. It outlasts one.
  std::map<int, std::shared_ptr<const Memory>> viewed_;
  int viewed_step_ = 0;
};

}  // namespace warpwalk
