// Exports from the window by running `warpwalk render` on a snapshot of what it shows. The window
// stays usable meanwhile, and the result is the same as from the command line.
#pragma once

#include "app/io/temporary_folder.hpp"
#include "app/lessons/lesson.hpp"
#include "app/panels/dialogs.hpp"
#include "app/views/view_area.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

class Exporter {
 public:
  /// `lesson` is the one that is open, or null.
  void offer(Dialogs& dialogs, const State& state, Session& session, const ViewArea& view_area,
             const Lesson* lesson);

  bool busy() const { return child_.has_value(); }
  void cancel(State& state);
  /// Shows the progress over `views`, and a notice when it ends.
  void draw(State& state, Rect views);

 private:
  /// Returns whether the user has pressed Export.
  bool draw_choices(Rect box);
  /// Has the worker write the snapshot, and then starts the command.
  void start(Session& session, const RunInfo* second, const std::string& path);
  void stop();
  std::vector<std::string> command(const std::string& path) const;

  ViewArguments arguments_;
  std::optional<Lesson> lesson_;
  std::string device_;
  std::vector<std::string> views_;  ///< The first entry means all the visible views.
  int kind_ = 0;
  int view_ = 0;
  bool light_ = false;
  std::string resolution_;
  std::string steps_;
  std::string path_;
  std::shared_ptr<const TemporaryFolder> snapshot_folder_;
  std::optional<Child> child_;
};

}  // namespace warpwalk
