// A run at one step, as a query sees it on the worker's thread.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "app/sources/spec.hpp"
#include "app/worker/alignment.hpp"
#include "app/worker/buffers.hpp"
#include "app/worker/camera.hpp"
#include "app/worker/zoom.hpp"
#include "gpu/analysis/run_analysis.hpp"
#include "gpu/analysis/statistics.hpp"

namespace warpwalk {

struct QueryCache;

/// A contiguous range of a buffer's cells, on the host.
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

class QueryContext {
 public:
  QueryContext(Spec of, std::unique_ptr<RunSource> run);

  const Spec spec;
  RunAnalysis analysis;
  const Alignment alignment;
  int step = 0;
  std::optional<WarpLine> line;  ///< Within the step.

  void go_to(const Position& at) {
    step = at.step;
    line = at.line;
  }
  Position position() const { return line ? Position(step, *line) : Position(step); }
  const RunInfo& run_info() const { return analysis.run_info(); }

  const Timeline& timeline() const { return analysis.timeline(); }
  RunSource& source() { return analysis.source(); }
  Tracer& tracer() { return analysis.tracer(); }
  Device& device() { return source().device(); }

  int length(int buffer) const {
    return buffer < 0 ? 0 : std::max(timeline().length(step, buffer), 0);
  }
  BufferView view(int buffer) { return source().shown_view(position(), buffer); }
  Cells cells(int buffer, int first, int count) {
    return {buffer, first, source().read(position(), buffer, first, count)};
  }
  /// Cached until the buffer's bytes change.
  Summary summary(int buffer, int field);
  /// The same at the end of any step.
  Summary summary_after(int at_step, int buffer, int field);
  QueryCache& cache() { return *cache_; }

 private:
  std::shared_ptr<QueryCache> cache_;
};

}  // namespace warpwalk
