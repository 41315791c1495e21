// Finds the recorder and CUPTI, and adds what only a parent can see: the output and the end.
#include "app/sources/programs/record.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "app/io/child.hpp"
#include "app/io/own_files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/recorded_process.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/remedies.hpp"
#include "gpu/capture/format/selection.hpp"
#include "gpu/capture/format/writer.hpp"

namespace warpwalk {
namespace {

constexpr std::uint64_t most_recorded_output = 16 << 20;

constexpr const char* recorder_library = "libwarpwalk_recorder.so";

/// The driver says nothing if it cannot load the recorder, so that is tried here first.
std::optional<std::string> why_no_recorder() {
  const auto path = find_own_library(recorder_library);
  if (!path) {
    return fmt::format(
        "This Warpwalk was built without CUPTI’s headers, so it has no recorder. {} "
        "Then build Warpwalk again.",
        remedy::no_cupti);
  }
  void* const library = dlopen(path->c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    return fmt::format(
        "The recorder cannot be loaded: {}. Install the library that is missing, or install "
        "Warpwalk again.",
        dlerror());
  }
  dlclose(library);
  return std::nullopt;
}

/// For a program that does not bring its own. Empty if there is none.
std::string find_cupti() {
  std::vector<std::filesystem::path> folders;
  if (const std::optional<std::string> nvcc = find_nvcc()) {
    const auto toolkit = std::filesystem::weakly_canonical(*nvcc).parent_path().parent_path();
    folders = {toolkit / "lib64", toolkit / "lib", toolkit / "extras/CUPTI/lib64"};
  }
  folders.emplace_back();  // The loader's own folders.
  for (const std::filesystem::path& folder : folders) {
    for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
      if (void* library = dlopen((folder / name).c_str(), RTLD_LAZY)) {
        dlclose(library);
        return folder / name;
      }
    }
  }
  return {};
}

/// The command may need the disk too, so the recording leaves some of it.
std::uint64_t room_for(const std::filesystem::path& path) {
  constexpr std::uint64_t reserve = 256 << 20;
  std::error_code unknown;
  const std::uint64_t available = std::filesystem::space(path, unknown).available;
  return available - std::min(available / 4, reserve);
}

std::vector<std::string> recorder_environment(const RecordRequest& request,
                                              const std::string& recorder,
                                              std::uint64_t most_bytes) {
  namespace name = format::record_variable;
  std::vector<std::string> environment;
  const auto set = [&](const char* variable, const auto& value) {
    environment.push_back(fmt::format("{}={}", variable, value));
  };
  set("CUDA_INJECTION64_PATH", recorder);
  set(name::file, std::filesystem::absolute(request.path).string());
  set(name::kernels, request.kernels);
  set(name::launches, request.launches);
  set(name::most_bytes, most_bytes);
  set(name::cupti, find_cupti());
  // JAX would take most of the GPU's memory as one allocation, which each launch then reaches.
  if (constexpr const char* jax = "XLA_PYTHON_CLIENT_PREALLOCATE"; std::getenv(jax) == nullptr)
    set(jax, "false");
  return environment;
}

/// Records the output up to a limit, in which each call counts too.
class OutputLog {
 public:
  explicit OutputLog(format::Writer& writer) : writer_(writer) {}

  void add(const format::Output& output) {
    if (bytes_ > most_recorded_output) return;
    writer_.add(output);
    bytes_ += output.text.size() + call_bytes;
    if (bytes_ > most_recorded_output)
      writer_.add(format::Note{fmt::format("The recording holds only the first {} of the output.",
                                           format_bytes(most_recorded_output))});
  }

 private:
  static constexpr int call_bytes = 64;

  format::Writer& writer_;
  std::uint64_t bytes_ = 0;
};

void add_end(format::Writer& writer, int status, int signal, double exceeded_limit) {
  writer.add_unfinished_launches();
  if (exceeded_limit > 0) {
    writer.add(format::Failure{
        BugKind::hang,
        fmt::format("The program was stopped after {} s. Look for a loop that never ends, or "
                    "raise --time-limit.",
                    exceeded_limit)});
  } else if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGPIPE) {
    writer.add(
        format::Note{fmt::format("The program was stopped by SIG{}.", sigabbrev_np(signal))});
  } else if (signal != 0) {
    writer.add(format::Failure{
        BugKind::exception,
        fmt::format("The program was ended by signal {} ({}).", signal, strsignal(signal))});
  }
  writer.add(format::End{status});
}

}  // namespace

RecordResult run_recorded(const RecordRequest& request,
                          const std::function<void(const RecordProgress&)>& report) {
  using Steady = std::chrono::steady_clock;
  using namespace std::chrono_literals;
  const format::Selection validated(request.kernels, request.launches);
  if (!find_program(request.command.at(0)))
    throw BadInput(fmt::format(
        "Cannot start {}: there is no such program, or it is not executable.", request.command[0]));
  if (const auto problem = why_no_recorder()) throw Unavailable(*problem);
  const std::filesystem::path recorder = find_own_library(recorder_library).value();
  format::Writer::create(request.path, request.head);
  const std::uint64_t most_bytes = std::min(request.most_bytes, room_for(request.path));
  format::Writer writer(request.path, most_bytes);
  RecordedProcess process(request.command, recorder_environment(request, recorder, most_bytes),
                          request.pass_output != nullptr);

  Child& child = process.child();
  OutputLog log(writer);
  const Steady::time_point start = Steady::now();
  Steady::time_point reported = start;
  Steady::time_point active = start;
  RecordProgress progress;
  bool timed_out = false;
  // The command's children may outlive it. They are waited for while they show signs of work.
  while (!child.status() || (process.has_open_output() && Steady::now() - active < 3s)) {
    if (!child.status()) active = Steady::now();
    process.read_output([&](const format::Output& output) {
      log.add(output);
      active = Steady::now();
      return !request.pass_output || request.pass_output(output);
    });
    if (Steady::now() - reported < 100ms) continue;
    reported = Steady::now();
    if (writer.size() != progress.bytes) active = reported;
    report(progress = {writer.launches(), writer.size()});
    if (request.time_limit > 0 && reported - start > request.time_limit * 1s) {
      timed_out = true;
      child.kill_group();
    }
  }
  const int status = child.finish();
  add_end(writer, status, child.signal(), timed_out ? request.time_limit : 0);
  RecordResult result{status, {writer.launches(), writer.size()}, writer.notes()};
  if (most_bytes < request.most_bytes && !result.notes.empty())
    result.notes.push_back(
        fmt::format("The disk had room for {}. {}", format_bytes(most_bytes), remedy::full_disk));
  return result;
}

std::optional<std::string> recorder_problem() {
  if (auto problem = why_no_recorder()) return problem;
  if (find_cupti().empty())
    return fmt::format(
        "CUPTI was not found, so only programs that bring their own, as PyTorch "
        "does, can be recorded. {}",
        remedy::no_cupti);
  return std::nullopt;
}

}  // namespace warpwalk
