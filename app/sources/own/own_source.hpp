// A user's own lab as a source.
#pragma once

#include "app/sources/code/source_files.hpp"
#include "app/sources/lab_source.hpp"
#include "app/sources/own/compiler.hpp"
#include "app/sources/own/program.hpp"

namespace warpwalk {

class OwnSource final : public LabSource {
 public:
  explicit OwnSource(const Lab& lab) : LabSource(lab) {
    path = lab.files.front()->path;
    can.edit_code = true;
  }

  const char* why_cpu_only() const override {
    static const bool has_nvcc = find_nvcc().has_value();
    return has_nvcc ? nullptr : no_nvcc;
  }
  const Benchmark* benchmark() const override { return nullptr; }

  std::vector<std::string> files(const Spec& /*spec*/) const override {
    std::vector<std::string> paths;
    for (const SourceFile* file : read_sources(path)) paths.emplace_back(file->path);
    return paths;
  }

  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override {
    if (spec.input_only) return start_with(nullptr, spec, loaded, device, progress);
    if (!loaded.of_source.has_value()) loaded.of_source = program_of(lab_);
    const auto program = std::any_cast<std::shared_ptr<Program>>(loaded.of_source);
    program->compile(device, progress);
    return start_with(program, spec, loaded, device, progress);
  }
};

}  // namespace warpwalk
