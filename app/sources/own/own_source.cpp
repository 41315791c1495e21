// Keeps an own lab's programs and other inputs, so that a new setting compiles and reads nothing.
#include "app/sources/own/own_source.hpp"

#include "app/sources/code/source_files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/own/inputs.hpp"
#include "app/sources/own/own_run.hpp"

namespace warpwalk {
namespace {

struct LoadedLab {
  CompilerChoice compiler = CompilerChoice::automatic;
  OwnConfig config;
};

}  // namespace

OwnSource::OwnSource(const Lab& lab) : LabSource(lab) {
  path = lab.files.front()->path;
  if (main_input.empty()) main_input = main_input_of(lab);
  can.edit_code = true;
}

const char* OwnSource::why_cpu_only() const {
  static const bool has_nvcc = find_nvcc().has_value();
  return has_nvcc ? nullptr : no_nvcc;
}

InputKind OwnSource::other_input_kind(const std::string& buffer) const {
  return lab_.square_inputs.empty() ? declared_input_kind(lab_, buffer)
                                    : LabSource::other_input_kind(buffer);
}

std::vector<std::string> OwnSource::files(const Spec& /*spec*/) const {
  std::vector<std::string> paths;
  for (const SourceFile* file : read_sources(path)) paths.emplace_back(file->path);
  return paths;
}

StartRun OwnSource::load(const Spec& spec, LoadedFiles& loaded, Device& device,
                         Progress& progress) const {
  if (spec.input_only) return LabSource::load(spec, loaded, device, progress);
  const auto* last = std::any_cast<LoadedLab>(&loaded.of_source);
  LoadedLab next = last != nullptr ? *last : LoadedLab();
  OwnConfig& config = next.config;
  // The cache may have dropped a program since.
  const auto is_gone = [](const std::optional<Executable>& built) {
    std::error_code absent;
    return built && !std::filesystem::exists(built->path, absent);
  };
  if (std::exchange(next.compiler, spec.program.compiler) != spec.program.compiler ||
      is_gone(config.built.for_cpu) || is_gone(config.built.for_gpu))
    config.built = {};
  build_for(device, lab_, next.compiler, config.built, progress);
  config.lab = {.lab = &lab_, .given = spec.given, .input = loaded.input, .edits = spec.edits};
  config.lab.other_inputs = loaded.other_inputs;
  config.time_limit = spec.program.time_limit;
  loaded.of_source = next;
  return [config, &device, &progress] { return start_own_lab(device, progress, config); };
}

}  // namespace warpwalk
