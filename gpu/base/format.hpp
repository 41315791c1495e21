// Formats numbers and lists for people to read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk {

/// "1,048,576"
std::string format_count(std::int64_t count);

/// Like `format_count`, but a large power of two is "2²⁰".
std::string format_power(std::int64_t count);

/// "1 key", "2 keys"; `plural` is for a noun that does not just take an "s".
std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

/// "1.5 GiB"
std::string format_bytes(std::size_t bytes);

/// "4.1 µs"
std::string format_seconds(double seconds);

/// "a, b and c"
std::string listed(const std::vector<std::string>& words, std::string_view conjunction = "and");

}  // namespace warpwalk
