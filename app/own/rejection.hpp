// Why a user's file cannot be run, line by line.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {

struct Complaint {
  const SourceFile* file;
  int line;
  std::string message;
};

/// Its message has a line for each complaint, as FILE:LINE: MESSAGE.
struct Rejection : BadInput {
  Rejection(std::vector<const SourceFile*> sources, std::vector<Complaint> all)
      : BadInput(text_of(all)), files(std::move(sources)), complaints(std::move(all)) {}

  std::vector<const SourceFile*> files;
  std::vector<Complaint> complaints;

 private:
  static std::string text_of(const std::vector<Complaint>& all) {
    std::string text;
    for (const auto& [file, line, message] : all)
      text += (text.empty() ? "" : "\n") + std::string(file->name()) + ":" + std::to_string(line) +
              ": " + message;
    return text;
  }
};

}  // namespace warpwalk
