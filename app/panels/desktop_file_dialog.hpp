// The desktop's own file dialog, through the XDG desktop portal. The window keeps drawing
// meanwhile.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <thread>

namespace warpwalk {

class DesktopFileDialog {
 public:
  struct Answer {
    bool was_shown = false;                     ///< False if the desktop has no file dialog.
    std::optional<std::filesystem::path> path;  ///< `nullopt` if the user cancelled.
  };

  /// False outside a desktop session. Under ssh -X, the portal would use another screen or none.
  static bool may_exist();

  /// With a `suggested` name it is for saving. `answered` is called on another thread.
  DesktopFileDialog(std::string title, const std::filesystem::path& folder, std::string suggested,
                    std::function<void()> answered);

  /// `nullopt` while the dialog is open. Destroying this object closes the dialog.
  std::optional<Answer> answer() const;

 private:
  std::shared_future<Answer> answer_;
  std::jthread thread_;
};

}  // namespace warpwalk
