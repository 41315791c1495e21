// Reads and writes the preferences as JSON, and renames a damaged file.
#include "app/state/preferences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "app/io/files.hpp"
#include "app/io/text.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

constexpr int preferences_version = 1;

std::filesystem::path usual_path() {
  const auto folder = [](const char* variable) {
    const char* value = std::getenv(variable);
    // A relative path would put the file in the working folder.
    return std::filesystem::path(value != nullptr && value[0] == '/' ? value : "");
  };
  if (!folder("XDG_CONFIG_HOME").empty())
    return folder("XDG_CONFIG_HOME") / "warpwalk/preferences.json";
  return folder("HOME").empty() ? "" : folder("HOME") / ".config/warpwalk/preferences.json";
}

Preferences preferences_from(const nlohmann::json& json) {
  Preferences read{json.value("theme", "dark") == "light", json.value("motion", true),
                   json.value("toured", false)};
  if (json.contains("scale"))
    read.scale =
        std::clamp(json["scale"].get<float>(), Preferences::least_scale, Preferences::most_scale);
  if (json.contains("right_width"))
    read.right_width = std::clamp(json["right_width"].get<float>(), 0.0F, 4000.0F);
  read.source_shares = json.value("source_shares", read.source_shares);
  for (auto& [tab, share] : read.source_shares) share = std::clamp(share, 0.08F, 0.9F);
  read.recent = json.value("recent", read.recent);
  return read;
}

}  // namespace

void Preferences::remember(const std::string& path) {
  constexpr std::size_t most_recent = 6;
  const std::string whole = std::filesystem::absolute(path).lexically_normal();
  std::erase(recent, whole);
  recent.insert(recent.begin(), whole);
  recent.resize(std::min(recent.size(), most_recent));
}

PreferenceFile::PreferenceFile() : PreferenceFile(usual_path()) {}

PreferenceFile::PreferenceFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code failure;
  if (!std::filesystem::exists(path_, failure)) return;
  try {
    Progress unwatched;
    const auto json = nlohmann::json::parse(to_utf8(read_file(path_, unwatched)));
    if (json.at("version").get<double>() <= preferences_version) {
      saved_ = preferences_from(json);
      return;
    }
    warning_ = fmt::format(
        "{} is from a newer Warpwalk. It is left as it is, and changes will not be remembered.",
        std::exchange(path_, "").string());
  } catch (const Error& error) {
    warning_ = error.what();
    path_.clear();
  } catch (const nlohmann::json::exception&) {
    const std::string aside = path_.string() + ".damaged";
    std::filesystem::rename(path_, aside, failure);
    warning_ =
        failure ? fmt::format("{} is damaged, and cannot be renamed: {}.",
                              std::exchange(path_, "").string(), failure.message())
                : fmt::format("Your preferences were damaged. The file was renamed to {}.", aside);
  }
}

void PreferenceFile::save(const Preferences& preferences) {
  if (preferences == saved_ || path_.empty()) return;
  saved_ = preferences;
  nlohmann::json json = {{"version", preferences_version},
                         {"theme", saved_.light ? "light" : "dark"},
                         {"motion", saved_.motion},
                         {"toured", saved_.toured},
                         {"source_shares", saved_.source_shares},
                         {"recent", saved_.recent}};
  if (saved_.scale) json["scale"] = *saved_.scale;
  if (saved_.right_width) json["right_width"] = *saved_.right_width;
  try {
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(path_.parent_path(), reported_by_the_write);
    write_file(path_, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  } catch (const Error& error) {
    warning_ = fmt::format("{} Your preferences will not be remembered.", error.what());
    path_.clear();
  }
}

}  // namespace warpwalk
