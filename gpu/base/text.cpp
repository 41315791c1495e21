// Splits text, and reads numbers from it.
#include "gpu/base/text.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

namespace warpwalk {

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, number);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
  return number;
}

std::optional<double> parse_count(std::string_view text) {
  if (text.starts_with("2^")) {
    const auto exponent = parse_number(text.substr(2));
    return exponent ? std::optional(std::exp2(*exponent)) : std::nullopt;
  }
  double unit = 1;
  const std::size_t suffix =
      text.empty() ? std::string_view::npos : std::string_view("kKmMgG").find(text.back());
  if (suffix != std::string_view::npos) {
    unit = std::ldexp(1024.0, static_cast<int>(suffix / 2) * 10);
    text.remove_suffix(1);
  }
  const auto number = parse_number(text);
  return number ? std::optional(*number * unit) : std::nullopt;
}

std::optional<int> parse_index(std::string_view text) {
  int index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  return error == std::errc() && end == text.end() && index >= 0 ? std::optional(index)
                                                                 : std::nullopt;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

}  // namespace warpwalk
