// Exports from the window, by running `warpwalk render` on the view that is on show. The window
// stays alive meanwhile, and an export from either is the same.
#pragma once

#include "app/io/child.hpp"
#include "app/panels/dialogs.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

class Exporter {
 public:
  /// `lesson` is the name or the file of the one in hand, or empty.
  void offer(Dialogs& dialogs, const State& state, const Session& session,
             const std::string& lesson);

  bool busy() const { return child_.has_value(); }
  void cancel(State& state);
  /// Shows the progress over `views`, and gives notice of the end.
  void draw(State& state, Rect views);

 private:
  bool draw_choices(Dialogs& dialogs, Rect box);
  std::vector<std::string> command(const std::string& path) const;

  ViewArguments viewpoint_;
  std::string lesson_;
  std::string device_;
  std::vector<std::string> views_;  ///< The first stands for all that are on show.
  int kind_ = 0;
  int view_ = 0;
  bool light_ = false;
  std::string resolution_;
  std::string steps_;
  std::string path_;
  std::optional<Child> child_;
};

}  // namespace warpwalk
