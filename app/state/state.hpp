// All that the user has chosen to see. Panels and views change it, and draw from it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/sources/code/compile_error.hpp"
#include "app/sources/spec.hpp"
#include "app/state/directive.hpp"
#include "app/state/line_move.hpp"
#include "app/state/playback.hpp"
#include "app/state/view_set.hpp"
#include "app/worker/buffers.hpp"
#include "app/worker/camera.hpp"
#include "app/worker/zoom.hpp"
#include "gpu/analysis/findings.hpp"

namespace warpwalk {

/// The block, warp and thread whose work is shown.
struct ThreadChoice {
  std::int64_t block = 0;
  int warp = 0;
  std::optional<int> thread;  ///< Within the block.
};

enum class InspectorTab : std::uint8_t { cell, buffers, table, thread, findings };

/// When the checker runs. All but `always` run it only at sizes where it is quick.
enum class Checking : std::uint8_t { if_broken, if_quick, always };

/// A message over the views, until it is dismissed or outdated.
struct Notice {
  std::string text;
  bool is_error = false;
};

/// The cell that a finding marks: its own, or the nearest that exists.
std::optional<CellId> marked_cell(const Finding& finding, const Timeline& timeline);

/// Steps that are named by phase, and so can be found only once the run exists.
struct PendingSteps {
  std::optional<Directive> step;
  std::optional<Directive> play;  ///< The step to play up to.
};

/// A file with what a buffer should hold.
struct Expectation {
  std::string buffer;
  std::string path;
  std::optional<int> step;  ///< `nullopt` for the last step.

  bool operator==(const Expectation&) const = default;
};

struct State {
  Spec spec;
  std::optional<SecondRun> against;  ///< The second run of a comparison.
  /// These two are not part of the spec, so that changing them does not run the source again.
  std::vector<Expectation> expected;
  std::optional<double> tolerance;  ///< `nullopt` for the defaults.
  Playback playback;
  PendingSteps pending;
  /// A lesson's question is open, so later steps must not be shown or reached.
  bool future_hidden = false;

  std::optional<NamedCell> selection;
  bool revealing = false;  ///< Set by `reveal`, until the views have scrolled to the selection.
  bool follow_forwards = false;  ///< The selected value is also traced forwards.
  bool trace_fully = false;      ///< Trace back to the input, even in a large run.
  ThreadChoice threads;
  std::vector<LineMove> line_moves;  ///< Oldest first. The line itself is in `playback`.
  std::string variable;              ///< Of the chosen thread. If empty, the one last changed.
  bool shows_ptx = false;

  std::optional<ViewSet> views;               ///< `nullopt` shows the run's default views.
  std::optional<ViewSet> views_without_warp;  ///< What closing the warp view goes back to.
  /// Shown in the array view and the table. If empty, the one that the step writes.
  std::string buffer;
  int field = 0;
  Zoom zoom;
  Camera camera;
  float spread = 0;
  bool colours_reads = false;  ///< The matrix view colours a cell by how often it is read.
  std::string gpu;  ///< The model that occupancy is worked out for. If empty, this machine's GPU.
  InspectorTab tab = InspectorTab::cell;
  bool speed = false;  ///< The speed panel replaces the views.
  Checking checking = Checking::if_broken;
  bool measure_all = false;  ///< Every launch is timed, even in a large run.

  std::optional<Notice> notice;
  std::string columns_in_question;  ///< The file whose columns the user is being asked for.
  std::shared_ptr<const CompileError> compile_error;  ///< From the latest save of the user's file.
  const Source* opened = nullptr;  ///< The user's latest file, which has a tab beside the labs.
  std::map<const Source*, Spec>
      remembered_specs;  ///< The last spec of each lab that the user has left.

  /// Runs `work`, and shows an `Error` that it throws as a notice.
  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const DeviceLost&) {
      throw;
    } catch (const Error& error) {
      report_error(error);
    }
  }
  void report_error(const std::exception& error);

  /// Changes a setting, or shows a notice if the value is invalid.
  void change(const std::string& setting, std::string_view text);
  void select(std::optional<NamedCell> cell);
  /// Selects a cell, and makes the views and the table scroll to it.
  void reveal(const NamedCell& cell);
  /// Applies a fault, or removes it if null, and shows the findings tab.
  void set_fault(const Fault* fault);
  /// Goes to a finding's step, cell, thread and line.
  void go_to(const Finding& finding, const Timeline& timeline);
  /// Goes to the `pending` steps, and clears them. Throws `BadInput` if the run has no such step.
  void go_to_pending(const RunInfo& run_info);
  void switch_to(const Source& source);
  /// Switches to a copy or a later version of the lab, and keeps the step and the views.
  void adopt(const Source& source);
  /// Opens a recording, a user's code or a data file. It switches labs if this one cannot use the
  /// data.
  void open_file(const std::string& path);
  /// Halves or doubles a generated input, up to `largest` if that is known.
  void scale_size(double factor, std::optional<int> largest);
};

}  // namespace warpwalk
