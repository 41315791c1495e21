// A run at one step, as a query sees it on the worker's thread.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "app/state/state.hpp"
#include "app/worker/alignment.hpp"
#include "gpu/analysis/statistics.hpp"

namespace warpwalk {

/// Some neighbouring cells of a buffer, on the host.
struct Cells {
  int buffer = -1;
  int first = 0;
  std::vector<Value> values;

  int end() const { return first + static_cast<int>(values.size()); }
  /// Null for a cell that is not among them.
  const Value* at(int index) const {
    return index >= first && index < end() ? &values[index - first] : nullptr;
  }
};

/// The buffer that a step is mainly about: the first that it can write, or else the input.
/// With `tags`, it is the one that rides along with that.
int main_buffer(const Timeline& timeline, int step, bool tags = false);

/// The buffer called `name`, or the step's main one if there is none.
int buffer_to_show(const Timeline& timeline, int step, const std::string& name);

/// Nothing if the cell does not exist at `step`.
std::optional<CellId> find_cell(const Timeline& timeline, int step,
                                const std::optional<NamedCell>& cell);

class QueryContext {
 public:
  QueryContext(Device& device, Progress& progress, const LabConfig& config)
      : analysis(device, progress, config), alignment(analysis.timeline()) {}

  RunAnalysis analysis;
  const Alignment alignment;
  int step = 0;

  const Timeline& timeline() const { return analysis.timeline(); }
  RunSource& source() { return analysis.source(); }
  Tracer& tracer() { return analysis.tracer(); }
  Device& device() { return source().device(); }

  int length(int buffer) const {
    return buffer < 0 ? 0 : std::max(timeline().length(step, buffer), 0);
  }
  BufferView view(int buffer) { return source().view(step, buffer); }
  Cells cells(int buffer, int first, int count) {
    return {buffer, first, source().read(step, buffer, first, count)};
  }
  /// Remembered, for as long as the buffer's bytes stay the same.
  Summary summary(int buffer, int field);

 private:
  std::map<std::tuple<int, int, int>, Summary> summaries_;
};

}  // namespace warpwalk
