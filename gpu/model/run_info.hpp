// All that is known of a recorded run without touching its buffers. It never changes.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/trace.hpp"
#include "gpu/labs/catalogue.hpp"
#include "gpu/labs/saved.hpp"

namespace warpwalk {

/// The steps of (first - 1, last] on the timeline.
struct Phase {
  std::string title;
  int first;
  int last;
};

struct RunInfo {
  const Lab* lab;
  Settings settings;
  std::shared_ptr<const Timeline> timeline;
  std::optional<std::array<double, 3>> origin;  ///< What has been taken off every coordinate.
  std::vector<std::string> notes;
  int largest_size;
  std::vector<std::string> available_columns;  ///< A table's numeric columns,
  std::vector<std::string> chosen_columns;     ///< and those that were read.

  SpatialOverlays overlays;
  const Fault* fault = nullptr;
  std::vector<const SourceFile*> files;   ///< None for a recording.
  std::shared_ptr<const SavedRun> saved;  ///< Null but for a recording.
  std::string printed;                    ///< By a user's code.

  std::vector<std::string> labels;  ///< By step.
  std::vector<Phase> phases;

  bool has_reference() const {
    return saved != nullptr ? saved->verdict.has_value() : bool(lab->check_result);
  }
  /// "bitonic global", or the name of the user's file.
  std::string title() const;
  int steps() const { return timeline->steps(); }
  const BufferInfo& buffer(int id) const { return timeline->buffers[id]; }
  /// "keys[8]", or "tile[3] of block 2".
  std::string cell_name(int step, CellId cell) const;
  /// As a kernel would write it: "tile[3]".
  std::string local_cell_name(int step, CellId cell) const;
  const SourceFile& source() const { return *files.front(); }
  const SourceFile& source(Place place) const;
  /// "line 14", with " of keep.cuh" if that is not in the variant's own file.
  std::string line_name(Place place) const;

  /// `trace` may be null. If it is the whole of the step's launch, the words can count threads.
  StepText word(int step, const Trace* trace) const;

  /// Fills `labels` and `phases`.
  void name_steps();

 private:
  std::string step_name(int step) const;
};

}  // namespace warpwalk
