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
  bool toured = false;               ///< The tour has been offered and answered.
  std::optional<float> scale;        ///< `nullopt` uses the desktop's scale.
  std::optional<float> right_width;  ///< `nullopt` until the user drags the splitter.
  /// The source panel's fraction of the right column, by inspector tab.
  std::map<std::string, float> source_shares;
  std::vector<std::string> recent;  ///< Files, the latest first.

  bool operator==(const Preferences&) const = default;
  void remember(const std::string& path);
};

class PreferenceFile {
 public:
  /// Reads preferences.json. Without a home folder, nothing is read or saved.
  PreferenceFile();
  explicit PreferenceFile(std::filesystem::path path);

  const Preferences& saved() const { return saved_; }
  /// Does nothing if they have not changed.
  void save(const Preferences& preferences);
  /// Returns a warning about reading or saving the file, only once.
  std::optional<std::string> take_warning() { return std::exchange(warning_, std::nullopt); }

 private:
  std::filesystem::path path_;  ///< Empty if nothing may be written.
  Preferences saved_;
  std::optional<std::string> warning_;
};

}  // namespace warpwalk
