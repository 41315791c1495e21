// What floats over the window: the file chooser, the list of keys, a notice, and long work.
#pragma once

#include <functional>
#include <optional>

#include "app/panels/file_dialog.hpp"
#include "app/state/session.hpp"

namespace warpwalk {

class Dialogs {
 public:
  void open_input();
  void save_picture(const State& state, int step);
  void save_buffer(Session& session, const std::string& buffer, int step);
  void save_text(std::string title, std::string suggested, std::string text);
  void toggle_help() { help_ = !help_; }

  bool is_open() const { return help_ || chooser_; }
  void close();
  /// Notices and progress go over `views`, and the rest over the whole `screen`.
  void draw(State& state, Session& session, Rect screen, Rect views);

  /// Where a picture of this frame is to be saved. Nothing floats in that frame.
  std::optional<std::filesystem::path> take_picture_path() {
    return std::exchange(picture_due_, std::nullopt);
  }

 private:
  using Use = std::function<void(State&, const std::filesystem::path&)>;

  void choose_file(std::string title, std::string suggested, Use use);

  bool help_ = false;
  std::optional<FileDialog> chooser_;
  Use use_;
  std::filesystem::path folder_ = ".";
  std::optional<std::filesystem::path> picture_chosen_;
  std::optional<std::filesystem::path> picture_due_;
};

void draw_progress(Rect box, const Worker::Labour& labour);

}  // namespace warpwalk
