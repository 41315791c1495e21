// All that is known of a run without reading its buffers. It never changes.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/base/settings.hpp"
#include "gpu/model/costs.hpp"
#include "gpu/model/events.hpp"
#include "gpu/model/finding.hpp"
#include "gpu/model/overlays.hpp"
#include "gpu/model/source_file.hpp"

namespace warpwalk {

/// What a run's source can provide. Views and panels ask this, never what kind of source it is.
struct Capabilities {
  bool trace = false;      ///< The accesses of threads, and the reads behind each write.
  bool lines = false;      ///< The buffers at a line within a step.
  bool reference = false;  ///< A check of the final result.
  bool launches = false;   ///< Each stage's launch configuration and work, as well as its effect.
  bool editable = false;   ///< The same run on a changed input, or with other settings.
};

/// The steps of (first - 1, last] on the timeline.
struct Phase {
  std::string title;
  int first;
  int last;
};

struct StepText {
  std::string label;  ///< A word or two, for a row of the flow view.
  /// One sentence. Text in [brackets] gets the colour of reads, and text in {braces} that of
  /// writes.
  std::string caption;
  std::string phase;  ///< If empty, the variant's phase title is used, or else the step's name.
};

/// Replaces the brackets and braces in `text`, which would colour a caption, with parentheses.
std::string as_caption(std::string text);

/// A caption without its colour markup.
std::string plain_caption(std::string caption);

/// A known bug that has been put into the code.
struct FaultText {
  std::string name;
  std::string summary;
  std::string explanation;  ///< The symptom, the cause and the fix.
};

/// A file's contents when the run read it. The file on disk may have changed since.
struct DataFile {
  std::string path;
  /// Passes the bytes to a callback in pieces. Any thread may call it.
  std::function<void(const std::function<void(std::string_view)>&)> read;
};

/// What a whole program was given, and what it gave back.
struct ProgramInfo {
  struct Output {
    int step;  ///< It was printed after this step.
    std::string text;
    bool is_error;  ///< Standard error, and not standard output.
  };

  std::vector<std::string> arguments;
  std::vector<Output> output;
  std::optional<int> status;  ///< `nullopt` if the recording ends before the program did.
  DataFile recording;         ///< All that it did, as a file of version 2.
};

struct RunInfo {
  std::string name;         ///< "bitonic", or a file's name.
  std::string title;        ///< "Bitonic sort", or a file's name.
  std::string algorithm;    ///< The lab that ran, if it is known; otherwise `name`.
  std::string variant;      ///< Empty if `name` is enough.
  std::string description;  ///< Where the run comes from, if its settings do not show that.
  Capabilities can;
  Settings settings;
  std::shared_ptr<const Timeline> timeline;
  std::vector<const SourceFile*> files;     ///< Empty if the code is not known.
  std::shared_ptr<const void> files_owner;  ///< Null if they live until the program ends.
  std::optional<DataFile> data_file;
  const FaultText* fault = nullptr;
  std::vector<std::string> notes;
  std::string printed;  ///< What the user's code printed.
  std::optional<ProgramInfo> program;

  /// The device on which a saved run was made; empty if unknown. `nullopt` for a live run.
  std::optional<std::string> ran_on;
  Costs stored_costs;           ///< The costs that were measured when it ran.
  std::vector<Finding> errors;  ///< The errors that occurred when it ran.
  /// It has only the input of a run that is still being recorded, and so no count of steps.
  bool is_partial = false;
  /// Whether it can be traced, timed and checked as a whole without making the user wait.
  bool is_quick = true;
  bool is_quick_to_check = true;  ///< If false, the window's checker waits to be asked.
  /// If false, the window does not wait to learn whether a cell that holds the fill was written.
  bool is_quick_to_settle = true;

  int largest_size = 0;
  std::vector<std::string> available_columns;   ///< All the numeric columns of a table.
  std::vector<std::string> chosen_columns;      ///< The columns that were read.
  std::optional<std::array<double, 3>> origin;  ///< What has been subtracted from every coordinate.
  SpatialOverlays overlays;

  /// The trace may be null. If it covers the step's whole launch, the text can count threads.
  std::function<StepText(const RunInfo&, int step, const Trace*)> describer;
  std::vector<std::string> labels;  ///< By step.
  std::vector<Phase> phases;

  /// "bitonic global", or a file's name.
  std::string full_name() const { return variant.empty() ? name : name + " " + variant; }
  int steps() const { return timeline->steps(); }
  const BufferInfo& buffer(int id) const { return timeline->buffers[id]; }
  /// "keys[8]", or "tile[3] of block 2".
  std::string cell_name(int step, CellId cell) const;
  /// As a kernel would write it: "tile[3]".
  std::string local_cell_name(int step, CellId cell) const;
  const SourceFile& main_file() const { return *files.front(); }
  const SourceFile& file_of(Place place) const;
  /// "line 14", with " of keep.cuh" if that is not in the main file.
  std::string line_name(Place place) const;
  StepText describe(int step, const Trace* trace) const { return describer(*this, step, trace); }

  /// Fills `labels` and `phases`.
  void name_steps();
};

}  // namespace warpwalk
