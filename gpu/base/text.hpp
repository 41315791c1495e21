// Splits text, and reads numbers from it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace warpwalk {

/// A decimal number, "nan" or "inf", with no surrounding text. The locale is ignored.
std::optional<double> parse_number(std::string_view text);

/// A number, also as "4k", "16M" or "2^24"; k is 1024.
std::optional<double> parse_count(std::string_view text);

/// A non-negative integer, with no surrounding text.
std::optional<int> parse_index(std::string_view text);

/// The parts of `text` between `separator`s, with the spaces around each removed.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string_view trim(std::string_view text);

}  // namespace warpwalk
