// Declares each flag once. The command line, lessons and "Copy as command" all use this list.
#include "app/io/read_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/io/number_format.hpp"
#include "app/io/text.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

constexpr std::array<ReadFlag, 5> all_read_flags = {{
    {"header", "LINE|no", "The line that has a table's column names",
     [](std::string_view value) {
       return value == "no" || parse_whole_number(value).value_or(0) > 0;
     }},
    {"separator", "comma|semicolon|tab|bar|space", "What stands between a table's fields",
     [](std::string_view value) {
       return value == "comma" || value == "semicolon" || value == "tab" || value == "bar" ||
              value == "space";
     }},
    {"decimal", "point|comma", "A table's decimal mark; the other one separates thousands",
     [](std::string_view value) { return value == "point" || value == "comma"; }},
    {"encoding", "ICONV-NAME", "A text file's encoding, such as UTF-16LE or CP1251",
     is_known_encoding},
    {"array", "NAME", "The array of a .npz file to read",
     [](std::string_view value) { return !value.empty(); }},
}};

}  // namespace

std::span<const ReadFlag> read_flags() { return all_read_flags; }

bool is_read_flag(std::string_view name) {
  return std::ranges::count(all_read_flags, name, &ReadFlag::name) > 0;
}

void ReadFlags::set(const std::string& name, const std::string& value) {
  for (const ReadFlag& flag : all_read_flags) {
    if (flag.name == name && !flag.accepts(value))
      throw BadInput(fmt::format("--{} takes {}, and got '{}'.", name, flag.form, value));
  }
  given[name] = value;
}

std::string_view ReadFlags::operator[](const std::string& name) const {
  const auto found = given.find(name);
  return found == given.end() ? std::string_view() : found->second;
}

}  // namespace warpwalk
