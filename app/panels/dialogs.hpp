// Overlays of the window: the file chooser, other dialogs, notices, and the progress of long work.
#pragma once

#include <functional>
#include <optional>

#include "app/panels/file_dialog.hpp"
#include "app/state/session.hpp"

namespace warpwalk {

class Dialogs {
 public:
  using Use = std::function<void(State&, const std::filesystem::path&)>;
  /// Draws a dialog's contents, and returns whether to close it.
  using Content = std::function<bool(State&, Rect)>;

  /// An `Error` that `use` throws becomes a notice. See `FileDialog` for the rest.
  void choose_file(std::string title, std::string suggested, Use use, bool appends = false);
  void show(std::string title, Vec2 size, Content content);
  void save_picture(const State& state, int step);
  void save_buffer(Session& session, const std::string& buffer, int step);
  void save_recording(const State& state, Session& session);
  void save_text(std::string title, std::string suggested, std::string text);

  bool is_open() const { return modal_ || chooser_; }
  void close();
  /// Notices and progress go over `views`, and the rest over the whole `screen`.
  void draw(State& state, Session& session, Rect screen, Rect views);

  /// The path at which to save a picture of this frame, if any. That frame has no overlays.
  std::optional<std::filesystem::path> take_picture_path() {
    return std::exchange(picture_due_, std::nullopt);
  }

 private:
  struct Modal {
    std::string title;
    Vec2 size;
    Content content;
  };

  std::optional<Modal> modal_;
  std::optional<FileDialog> chooser_;
  Use use_;
  std::filesystem::path folder_ = ".";
  std::optional<std::filesystem::path> picture_chosen_;
  std::optional<std::filesystem::path> picture_due_;
};

void draw_card(Rect box);
void draw_progress(Rect box, const Worker::JobProgress& job_progress);
/// A card in the middle of `views`. Returns whether the user cancels the work.
bool draw_progress_card(Rect views, const Worker::JobProgress& job_progress);

}  // namespace warpwalk
