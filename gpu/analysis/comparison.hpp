// Compares a run's buffers with expected arrays, or with the buffers of another run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/analysis/array_difference.hpp"
#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// One buffer at one step, and how it differs.
struct BufferComparison {
  std::string name;
  int buffer = 0;
  int step = 0;
  std::string reference;  ///< The name of the file or of the run that it is compared with.
  ArrayDifference difference;

  /// The first wrong cell, or else the first that was not compared.
  CellId cell() const {
    return {buffer, difference.first ? difference.first->cell : difference.compared};
  }
  /// "c[643]", or "points[3].y".
  std::string cell_name(const CellDifference& cell) const;
  /// "keys[3] is 5 instead of 7", or "keys has 5 cells instead of 6". It must differ.
  std::string first_clause() const;
  /// "32 of 1,024 cells differ, all in row 20", or "All 1,024 cells are equal within 1e-05".
  std::string count_text() const;
  /// All that is known, in a few sentences.
  std::string message() const;
  /// It must differ.
  Finding finding() const;
};

BufferComparison compare_buffer(RunSource& run, int step, int buffer, HostArray expected,
                                std::string reference, Tolerance tolerance);

struct RunComparison {
  /// The buffers that differ at the first step at which any does, and then all that were compared
  /// at the end. Only as many of them as fit in a fixed amount of memory keep their arrays.
  std::vector<BufferComparison> buffers;
  bool every_step = false;  ///< Otherwise only the final results decide whether the runs differ.
  std::vector<std::string> notes;  ///< Sentences on what was compared, and what was not.

  /// Null if the runs are equal.
  const BufferComparison* first_difference() const;
};

struct RunComparisonOptions {
  double tolerance = 0;
  std::string other_name;
  std::string only;  ///< If not empty, the one buffer to compare.
  /// If not empty, and the runs take different steps, the other buffers are their working space.
  std::vector<std::string> results;
};

/// The last step up to which two runs take the same steps, or -1 if they start differently.
int last_common_step(const RunInfo& first, const RunInfo& second);

/// Pairs buffers by name. Throws `BadInput` if the runs have no such pair.
RunComparison compare_runs(RunSource& run, RunSource& other, const RunComparisonOptions& options);

/// The sentence for two runs that do not differ.
inline const char* equal_runs_text(bool every_step) {
  return every_step ? "The two runs are equal in every step and buffer that both have."
                    : "The two runs end with the same values in the buffers that were compared.";
}

/// "1e-05" as "1e-5", and with at most three digits.
std::string format_error(double error);

}  // namespace warpwalk
