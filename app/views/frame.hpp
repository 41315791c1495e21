// What every view and panel draws from in one frame.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/state/session.hpp"
#include "app/ui/gui.hpp"
#include "app/ui/widgets.hpp"
#include "app/worker/queries/array.hpp"
#include "app/worker/queries/findings.hpp"
#include "app/worker/queries/selection.hpp"

namespace warpwalk {

/// What the mouse is over. One panel sets it, and the others highlight it in the next frame.
struct Pointing {
  struct Plane {
    Box cell;
    int axis;
    float position;
  };

  std::optional<Place> line;
  std::vector<Place> lines_of_cell;
  std::optional<Plane> plane;
};

class Frame {
 public:
  /// The session must have a run to show.
  Frame(State& chosen, Session& shown, Gui& gui, Pointing earlier);

  State& state;
  Session& session;
  const RunInfo& run_info;
  const Timeline& timeline;
  const int step;
  const float scale;
  /// The eased progress of the animation into this step, from 0 to 1.
  const float blend;
  const Pointing pointed;
  Pointing pointing;
  bool revealing = false;  ///< The views should scroll to the selection in this frame.

  /// As the frame began. A click may have changed or cleared `state.selection` since.
  const std::optional<CellId> selected;
  const Reply<LinkQuery> link;
  const bool is_checked;
  /// With a wrong result for each buffer that differs from its expected file.
  Reply<FindingsQuery> findings;

  /// Whether the run that is shown belongs to the state's source, and not to an earlier one.
  bool is_current() const { return session.spec().source == state.spec.source; }
  /// A suffix for a time that was not measured on this machine's GPU.
  std::string where_timed() const;
  /// Null at step 0.
  const Stage* stage() const { return step > 0 ? &timeline.stage_of(step) : nullptr; }

  /// Whether it is the selected cell, or is linked to it.
  bool is_selected(CellId cell) const;
  /// The findings of this step.
  std::vector<const Finding*> findings_here() const;
  /// Whether a finding of this step is about the cell.
  bool has_finding(CellId cell) const;
  /// The colour of the selection's outline: red if the cell has a finding.
  Colour selection_colour() const {
    return selected && has_finding(*selected) ? theme::finding : theme::selection;
  }
  void select(CellId cell) {
    state.select(NamedCell{run_info.buffer(cell.buffer).name, cell.index});
  }
  /// Whether an access was made by the line under the mouse, or by the chosen thread.
  bool is_highlighted(const Touch& touch) const;
  /// Reports that the mouse is over a cell, so that its source lines are highlighted.
  void point_at(int index, const std::vector<Touch>& touches);

  /// How the selected cell got its value, once that is known.
  Reply<PastQuery> past() const;
  Reply<FutureQuery> future() const;
  /// The input cell to change so that `cell` changes, if its value is a plain copy of one.
  std::optional<CellId> editable_origin(CellId cell) const;

  void show(const std::shared_ptr<const Picture>& picture, Rect box,
            Colour tint = rgb(0xFFFFFF)) const;
  /// Converts a length in layout units to whole pixels.
  int pixels(float length) const;

 private:
  void add_wrong_results();

  gl::Textures& textures_;
  std::shared_ptr<const Findings> all_findings_;
};

}  // namespace warpwalk
