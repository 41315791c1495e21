// warpwalk doctor: which device and which display path this machine gives, and how to do better.
#include <fmt/core.h>

#include "app/cli/json.hpp"
#include "app/cli/request.hpp"
#include "app/gl/headless.hpp"
#include "app/gl/transfer.hpp"
#include "app/gl/window.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

struct Diagnosis {
  std::string path = "none";
  std::string renderer;
  bool has_window = false;
  std::vector<std::string> advice;
};

/// Tries the paths on a context that lives as long as this call.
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

}  // namespace

int doctor_command(const Options& options) {
  const ChosenDevice chosen = choose_device(options.device);
  Diagnosis found;
  if (!chosen.advice.empty()) found.advice.push_back(chosen.advice);
  found.has_window = diagnose<gl::Window>(*chosen.device, options, found, false);
  if (found.renderer.empty()) diagnose<gl::Headless>(*chosen.device, options, found, 16, 16);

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
  }
  return found.path == "none" ? 3 : 0;
}

}  // namespace warpwalk
