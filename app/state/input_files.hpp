// The files that a state's runs read, which nothing that is saved may overwrite.
#pragma once

#include <string>
#include <vector>

#include "app/state/state.hpp"

namespace warpwalk {

/// The data file, the source's file and the second run's file. Some may be empty.
inline std::vector<std::string> input_files(const State& state) {
  std::vector<std::string> paths = {state.spec.input.path, state.spec.source->path};
  if (state.against && state.against->other != nullptr) paths.push_back(state.against->other->path);
  return paths;
}

}  // namespace warpwalk
