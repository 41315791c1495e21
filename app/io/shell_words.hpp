// Arguments as a person types them in a POSIX shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpwalk {

/// In quotes, if it needs them.
std::string shell_word(std::string_view word);
std::string shell_line(const std::vector<std::string>& words);

/// Splits at spaces outside quotes, and expands nothing. Throws `BadInput` for an open quote.
std::vector<std::string> split_shell_line(const std::string& line);

}  // namespace warpwalk
