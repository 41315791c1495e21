// Checks a setting's text against its declaration.
#include "gpu/labs/setting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

[[noreturn]] void refuse(const Setting& setting, std::string_view text) {
  throw BadInput(fmt::format("The setting {} cannot be '{}'. It takes {}.", setting.name, text,
                             setting.wanted()));
}

std::string validate_whole(const Setting& setting, std::string_view text) {
  const bool is_power = setting.kind == Setting::Kind::power_of_two;
  const double number = !setting.max_means.empty() && text == setting.max_means
                            ? setting.max
                            : parse_count(text).value_or(NAN);
  if (!(number >= setting.min && number <= setting.max) || number != std::trunc(number) ||
      (is_power && !std::has_single_bit(static_cast<unsigned>(number)))) {
    refuse(setting, text);
  }
  return std::to_string(std::llround(number));
}

std::string validate_number(const Setting& setting, std::string_view text) {
  const double number = parse_number(text).value_or(NAN);
  if (!std::isfinite(number) || (setting.kind == Setting::Kind::length && number <= 0) ||
      (setting.kind == Setting::Kind::number && (number < setting.min || number > setting.max))) {
    refuse(setting, text);
  }
  return fmt::format("{}", number);
}

std::string validate_list(const Setting& setting, std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const auto count = static_cast<double>(parts.size());
  std::string list;
  for (const std::string_view part : parts) {
    const double number = parse_number(part).value_or(NAN);
    if (count < setting.min || count > setting.max || !std::isfinite(static_cast<float>(number))) {
      refuse(setting, text);
    }
    list += fmt::format("{}{}", list.empty() ? "" : ",", number);
  }
  return list;
}

}  // namespace

std::string Setting::wanted() const {
  switch (kind) {
    case Kind::choice:
      return listed(choices, "or");
    case Kind::level:
      return "a finite number";
    case Kind::number:
      return fmt::format("a number from {} to {}", min, max);
    case Kind::length:
      return "a number above 0";
    case Kind::numbers:
      return fmt::format("{}{} numbers with commas between them", min,
                         max > min ? fmt::format(" or {}", max) : "");
    case Kind::character:
      return "one character of one byte, \\n or \\t";
    default:
      return fmt::format("{} from {} to {}",
                         kind == Kind::power_of_two ? "a power of two" : "a whole number",
                         format_count(std::llround(min)), format_count(std::llround(max)));
  }
}

std::string Setting::validate(std::string_view text) const {
  if (kind == Kind::character) {
    if (text == "\\n" || text == "\\t") return text == "\\n" ? "\n" : "\t";
    if (text.size() != 1) refuse(*this, text);
    return std::string(text);
  }
  text = trim(text);
  if (kind == Kind::choice) {
    if (std::ranges::find(choices, text) == choices.end()) refuse(*this, text);
    return std::string(text);
  }
  if (is_whole()) return validate_whole(*this, text);
  if (!is_number() && (text.empty() || text == max_means)) return "";
  return kind == Kind::numbers ? validate_list(*this, text) : validate_number(*this, text);
}

Setting choice(std::string name, std::string title, std::string help,
               std::vector<std::string> choices) {
  std::string first = choices.front();
  return {std::move(name),       std::move(title), std::move(help),
          Setting::Kind::choice, std::move(first), std::move(choices)};
}

int suited_leaf(int size, int usual) {
  return std::min(std::max(size / 8, size > 2 ? 2 : 1), usual);
}

std::function<bool(const Settings&)> when(std::string name, std::string value) {
  return [name = std::move(name), value = std::move(value)](const Settings& settings) {
    return settings.text(name) == value;
  };
}

}  // namespace warpwalk
