// A user's own lab as a source.
#pragma once

#include "app/sources/lab_source.hpp"

namespace warpwalk {

class OwnSource final : public LabSource {
 public:
  explicit OwnSource(const Lab& lab);

  const char* why_cpu_only() const override;
  const Benchmark* benchmark() const override { return nullptr; }
  InputKind other_input_kind(const std::string& buffer) const override;
  std::vector<std::string> files(const Spec& spec) const override;
  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override;
};

}  // namespace warpwalk
