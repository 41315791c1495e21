// Asks for a file: with the desktop's own dialog if there is one, or else with one in the window.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/panels/desktop_file_dialog.hpp"
#include "app/ui/rect.hpp"

namespace warpwalk {

class FileDialog {
 public:
  struct Outcome {
    bool closed = false;
    std::optional<std::filesystem::path> path;
  };

  /// With a `suggested` name it is for saving, and asks before it replaces a file,
  /// unless the file is one that it `appends` to.
  FileDialog(std::string title, const std::filesystem::path& folder, std::string suggested,
             bool appends);

  /// The size of the box that `draw` needs.
  Vec2 size() const { return desktop_ ? Vec2(640, 120) : Vec2(640, 520); }
  Outcome draw(Rect box);
  const std::filesystem::path& folder() const { return folder_; }

 private:
  struct Entry {
    std::string name;
    bool is_folder;
  };

  void enter(const std::filesystem::path& folder);
  Outcome choose(const std::string& name);
  Outcome wait_for_desktop(Rect box);
  std::optional<std::string> draw_entries(Rect list);

  std::string title_;
  bool saving_;
  bool appends_;
  std::string name_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string warning_;
  std::filesystem::path warned_of_;
  double scroll_ = 0;
  bool focus_ = true;
  std::optional<DesktopFileDialog> desktop_;
};

}  // namespace warpwalk
