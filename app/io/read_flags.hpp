// The flags that say how to read an input file, for files that can be read in several ways.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace warpwalk {

struct ReadFlag {
  const char* name;
  const char* form;  ///< Of its value, for the help and for errors.
  const char* help;
  bool (*accepts)(std::string_view value);
};

std::span<const ReadFlag> read_flags();
bool is_read_flag(std::string_view name);

/// The values that the user gave.
struct ReadFlags {
  std::map<std::string, std::string> given;

  /// Throws `BadInput` for a value that the flag does not take.
  void set(const std::string& name, const std::string& value);
  /// Empty if the flag was not given.
  std::string_view operator[](const std::string& name) const;
  bool operator==(const ReadFlags&) const = default;
};

}  // namespace warpwalk
