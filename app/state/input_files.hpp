// The files that a state's runs read, which nothing that is saved may overwrite.
#pragma once

#include <string>
#include <vector>

#include "app/io/expected.hpp"
#include "app/state/state.hpp"

namespace warpwalk {

/// The data file, the source's file, the second run's and the expected ones. Some may be empty.
inline std::vector<std::string> input_files(const State& state) {
  std::vector<std::string> paths = {state.spec.input.path, state.spec.source->path};
  if (state.against && state.against->other != nullptr) paths.push_back(state.against->other->path);
  for (const Expectation& expectation : state.expected)
    paths.push_back(expected_file(expectation.path));
  return paths;
}

}  // namespace warpwalk
