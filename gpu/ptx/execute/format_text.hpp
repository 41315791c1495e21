// Formats text as a device's printf does.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace warpwalk::ptx {

struct PrintArguments {
  /// The number of `bytes` at this offset among the packed arguments.
  std::function<std::uint64_t(std::uint64_t offset, int bytes)> number;
  std::function<std::string(std::uint64_t address)> text;
};

/// Appends to `to`, and returns how many arguments it has used.
int format_text(std::string_view format, const PrintArguments& arguments, std::string& to);

}  // namespace warpwalk::ptx
