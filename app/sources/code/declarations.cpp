// Finds declarations, and reads those of settings.
#include "app/sources/code/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "app/io/readers.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {

std::string_view declaration_in(std::string_view line) {
  for (const std::string_view mark : {"//", "warpwalk:"}) {
    line = trim(line);
    if (!line.starts_with(mark)) return {};
    line.remove_prefix(mark.size());
  }
  return trim(line);
}

Setting declared_setting(std::string_view words) {
  const std::string name(next_word(words));
  const std::string_view first = next_word(words);
  if (first.empty() || name.find_first_of("=,|") != std::string::npos)
    throw BadInput("A setting is NAME DEFAULT LOW..HIGH, or NAME ONE|OTHER, and then its help.");
  std::string title = name;
  title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  if (first.find('|') != std::string_view::npos) {
    const std::vector<std::string_view> choices = split(first, '|');
    if (std::ranges::count(choices, "") > 0) throw BadInput("One of the choices is empty.");
    return choice(name, title, std::string(trim(words)), {choices.begin(), choices.end()});
  }
  const std::string_view range = next_word(words);
  const std::size_t dots = std::min(range.find(".."), range.size());
  const std::string_view low = range.substr(0, dots);
  const std::string_view high = range.substr(std::min(dots + 2, range.size()));
  Setting setting{name, title, std::string(trim(words)),       Setting::Kind::number,
                  "",   {},    parse_count(low).value_or(NAN), parse_count(high).value_or(NAN)};
  if (!(setting.min < setting.max && setting.min >= INT_MIN && setting.max <= INT_MAX))
    throw BadInput(
        fmt::format("A setting’s range is LOW..HIGH, such as 1..64, and not '{}'.", range));
  if (low.find('.') == std::string_view::npos && high.find('.') == std::string_view::npos)
    setting.kind = setting.min >= 1 && setting.max > 32 * setting.min ? Setting::Kind::count
                                                                      : Setting::Kind::integer;
  setting.slides_to = setting.max;
  setting.fallback = setting.validate(first);
  return setting;
}

}  // namespace warpwalk
