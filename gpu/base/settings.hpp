// The values of a run's settings, each as the text that the command line takes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/base/text.hpp"

namespace warpwalk {

class Settings {
 public:
  using Map = std::map<std::string, std::string, std::less<>>;

  Settings() = default;
  Settings(std::initializer_list<Map::value_type> values) : values_(values) {}

  bool has(std::string_view name) const { return values_.contains(name); }
  void set(const std::string& name, std::string value) { values_[name] = std::move(value); }
  void erase(const std::string& name) { values_.erase(name); }
  const Map& all() const { return values_; }

  // The setting must exist and be valid.
  const std::string& text(std::string_view name) const;
  double number(std::string_view name) const;
  int whole(std::string_view name) const { return static_cast<int>(number(name)); }
  /// The numbers of a list such as "1,2,3".
  std::vector<double> numbers(std::string_view name) const;

  bool operator==(const Settings&) const = default;

 private:
  Map values_;
};

}  // namespace warpwalk
