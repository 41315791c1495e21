// A user's CUDA program, with its own main(), as a source.
#pragma once

#include <vector>

#include "app/sources/source.hpp"

namespace warpwalk {

class ProgramSource final : public Source {
 public:
  /// Reads the settings that the files declare, and compiles nothing. Throws `CompileError`.
  explicit ProgramSource(const std::vector<const SourceFile*>& code);

  std::span<const Setting> settings() const override { return settings_; }
  const Setting& require_setting(std::string_view setting) const override;
  Settings resolve(const Settings& given) const override;
  std::vector<std::string> files(const Spec& spec) const override;

  /// Builds and runs the program, unless it last ran with the same options and settings.
  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override;

 private:
  std::vector<Setting> settings_;
};

}  // namespace warpwalk
