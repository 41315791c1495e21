// The declaration of a setting. Its control, flag, help, validation and `list` entry come from it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/base/settings.hpp"

namespace warpwalk {

struct Timeline;

/// The largest size of any run. Twice any index still fits in an int.
constexpr int max_size = 1 << 28;

struct Setting {
  enum class Kind : std::uint8_t {
    choice,
    count,         ///< A whole number on a logarithmic scale. "4k" and "2^24" are allowed.
    power_of_two,  ///< Like `count`, but only powers of two.
    integer,
    seed,
    level,      ///< A number, on the scale of the input's values.
    number,     ///< A number from `min` to `max`.
    length,     ///< A number above 0, on the scale of the input's extent. Empty means automatic.
    numbers,    ///< A list of `min` to `max` numbers; empty for none.
    character,  ///< One byte.
  };

  std::string name;
  std::string title;
  std::string help;
  Kind kind = Kind::choice;
  std::string fallback;  ///< The default.
  std::vector<std::string> choices;
  double min = 0;
  double max = 0;
  std::string max_means;  ///< A word for `max`, such as "no limit", or for an empty value.
  /// Whether it has any effect with the other settings. If this is empty, it always has.
  std::function<bool(const Settings&)> applies;
  /// Whether it has any effect on the run that is shown.
  std::function<bool(const Timeline&)> applies_to;
  std::optional<double> slides_to;  ///< The end of its slider, if it differs from the default.
  bool cpu_only = false;
  bool generates = false;  ///< It shapes the generated input, and has no effect on the user's data.

  /// Its value for a run of `size`, where settings follow the size and the user has not set it.
  std::function<int(int size, int usual)> suited;

  bool is_whole() const { return kind >= Kind::count && kind <= Kind::seed; }
  bool is_number() const { return kind >= Kind::count && kind <= Kind::number; }

  /// Describes the valid values: "a whole number from 1 to 32".
  std::string wanted() const;
  /// Returns `text` in canonical form. Throws `BadInput`, naming the setting and its limits.
  std::string validate(std::string_view text) const;
};

/// A choice whose default is the first.
Setting choice(std::string name, std::string title, std::string help,
               std::vector<std::string> choices);

/// For `Setting::suited`: a leaf so small that a tree of `size` items has a few levels.
int suited_leaf(int size, int usual);

/// For `Setting::applies`.
std::function<bool(const Settings&)> when(std::string name, std::string value);

}  // namespace warpwalk
