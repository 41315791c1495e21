// Each reader that the project wrote, with samples to damage. libFuzzer and the seeded tests share
// them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpwalk {

struct Reader {
  std::vector<std::string> samples;
  /// Reads the bytes and uses what they hold. It may throw an `Error`, and must not fail in any
  /// other way.
  std::function<void(const std::string& bytes)> feed;
  std::string named_in_errors;  ///< Each message has this: the name of the file, if there is one.
};

std::vector<std::string> reader_names();
Reader reader_named(const std::string& name);

}  // namespace warpwalk
