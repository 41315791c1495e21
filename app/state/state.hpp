// All that the user has chosen to see. Panels and views change it, and draw from it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/sources/own/compile_error.hpp"
#include "app/sources/spec.hpp"
#include "app/state/directive.hpp"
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

/// When the checker runs. All but the last wait for a size at which it is quick.
enum class Checking : std::uint8_t { if_broken, if_quick, always };

/// A message over the views, until it is dismissed or outdated.
struct Notice {
  std::string text;
  bool is_error = false;
};

/// The cell that a finding marks: its own, or the nearest that exists.
std::optional<CellId> marked_cell(const Finding& finding, const Timeline& timeline);

/// Steps that are named by their phases, and so wait for their run.
struct PendingSteps {
  std::optional<Directive> step;
  std::optional<Directive> play;  ///< Plays on to this one.
};

struct State {
  Spec spec;
  std::optional<SecondRun> against;  ///< The run that stands beside this one.
  Playback playback;
  PendingSteps pending;
  /// A question is open: nothing past the step on show may be seen or reached.
  bool future_hidden = false;

  std::optional<NamedCell> selection;
  bool revealing = false;        ///< From `reveal` until the views have done so.
  bool follow_forwards = false;  ///< The selected value is followed into the future too.
  bool trace_fully = false;      ///< Back to the input, even in a large run.
  ThreadChoice threads;

  std::optional<ViewSet> views;  ///< Nothing for those that suit the run.
  std::string buffer;            ///< In the array view and the table; empty to follow the writes.
  int field = 0;
  Zoom zoom;
  Camera camera;
  float spread = 0;
  InspectorTab tab = InspectorTab::cell;
  bool speed = false;  ///< The speed panel stands in the place of the views.
  Checking checking = Checking::if_broken;
  bool measure_all = false;  ///< Every launch is timed, even in a large run.

  std::optional<Notice> notice;
  std::string columns_in_question;  ///< The file whose columns the user is being asked for.
  std::shared_ptr<const CompileError> compile_error;  ///< Of the user's file as it was last saved.
  const Source* opened =
      nullptr;  ///< The latest file of the user's, which has a tab beside the labs.
  std::map<const Source*, Spec> left_specs;  ///< What each other lab was left at.

  /// Does `work`, or gives notice of the `Error` that stops it.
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

  /// Changes a setting, or gives notice of why it cannot be.
  void change(const std::string& setting, std::string_view text);
  void select(std::optional<NamedCell> cell);
  /// Selects a cell, and has the views and the table bring it into sight.
  void reveal(const NamedCell& cell);
  /// Puts a fault in, or takes it out, and shows what the checker makes of that.
  void set_fault(const Fault* fault);
  /// Goes to a finding's step, cell and thread.
  void go_to(const Finding& finding, const Timeline& timeline);
  /// Goes where the cue says, once. Throws `BadInput` if the run has no such step.
  void go_to_pending(const RunInfo& run_info);
  void switch_to(const Source& source);
  /// Goes over to a copy or a later version of the lab, and keeps the step and the views.
  void adopt(const Source& source);
  /// Opens a recording or a user's code; or reads data, in another lab if this one has no use for
  /// it.
  void open_file(const std::string& path);
  /// Halves or doubles a generated input, up to `largest` if that is known.
  void scale_size(double factor, std::optional<int> largest);
};

}  // namespace warpwalk
