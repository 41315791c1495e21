// Starts a lab's run from a spec.
#include "app/sources/lab_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"

namespace warpwalk {

StartRun LabSource::load(const Spec& spec, LoadedFiles& loaded, Device& device,
                         Progress& progress) const {
  LabConfig config{&lab_, spec.given, loaded.input, spec.edits, spec.fault, spec.follow_size};
  config.other_inputs = loaded.other_inputs;
  return [config, &device, &progress, viewer = loaded.viewer] {
    return start_lab(device, progress, config, viewer);
  };
}

InputKind LabSource::other_input_kind(const std::string& buffer) const {
  if (std::ranges::count(lab_.square_inputs, buffer) > 0) return InputKind::matrix;
  throw BadInput(fmt::format("{} has no input called '{}'. It has {}.", name, buffer,
                             listed(lab_.square_inputs)));
}

}  // namespace warpwalk
