// Explains common CUDA errors.
#include "app/sources/recordings/errors.hpp"

#include <fmt/core.h>

#include "app/sources/recordings/members.hpp"

namespace warpwalk {
namespace {

bool loses_device(std::string_view error) {
  return error == "cudaErrorIllegalAddress" || error == "cudaErrorMisalignedAddress" ||
         error == "cudaErrorLaunchFailure";
}

const char* explanation_of(std::string_view error) {
  if (error == "cudaErrorInvalidConfiguration" || error == "cudaErrorInvalidValue")
    return "A launch or a call was refused, and did nothing. A launch needs at least one block, 1 "
           "to 1,024 threads in each, and no more shared memory than the GPU has: check the "
           "numbers "
           "between <<< and >>>.";
  if (error == "cudaErrorLaunchOutOfResources")
    return "The block needs more registers than the GPU has, so the kernel did not run. Use a "
           "smaller block.";
  if (loses_device(error))
    return "A kernel accessed invalid memory: an index past a buffer’s end, or a host or freed "
           "pointer. The device’s buffers are lost from here on. compute-sanitizer names the line.";
  if (error == "cudaErrorInvalidDeviceFunction" || error == "cudaErrorNoKernelImageForDevice")
    return "The program has no code for this GPU, so the kernel did not run. Compile it with "
           "-arch=native, or with the sm_ number of the GPU.";
  if (error == "cudaErrorInsufficientDriver" || error == "cudaErrorUnsupportedPtxVersion")
    return "The NVIDIA driver is missing, or older than the toolkit that built the program. Update "
           "the driver, or build with an older toolkit; nvidia-smi shows the newest that it runs.";
  if (error == "cudaErrorNoDevice")
    return "CUDA found no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
  if (error == "cudaErrorMemoryAllocation")
    return "An allocation failed, so its pointer is not valid. Use less memory.";
  if (error == "cudaErrorLaunchTimeout")
    return "A kernel ran for longer than a GPU that drives a display allows. Launch less work at a "
           "time.";
  if (error == "cudaErrorAssert")
    return "An assert in a kernel failed; the program’s output names it.";
  return "It occurred in a call or a launch after the previous step.";
}

}  // namespace

void ErrorLog::take(int step, const nlohmann::json& step_json) {
  std::map<std::string, std::size_t> present;
  const auto add = [&](BugKind kind, const std::string& message) {
    const auto known = previous_.find(message);
    present[message] = known != previous_.end() ? known->second : findings_.size();
    if (known != previous_.end()) {
      ++findings_[known->second].count;
    } else {
      findings_.push_back({kind, step, message});
    }
  };
  bool device_is_lost = false;
  if (step_json.contains("error")) {
    const std::string name = short_text(step_json["error"].at("name"));
    add(BugKind::cuda_error,
        fmt::format("CUDA reports “{}” ({}). {}", short_text(step_json["error"].at("text")), name,
                    explanation_of(name)));
    device_is_lost = loses_device(name);
  }
  if (step_json.contains("exception"))
    add(BugKind::exception,
        "An uncaught exception ended the program: " + short_text(step_json["exception"], 600));
  for (const nlohmann::json& entry : step_json.at("buffers")) {
    if (device_is_lost || !entry.at("at").is_null()) continue;
    add(BugKind::bad_pointer,
        fmt::format("{} was not saved: its {} cells are not all valid memory. The pointer is null "
                    "or freed, or the count is too large.",
                    short_text(entry.at("name")),
                    whole<std::uint64_t>(entry.at("length"), 0, UINT64_MAX)));
  }
  previous_ = std::move(present);
}

}  // namespace warpwalk
