// Reads bytes as if they were a file of some name.
#pragma once

#include "tests/support/fixtures.hpp"

namespace warpwalk {

using Numbers = std::vector<double>;

inline Input read_as(const std::string& name, const std::string& bytes, InputKind kind,
                     const char* columns = "", std::map<std::string, std::string> flags = {}) {
  const Scratch scratch;
  Progress progress;
  return load_input({scratch.write(name, bytes), {}, columns, {std::move(flags)}}, kind, progress);
}

inline std::string refusal_of(const std::string& name, const std::string& bytes, InputKind kind,
                              const char* columns = "") {
  return error_of([&] { read_as(name, bytes, kind, columns); });
}

inline std::string notes_of(const Input& input) {
  std::string notes;
  for (const std::string& note : input.notes) notes += note + "\n";
  return notes;
}

}  // namespace warpwalk
