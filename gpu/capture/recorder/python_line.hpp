// Finds the line of the user's Python script that the calling thread is running.
#pragma once

#include <optional>
#include <string>

namespace warpwalk::recorder {

struct PythonLine {
  std::string path;
  int line;
};

/// The innermost one outside Python's own modules and installed packages.
std::optional<PythonLine> users_python_line();

}  // namespace warpwalk::recorder
