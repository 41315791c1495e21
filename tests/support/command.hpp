// Runs the program to its end, as a script would.
#pragma once

#include "app/cli/json.hpp"
#include "tests/support/process.hpp"

namespace warpwalk {

struct Finished {
  int status;
  std::string output;
  std::string errors;

  Json json() const { return Json::parse(output); }
};

inline Finished finish(const std::vector<std::string>& words) {
  Process process(words);
  return {process.status(), process.output(), process.errors()};
}

/// `line` is split at its spaces, and each of `more` is one word.
inline Finished call(const std::string& line, const std::vector<std::string>& more = {}) {
  std::vector<std::string> words = {program_path()};
  for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
  words.insert(words.end(), more.begin(), more.end());
  return finish(words);
}

}  // namespace warpwalk
