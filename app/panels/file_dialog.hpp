// A chooser of files, drawn in the window, so that it needs no desktop toolkit.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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

  Outcome draw(Rect box);
  const std::filesystem::path& folder() const { return folder_; }

 private:
  struct Entry {
    std::string name;
    bool is_folder;
  };

  void enter(const std::filesystem::path& folder);
  Outcome choose(const std::string& name);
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
};

}  // namespace warpwalk
