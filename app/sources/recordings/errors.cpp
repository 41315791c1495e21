// Explains the usual errors of CUDA.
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
    return "A kernel used memory that is not its own: an index past a buffer’s end, or a host or "
           "freed pointer. The device’s buffers are lost from here on. compute-sanitizer names the "
           "line.";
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
  return "It arose in a call or a launch since the step before.";
}

}  // namespace

void ErrorLog::take(int step, const nlohmann::json& said) {
  std::map<std::string, std::size_t> present;
  const auto add = [&](BugKind kind, const std::string& message) {
    const auto known = lasting_.find(message);
    present[message] = known != lasting_.end() ? known->second : findings_.size();
    if (known != lasting_.end()) {
      ++findings_[known->second].count;
    } else {
      findings_.push_back({kind, step, message});
    }
  };
  bool device_is_lost = false;
  if (said.contains("error")) {
    const std::string name = short_text(said["error"].at("name"));
    add(BugKind::cuda_error,
        fmt::format("CUDA reports “{}” ({}). {}", short_text(said["error"].at("text")), name,
                    explanation_of(name)));
    device_is_lost = loses_device(name);
  }
  if (said.contains("exception"))
    add(BugKind::exception,
        "An uncaught exception ended the program: " + short_text(said["exception"], 600));
  for (const nlohmann::json& entry : said.at("buffers")) {
    if (device_is_lost || !entry.at("at").is_null()) continue;
    add(BugKind::bad_pointer,
        fmt::format("{} was not saved: its {} cells are not all valid memory. The pointer is null "
                    "or freed, or the count is too large.",
                    short_text(entry.at("name")),
                    whole<std::uint64_t>(entry.at("length"), 0, UINT64_MAX)));
  }
  lasting_ = std::move(present);
}

}  // namespace warpwalk
