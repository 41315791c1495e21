// warpwalk doctor: reports this machine's device and display path, and how to get faster ones.
#include <fmt/core.h>

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "app/gl/headless.hpp"
#include "app/gl/transfer.hpp"
#include "app/gl/window.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/advice.hpp"
#include "app/sources/programs/record.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/remedies.hpp"

namespace warpwalk {
namespace {

struct Diagnosis {
  std::string path = "none";
  std::string renderer;
  bool has_window = false;
  std::vector<std::string> advice;
};

/// Tries the display paths on a temporary OpenGL context.
template <class Context, class... Arguments>
bool diagnose(Device& device, const Options& options, Diagnosis& found, Arguments... arguments) {
  try {
    const Context context(arguments...);
    found.renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    const gl::ChosenTransfer chosen = gl::choose_transfer(device, options.display);
    found.path = chosen.transfer->path();
    if (!chosen.advice.empty()) found.advice.push_back(chosen.advice);
    return true;
  } catch (const Unavailable& failure) {
    found.advice.emplace_back(failure.what());
    return false;
  }
}

void check_gpu(const Device& device, std::vector<std::string>& advice) {
  constexpr std::size_t little = std::size_t{512} << 20;
  if (device.free_bytes() < little)
    advice.push_back(fmt::format("The GPU has only {} free. {}", format_bytes(device.free_bytes()),
                                 remedy::gpu_memory));
  std::vector<std::string> names = cuda_device_names();
  for (std::size_t number = 0; number < names.size(); ++number)
    names[number] = fmt::format("{} ({})", number, names[number]);
  if (names.size() > 1)
    advice.push_back(fmt::format("There are the GPUs {}. {}", listed(names), remedy::several_gpus));
  if (!find_nvcc()) advice.emplace_back(no_nvcc);
}

void check_tools(std::vector<std::string>& advice) {
  constexpr std::size_t little = std::size_t{64} << 20;
  if (!find_nvcc() && !find_clang()) {
    advice.emplace_back(no_clang);
  } else if (find_nvcc() && !find_host_compiler()) {
    advice.emplace_back(no_host_compiler);
  }
  if (!find_program("ffmpeg")) advice.emplace_back("Movies need ffmpeg: sudo apt install ffmpeg.");
  const char* home = std::getenv("HOME");
  for (const auto& [folder, name] :
       {std::pair(".", "this folder"), {home != nullptr ? home : "", "your home"}}) {
    std::error_code unknown;
    if (const std::uintmax_t room = std::filesystem::space(folder, unknown).available;
        !unknown && room < little)
      advice.push_back(fmt::format("The disk of {} has only {} free. {}", name, format_bytes(room),
                                   remedy::full_disk));
  }
}

}  // namespace

int doctor_command(const Options& options) {
  if (options.explain) {
    for (const auto& [fault, fix] : remedy::all) fmt::print("{}.\n  {}\n\n", fault, fix);
    return 0;
  }
  const ChosenDevice chosen = choose_device(options);
  Diagnosis found;
  if (!chosen.advice.empty()) found.advice.push_back(chosen.advice);
  found.has_window = diagnose<gl::Window>(*chosen.device, options, found, false);
  if (found.renderer.empty()) diagnose<gl::Headless>(*chosen.device, options, found, 16, 16);

  if (chosen.device->backend() == Backend::cuda) check_gpu(*chosen.device, found.advice);
  check_tools(found.advice);
  if (const auto problem = recorder_problem()) found.advice.push_back(*problem);
  if (options.json) {
    print_json({{"device", backend_name(chosen.device->backend())},
                {"display", found.path},
                {"advice", found.advice},
                {"name", chosen.device->name()},
                {"renderer", found.renderer},
                {"window", found.has_window}});
  } else {
    fmt::print(
        "Kernels run on:   {}\nOpenGL runs on:   {}\nDisplay path:     {}\nA window opens:   {}\n",
        chosen.device->name(), found.renderer.empty() ? "nothing" : found.renderer, found.path,
        found.has_window ? "yes" : "no");
    for (const std::string& advice : found.advice) fmt::print("\n{}\n", advice);
    fmt::print("\nwarpwalk doctor --explain lists other possible problems, and their fixes.\n");
  }
  return found.path == "none" ? 3 : 0;
}

}  // namespace warpwalk
