// The errors that prevent a user's file from running, each with its line.
#pragma once

#include <string>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/labs/catalogue.hpp"

namespace warpwalk {

struct Diagnostic {
  const SourceFile* file;
  int line;
  std::string message;
};

/// Its message has a line for each diagnostic, as FILE:LINE: MESSAGE.
struct CompileError : BadInput {
  CompileError(std::vector<const SourceFile*> sources, std::vector<Diagnostic> all)
      : BadInput(text_of(all)), files(std::move(sources)), diagnostics(std::move(all)) {}

  std::vector<const SourceFile*> files;
  std::vector<Diagnostic> diagnostics;
  bool lacks_main = false;  ///< The first file has kernels, and nothing that launches them.

 private:
  static std::string text_of(const std::vector<Diagnostic>& all) {
    std::string text;
    for (const auto& [file, line, message] : all)
      text += (text.empty() ? "" : "\n") + std::string(file->name()) + ":" + std::to_string(line) +
              ": " + message;
    return text;
  }
};

}  // namespace warpwalk
