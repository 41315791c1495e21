// The recorder behind a variant's `Run`.
#include "gpu/replay/first_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/replay/interpreted_launch.hpp"
#include "gpu/replay/recorded_execution.hpp"

namespace warpwalk {
namespace {

/// Extracts the kernel's name from the compiler's signature of `Run::launch<kernel>`.
std::string kernel_name(std::string_view signature) {
  signature.remove_prefix(signature.find('=', signature.find("kernel")) + 1);
  signature = signature.substr(0, signature.find_first_of("<;,]"));
  return std::string(signature.substr(signature.find_last_of(": &") + 1));
}

class TimelineWriter final : public Recorder {
 public:
  TimelineWriter(std::string_view ptx, const Settings& settings, const FirstRunContext& context)
      : ptx_(ptx),
        settings_(settings),
        context_(context),
        timeline_(context.timeline),
        store_(context.seeker.store()),
        executor_(context.seeker.executor()),
        next_id_(std::ssize(timeline_.initial) + 1) {
    begin_stage();
  }

  void finish() {
    if (stage_.changes.empty()) return;
    stage_.name = "finish";
    const bool runs_now = !context_.policy.defers;
    if (runs_now) prepare_stage();
    close_stage(runs_now);
  }

  double number(const char* setting, int index) const override {
    const std::vector<std::string_view> parts = split(text(setting), ',');
    if (index < 0 || index >= std::ssize(parts) || parts[index].empty()) return 0;
    if (const std::optional<double> value = parse_number(parts[index])) return *value;
    throw BadInput(fmt::format("The setting {} is not a number. Read it with run.chose.", setting));
  }

  const char* text(const char* setting) const override {
    if (settings_.has(setting)) return settings_.text(setting).c_str();
    throw BadInput(fmt::format(
        "No setting is called '{0}'. Declare it: // warpwalk: setting {0} 4 1..32", setting));
  }

  int find(const char* name, const ElementType& type) const override {
    const int buffer = timeline_.find(name);
    return buffer >= 0 && same_layout(timeline_.buffers[buffer].type, type) ? buffer : -1;
  }

  int declare(const char* name, const ElementType& type, Role role, bool shared) override {
    // A released buffer's name is reused. A name that is still in use gets a number.
    for (int copy = 1;; ++copy) {
      const std::string numbered = copy == 1 ? name : fmt::format("{}{}", name, copy);
      const int known = timeline_.find(numbered);
      if (known < 0) {
        timeline_.buffers.push_back({numbered, type, role, shared});
        pending_.push_back({});
        return static_cast<int>(timeline_.buffers.size()) - 1;
      }
      const BufferInfo& info = timeline_.buffers[known];
      if (length(known) == Content::absent && info.shared == shared &&
          same_layout(info.type, type)) {
        return known;
      }
    }
  }

  int length(int buffer) const override { return pending_[buffer].length; }
  int width(int buffer) const override { return timeline_.buffers[buffer].width; }
  void set_width(int buffer, int cells) override { timeline_.buffers[buffer].width = cells; }

  void name_values(int buffer, const char* names) override {
    const std::vector<std::string_view> words = split(names, ',');
    timeline_.buffers[buffer].value_names.assign(words.begin(), words.end());
  }

  void resize(int buffer, int cells) override {
    constexpr int most_cells = 1 << 30;
    if (cells < 0 || cells > most_cells) {
      throw BadInput(
          fmt::format("{} would exceed the limit of {} cells in a buffer. Use a smaller size.",
                      timeline_.buffers[buffer].name, format_count(most_cells)));
    }
    if (cells != length(buffer)) change({Change::Kind::resize, buffer, cells});
  }

  void release(int buffer) override { change({Change::Kind::resize, buffer, Content::absent}); }
  void swap_buffers(int first, int second) override { change({Change::Kind::swap, first, second}); }

  void read(int buffer, int cell, void* value) override {
    const BufferInfo& info = timeline_.buffers[buffer];
    if (cell < 0 || cell >= length(buffer)) {
      throw BadInput(fmt::format("The host read {}[{}], which does not exist.", info.name, cell));
    }
    if (cell >= pending_[buffer].kept) {
      std::memset(value, store_.fill(), info.type.size);
      return;
    }
    context_.seeker.catch_up();
    const auto* bytes = static_cast<const char*>(store_.data(pending_[buffer].origin));
    context_.device.download(value, bytes + std::ptrdiff_t{cell} * info.type.size, info.type.size);
  }

  void phase(const char* title, long long number) override {
    phase_ = title;
    if (const std::size_t at = phase_.find("{}"); at != std::string::npos) {
      phase_.replace(at, 2, format_power(number));
    }
  }

  void annotate(const char* name, int value) override { annotations_[name] = value; }
  void next_is_unordered() override { stage_.unordered = true; }

  void launch(const char* name, KernelCode code, Shape shape, const Argument* arguments,
              int count) override {
    stage_.kind = Stage::Kind::kernel;
    stage_.name = kernel_name(name);
    stage_.tracing = code.traced != nullptr && !ptx_.empty() ? Stage::Tracing::possible
                                                             : Stage::Tracing::not_compiled_in;
    stage_.grid = shape.grid;
    stage_.block = shape.block;
    call_ = {.order = context_.policy.order,
             .code = code,
             .ptx = ptx_,
             .grid = shape.grid,
             .block = shape.block,
             .raw_shared_bytes = shape.shared_bytes};
    take_arguments(arguments, count);
    stage_.call = shape.place;
    stage_.refusal = refusal();
    const ExecutionPolicy& policy = context_.policy;
    if (!stage_.refusal.empty() && !policy.broken) throw BadInput(stage_.refusal);
    check_shared_arrays();
    if (policy.has_race || (policy.unrepeatable && stage_.threads() > Stage::most_kept_threads))
      stage_.unordered = true;

    call_.runs = stage_.threads() > 0 && stage_.refusal.empty();
    call_.stays_supervised = policy.broken;
    call_.overwrites = overwrites();
    if (try_to_defer()) return close_stage(false);
    prepare_stage();
    const bool is_kept = call_.runs && stage_.unordered && stage_.traceable();
    // On the CPU, the interpreter takes threads in the same order as a native run does.
    const bool interprets =
        is_kept && (policy.has_race || context_.device.backend() == Backend::cpu);
    stage_.barriers = !interprets       ? run_natively(is_kept)
                      : policy.has_race ? interpret_race()
                                        : interpret();
    close_stage(true);
  }

  void call(const char* name, LibraryCall library, Place place, const Argument* arguments,
            int count) override {
    stage_.name = kernel_name(name);
    stage_.kind = Stage::Kind::library;
    call_ = {.runs = true, .library = library};
    stage_.call = place;
    take_arguments(arguments, count);
    call_.overwrites = overwrites();
    if (try_to_defer()) return close_stage(false);
    prepare_stage();
    executor_.run(call_);
    close_stage(true);
  }

 private:
  /// A buffer with the host's changes since the last stage, which the store does not have yet.
  struct Pending {
    int length = Content::absent;
    int origin = -1;  ///< The buffer that held its first `kept` cells then.
    int kept = 0;
    bool is_changed = false;
  };

  bool overwrites() const {
    return call_.runs && !stage_.unordered &&
           std::ranges::count(context_.policy.overwriting, stage_.name) > 0;
  }

  /// Whether the stage's steps are known without running it. It then has its barriers.
  bool try_to_defer() {
    if (!context_.policy.defers || stage_.unordered) return false;
    if (!call_.runs || !stage_.traceable()) return true;
    const ptx::Kernel& kernel = PtxCode::of(ptx_).kernel(call_.code.type_name);
    if (std::ranges::count(kernel.code, ptx::Op::barrier, &ptx::Instruction::op) == 0) return true;
    // A GPU runs a whole launch in about the time that the interpreter takes for a block.
    return settings_.has(fixed_barriers) && context_.device.backend() == Backend::cpu &&
           take_barriers_of_first_block();
  }

  /// The launch's data does not exist yet, so the block runs on new memory.
  bool take_barriers_of_first_block() {
    Store scratch(context_.device, timeline_, 0, store_.fill(), {});
    for (const BufferUse& use : stage_.uses) {
      if (use.shared) continue;
      const std::size_t cell_bytes = timeline_.buffers[use.buffer].type.size;
      scratch.adopt(use.buffer, std::make_shared<Memory>(store_.allocate(cell_bytes * use.length)),
                    {});
    }
    const InterpretedLaunch launch(context_.device, timeline_, scratch, call_);
    ptx::RunOptions options = launch.options(context_.progress, "Counting the steps");
    options.blocks = {{0, 1}};
    ptx::LaunchResult result = ptx::run(launch.launch(), options);
    stage_.barriers = std::move(result.barriers);
    return !result.fault;
  }

  void prepare_stage() {
    context_.seeker.catch_up();
    context_.seeker.depart();
    executor_.prepare(stage_, call_.overwrites);
  }

  /// Returns the launch's barriers.
  std::vector<Place> run_natively(bool record) {
    Outcome seen = executor_.run(call_, {.count_barriers = stage_.traceable(), .record = record});
    call_.stays_supervised = call_.stays_supervised || seen.has_strayed;
    call_.recorded = std::move(seen.recorded);
    if (record && call_.recorded == nullptr) {
      stage_.tracing = Stage::Tracing::not_saved;
      return {};
    }
    return std::move(seen.barriers);
  }

  /// Executes an unordered launch in the chosen order of threads. What its atomics returned then
  /// lets it be repeated in lockstep, which shows more and is quicker.
  std::vector<Place> interpret() {
    const bool is_in_order = call_.order.kind == ThreadOrder::Kind::forwards;
    call_.execution = is_in_order ? Execution::lockstep : Execution::lane_at_a_time;
    InterpretedLaunch launch(context_.device, timeline_, store_, call_);
    ResultLog log;
    Outcome seen = launch.run(context_.progress, 0, is_in_order ? nullptr : &log);
    launch.upload();
    call_.execution = Execution::lockstep;
    if (!is_in_order) call_.recorded = execution_of(call_, log.results);
    return std::move(seen.barriers);
  }

  /// A warp in lockstep may hide a race, so the threads run one at a time. Later executions are in
  /// lockstep if that gives the same result.
  std::vector<Place> interpret_race() {
    call_.execution = Execution::lockstep;
    InterpretedLaunch in_lockstep(context_.device, timeline_, store_, call_);
    const Outcome together = in_lockstep.run(context_.progress);
    call_.execution = Execution::lane_at_a_time;
    InterpretedLaunch by_lane(context_.device, timeline_, store_, call_);
    Outcome apart = by_lane.run(context_.progress);
    if (apart.barriers == together.barriers && by_lane.has_same_memory(in_lockstep))
      call_.execution = Execution::lockstep;
    by_lane.upload();
    return std::move(apart.barriers);
  }

  /// A kernel can write only through a span that is not const, and only within that span.
  void take_arguments(const Argument* arguments, int count) {
    call_.name = stage_.name;
    call_.arguments.assign(arguments, arguments + count);
    const std::vector<int> offsets = shared_offsets(timeline_, call_);
    for (int index = 0; index < count; ++index) {
      const Argument& argument = arguments[index];
      const bool shared = argument.kind == Argument::Kind::shared;
      if (argument.kind == Argument::Kind::value) {
        stage_.numbers.push_back(argument.number);
      } else {
        stage_.uses.push_back({.buffer = argument.buffer,
                               .length = argument.length,
                               .written = argument.kind != Argument::Kind::input,
                               .shared = shared,
                               .shared_offset = shared ? offsets[index] : 0});
      }
    }
  }

  void change(const Change& made) {
    Pending& buffer = pending_[made.buffer];
    buffer.is_changed = true;
    if (made.kind == Change::Kind::swap) {
      std::swap(buffer, pending_[made.operand]);
      buffer.is_changed = true;
    } else {
      buffer.length = made.operand;
      buffer.kept = std::min(buffer.kept, made.operand);
    }
    stage_.changes.push_back(made);
  }

  /// Empty if CUDA would run the launch.
  std::string refusal() const {
    constexpr int max_threads = 1024;
    constexpr unsigned max_rows = 65535;
    constexpr unsigned max_layers = 64;
    if (std::max({stage_.grid.x, stage_.block.x, stage_.block.y}) > INT_MAX ||
        stage_.grid.z > max_rows || stage_.block.z > max_layers)
      return fmt::format("{} was launched with a negative size, or a z beyond CUDA’s limit.",
                         stage_.name);
    if (stage_.block.count() < 1 || stage_.block.count() > max_threads) {
      return fmt::format("{} was launched with {} in a block; CUDA allows 1 to {}.", stage_.name,
                         counted(stage_.block.count(), "thread"), format_count(max_threads));
    }
    if (stage_.grid.y > max_rows) {
      return fmt::format("{} needs {} rows of blocks, and CUDA allows {}. Use a larger block.",
                         stage_.name, format_count(stage_.grid.y), format_count(max_rows));
    }
    if (stage_.grid.count() == 0 && stage_.call.line > 0)
      return fmt::format("{} was launched with no blocks; CUDA needs at least 1.", stage_.name);
    return "";
  }

  void check_shared_arrays() const {
    constexpr int max_shared_bytes = 48 * 1024;

    std::int64_t total = 0;
    for (const BufferUse& array : stage_.uses) {
      if (!array.shared) continue;
      const std::int64_t bytes =
          std::int64_t{array.length} * timeline_.buffers[array.buffer].type.size;
      total += bytes;
      if (bytes < 0 || bytes % 4 != 0 || total > max_shared_bytes ||
          stage_.grid.count() * array.length > INT_MAX) {
        throw BadInput(fmt::format(
            "{} cannot have the shared array {}. Each array must be a multiple of 4 bytes, and all "
            "together at most {}.",
            stage_.name, timeline_.buffers[array.buffer].name, format_bytes(max_shared_bytes)));
      }
    }
  }

  void begin_stage() {
    pending_.clear();
    for (int buffer = 0; buffer < std::ssize(timeline_.buffers); ++buffer) {
      const int cells = timeline_.content(static_cast<int>(timeline_.stages.size()), buffer).length;
      pending_.push_back({cells, buffer, cells});
    }
  }

  void close_stage(bool has_run) {
    for (const BufferUse& use : stage_.uses) pending_[use.buffer].is_changed |= use.writes_global();
    const int before = static_cast<int>(timeline_.stages.size());
    for (int buffer = 0; buffer < std::ssize(timeline_.buffers); ++buffer) {
      if (pending_[buffer].is_changed)
        timeline_.set_content(before + 1, buffer, {static_cast<int>(next_id_++), length(buffer)});
    }
    stage_.phase = phase_;
    stage_.annotations = annotations_;
    timeline_.depends_on_thread_order |= stage_.unordered || context_.policy.broken;
    context_.calls.push_back(std::exchange(call_, {}));
    stage_.first_step = timeline_.steps() + 1;
    timeline_.stages.push_back(std::exchange(stage_, {}));
    if (has_run) context_.seeker.arrive_at_end();
    begin_stage();
    context_.progress.report("Running the algorithm", -1);
  }

  std::string_view ptx_;
  const Settings& settings_;
  FirstRunContext context_;
  Timeline& timeline_;
  Store& store_;
  Executor& executor_;
  std::vector<Pending> pending_;  ///< By buffer.
  std::ptrdiff_t next_id_;
  Stage stage_;
  std::string phase_;
  NativeCall call_;
  std::map<std::string, int, std::less<>> annotations_;
};

}  // namespace

void record(const Code& code, const Settings& settings, const FirstRunContext& context) {
  const CancelScope scope(context.progress);
  TimelineWriter writer(code.ptx, settings, context);
  code.host(writer);
  writer.finish();
}

}  // namespace warpwalk
