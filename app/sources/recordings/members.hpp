// Reads and validates the members of a recording's JSON, which is untrusted.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>

#include "gpu/base/error.hpp"
#include "gpu/labs/setting.hpp"

namespace warpwalk {

template <class Integer>
Integer whole(const nlohmann::json& value, Integer least, Integer most) {
  if (!value.is_number_integer() || value.get<double>() < static_cast<double>(least) ||
      value.get<double>() > static_cast<double>(most))
    throw BadInput(fmt::format("a value is not a whole number from {} to {}", least, most));
  return value.get<Integer>();
}

/// `least` if there is no such member.
template <class Integer>
Integer whole_or(const nlohmann::json& object, const char* key, Integer least, Integer most) {
  return object.contains(key) ? whole(object[key], least, most) : least;
}

/// A text that is too long is truncated at a UTF-8 character boundary.
inline std::string short_text(const nlohmann::json& value, std::size_t most = 100) {
  std::string text = value.get<std::string>();
  std::ranges::replace(text, '\0', ' ');
  if (text.size() <= most) return text;
  while (most > 0 && (text[most] & 0xC0) == 0x80) --most;
  return text.substr(0, most) + "…";
}

}  // namespace warpwalk
