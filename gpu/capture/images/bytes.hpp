// Reads from a module's image without trusting the offsets in it.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace warpwalk::images {

/// Empty if the range is not inside.
inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset ? bytes.substr(offset, size)
                                                                 : std::string_view();
}

/// All zeros if it is not inside.
template <class T>
T read_at(std::string_view bytes, std::uint64_t offset) {
  T value{};
  if (const std::string_view part = slice(bytes, offset, sizeof value); !part.empty())
    std::memcpy(&value, part.data(), sizeof value);
  return value;
}

/// Up to the next NUL.
inline std::string_view text_at(std::string_view bytes, std::uint64_t offset) {
  if (offset >= bytes.size()) return {};
  return bytes.substr(offset, bytes.find('\0', offset) - offset);
}

}  // namespace warpwalk::images
