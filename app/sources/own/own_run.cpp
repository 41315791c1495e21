// The code runs in the interpreter first, even for a GPU: an endless loop does no harm there.
#include "app/sources/own/own_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "app/io/files.hpp"
#include "app/sources/own/compiler.hpp"
#include "app/sources/own/inputs.hpp"
#include "app/sources/programs/execute.hpp"
#include "app/sources/recordings/program/program_recording.hpp"
#include "app/sources/recordings/program/recorded_program.hpp"
#include "app/sources/recordings/program/symbol_names.hpp"
#include "gpu/labs/lab_inputs.hpp"
#include "gpu/labs/step_text.hpp"

namespace warpwalk {
namespace {

using SharedRecording = std::shared_ptr<const ProgramRecording>;

format::LabJob job_of(const InputSetup& made, const OwnConfig& config) {
  format::LabJob job{.settings = made.variant_settings().all(),
                     .order = thread_order_of(made),
                     .cores = config.cores,
                     .block_seconds = config.time_limit / 6};
  if (config.always_in_lockstep) job.lane_instructions = 0;
  for (const InputBuffer& buffer : made.buffers) {
    format::LabJob::Input& input = job.inputs.emplace_back();
    input.info = buffer.info;
    input.info.input = true;
    input.bytes.resize(buffer.memory.bytes());
    made.device.download(input.bytes.data(), buffer.memory.data(), input.bytes.size());
  }
  return job;
}

const format::LabEnd* end_of(const ProgramRecording& recording) {
  return recording.is_lab() ? std::get_if<format::LabEnd>(&recording.lab_events.back().second)
                            : nullptr;
}

/// The end of what it printed, to either stream.
std::string printed_by(const ProgramRecording& recording) {
  constexpr std::size_t most = 64 << 10;
  std::string text;
  for (const format::Call& call : recording.calls) {
    if (const auto* output = std::get_if<format::Output>(&call)) text += output->text;
  }
  return text.substr(text.size() - std::min(text.size(), most));
}

/// An invalid address only ends its launch, and is a finding. Other faults end the run.
void throw_if_failed(const Lab& lab, const ProgramRecording& recording) {
  std::string kernel = "a kernel";
  std::optional<format::Failure> cause;
  int status = 0;
  for (const format::Call& call : recording.calls) {
    if (const auto* launch = std::get_if<format::Launch>(&call))
      kernel = unqualified_name(launch->kernel);
    if (const auto* end = std::get_if<format::End>(&call)) status = end->status;
    const auto* failure = std::get_if<format::Failure>(&call);
    if (failure == nullptr) continue;
    if (failure->thread &&
        (failure->kind == BugKind::cuda_error || failure->kind == BugKind::hang)) {
      cause = *failure;
      break;
    }
    if (end_of(recording) == nullptr) cause = *failure;
  }
  if (!cause && end_of(recording) != nullptr) return;
  if (!cause)
    cause = {BugKind::exception, fmt::format("It ended its process, with status {}.", status)};
  std::string message = cause->message;
  if (cause->kind == BugKind::hang && message.find("endless loop") == std::string::npos)
    message = "It may be an endless loop. " + message;
  if (message.find("standard error") != std::string::npos)
    message = fmt::format("It aborted: {:.300}", split(trim(printed_by(recording)), '\n').back());
  const auto file = std::ranges::find(lab.files, cause->place.file, &SourceFile::id);
  message = fmt::format(
      "{}, in {} on the {}: {}",
      file != lab.files.end() ? fmt::format("{}:{}", (*file)->name(), cause->place.line) : lab.name,
      cause->barriers >= 0 ? kernel : "start", recording.ran_on_gpu() ? "GPU" : "CPU", message);
  if (cause->kind == BugKind::hang && message.find("--time-limit") != std::string::npos)
    throw OutOfTime(message);
  throw BadInput(message);
}

SharedRecording run_job(const OwnConfig& config, const format::LabJob& job, Backend backend,
                        Progress& progress) {
  const Lab& lab = *config.lab.lab;
  const Executable& executable =
      (backend == Backend::cuda ? config.built.for_gpu : config.built.for_cpu).value();
  const TemporaryFolder folder;
  const std::string job_path = folder.path() / "job";
  const std::string path = folder.path() / "run.wwk";
  write_file(job_path, format::to_bytes(job));
  const BuildRequest request{lab.files.front()->path,
                             {.arguments = {job_path}, .time_limit = config.time_limit}};
  format::Writer::create(path,
                         {request.main_file, {}, backend_name(backend), "", executable.compiler});
  execute(executable, request, folder, path, progress);
  SharedRecording recording = open_program_recording(path, progress, true);
  throw_if_failed(lab, *recording);
  return recording;
}

/// What the GPU's run takes from the interpreter's.
struct Trial {
  std::string ptx;
  std::vector<std::uint64_t> accesses;  ///< By launch. Empty unless it ran to its end.
};

Trial try_on_cpu(const OwnConfig& config, format::LabJob job, Progress& progress) {
  job.trial_seconds = 1;
  job.lane_instructions = 0;
  const SharedRecording recording = run_job(config, job, Backend::cpu, progress);
  Trial trial{recording->code.module_text(0)};
  if (!end_of(*recording)->is_complete) return trial;
  for (const auto& [call, facts] : recording->launches)
    trial.accesses.push_back(recording->launch(call).accesses);
  return trial;
}

/// A GPU does not count its accesses.
void take_accesses(const std::vector<std::uint64_t>& accesses, RunInfo& info) {
  std::vector<int> launches;
  for (int index = 0; index < std::ssize(info.timeline->stages); ++index) {
    const Stage& stage = info.timeline->stages[index];
    if (stage.is_kernel() && stage.threads() > 0) launches.push_back(index);
  }
  if (launches.size() != accesses.size()) return;
  for (std::size_t at = 0; at < launches.size(); ++at)
    info.stored_costs.stages[launches[at]]->accesses = accesses[at];
}

}  // namespace

void build_for(const Device& device, const Lab& lab, CompilerChoice compiler, BuiltLab& built,
               Progress& progress) {
  const bool on_gpu = device.backend() == Backend::cuda;
  if (is_untraced(lab) && !on_gpu)
    throw Unavailable(
        lab.name + " is a tuned variant, and so needs a CUDA GPU and nvcc. See warpwalk doctor.");
  struct Silent : Progress {
    bool cancelled() const override { return is_over; }
    std::atomic<bool> is_over = false;
  } silent;
  // Both compilers run at once.
  std::future<Executable> for_cpu;
  if (!built.for_cpu && !is_untraced(lab)) {
    for_cpu = std::async(on_gpu ? std::launch::async : std::launch::deferred,
                         [&] { return build_lab(lab, compiler, 0, on_gpu ? silent : progress); });
  }
  try {
    if (on_gpu && !built.for_gpu)
      built.for_gpu = build_lab(lab, compiler, device.capability(), progress);
  } catch (...) {
    silent.is_over = true;
    throw;
  }
  if (for_cpu.valid()) built.for_cpu = for_cpu.get();
}

std::unique_ptr<RunSource> start_own_lab(Device& device, Progress& progress,
                                         const OwnConfig& config) {
  const Lab& lab = *config.lab.lab;
  const std::size_t free_bytes = device.free_bytes();
  progress.report("Making the input", -1);
  InputSetup made = prepare_inputs(device, config.lab);
  if (lab.square_inputs.empty()) load_other_inputs(lab, made);
  format::LabJob job = job_of(made, config);
  made.buffers.clear();
  Trial trial;
  if (device.backend() == Backend::cuda && config.built.for_cpu)
    trial = try_on_cpu(config, job, progress);
  job.ptx = std::move(trial.ptx);
  const SharedRecording recording = run_job(config, job, device.backend(), progress);

  ProgramDisplay display{.name = lab.name};
  display.amend = [&](RunInfo& info) {
    info.description.clear();
    info.ran_on.reset();
    info.program.reset();
    info.printed = printed_by(*recording);
    take_accesses(trial.accesses, info);
    describe_inputs(config.lab, made, free_bytes, info);
    info.describer = [&lab](const RunInfo& run, int step, const Trace* trace) {
      return describe_lab_step(lab, nullptr, run, step, trace);
    };
    info.name_steps();
  };
  display.report_usage = [&lab](int capability, Progress& compiling) {
    return report_lab_usage(lab, capability, compiling);
  };
  if (lab.check_result) {
    display.check_result = [&lab, settings = made.variant_settings()](RunSource& source) {
      return lab.check_result(RunBuffers(source, settings));
    };
  }
  return replay_program(recording, display, device, progress);
}

}  // namespace warpwalk
