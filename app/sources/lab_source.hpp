// A lab as a source.
#pragma once

#include "app/sources/spec.hpp"
#include "gpu/labs/benchmarks/benchmark.hpp"

namespace warpwalk {

class LabSource : public Source {
 public:
  explicit LabSource(const Lab& lab) : lab_(lab) {
    name = lab.name;
    title = lab.title;
    can.change_settings = true;
    if (!lab.square_inputs.empty()) main_input = lab.square_inputs.front();
  }

  std::span<const Setting> settings() const override { return lab_.settings; }
  const Setting& require_setting(std::string_view setting) const override {
    return lab_.require_setting(setting);
  }
  Settings resolve(const Settings& given) const override { return lab_.resolve(given); }
  int size_of(int elements) const override { return static_cast<int>(lab_.size_of(elements)); }
  int smallest_block(std::string_view variant) const override {
    return lab_.smallest_block(variant);
  }
  bool needs_gpu(std::string_view variant) const override {
    return lab_.variants.back().tuned && lab_.variants.back().name == variant;
  }
  std::optional<InputKind> input_kind(const Settings& given) const override {
    return lab_.wants(lab_.resolve(given));
  }
  std::vector<const Fault*> faults() const override { return faults_of(lab_); }
  const Benchmark* benchmark() const override { return &benchmark_of(lab_); }
  std::vector<std::string> files(const Spec& /*spec*/) const override { return {}; }

  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override;
  InputKind other_input_kind(const std::string& buffer) const override;

 protected:
  const Lab& lab_;
};

}  // namespace warpwalk
