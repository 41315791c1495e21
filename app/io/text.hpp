// Converts the bytes of a text file to UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace warpwalk {

/// The text in UTF-8, with no byte order mark. The result points into `bytes`, or into `storage` if
/// it had to be converted. With no `encoding`, libmagic detects it. Binary data stays as it is.
std::string_view as_utf8(std::string_view bytes, std::string& storage,
                         std::string_view encoding = {});

/// The same, as a new string.
std::string to_utf8(std::string_view bytes);

/// Whether iconv can convert from it.
bool is_known_encoding(std::string_view encoding);

}  // namespace warpwalk
