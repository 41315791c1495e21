// Looks up settings, and reads their numbers.
#include "gpu/base/settings.hpp"

#include <stdexcept>

namespace warpwalk {

const std::string& Settings::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error("No setting is called " + std::string(name));
  return found->second;
}

double Settings::number(std::string_view name) const { return parse_number(text(name)).value(); }

std::vector<double> Settings::numbers(std::string_view name) const {
  std::vector<double> list;
  if (text(name).empty()) return list;
  for (const std::string_view part : split(text(name), ',')) {
    list.push_back(parse_number(part).value());
  }
  return list;
}

}  // namespace warpwalk
