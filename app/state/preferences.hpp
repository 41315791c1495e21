// What is remembered from one start to the next, in the user's configuration folder.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace warpwalk {

struct Preferences {
  static constexpr float least_scale = 1;
  static constexpr float most_scale = 3;

  bool light = false;
  bool motion = true;
  bool toured = false;                         ///< The tour has been offered and answered.
  std::optional<float> scale;                  ///< Nothing for the desktop's own.
  std::optional<float> right_width;            ///< Nothing until the user drags the splitter.
  std::map<std::string, float> source_shares;  ///< Of the right column, by the inspector's tab.
  std::vector<std::string> recent;             ///< Files, the latest first.

  bool operator==(const Preferences&) const = default;
  void remember(const std::string& path);
};

class PreferenceFile {
 public:
  /// Reads preferences.json. With no home, nothing is read or kept.
  PreferenceFile();
  explicit PreferenceFile(std::filesystem::path path);

  const Preferences& saved() const { return saved_; }
  /// Does nothing if they have not changed.
  void save(const Preferences& preferences);
  /// What the user should be told of the reading or the saving, once.
  std::optional<std::string> take_warning() { return std::exchange(warning_, std::nullopt); }

 private:
  std::filesystem::path path_;  ///< Empty if nothing may be written.
  Preferences saved_;
  std::optional<std::string> warning_;
};

}  // namespace warpwalk
