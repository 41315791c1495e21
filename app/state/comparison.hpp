// Carries out the comparisons that a state asks for, for the commands and for the window.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/state/state.hpp"
#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/analysis/comparison.hpp"
#include "gpu/raster/difference_map.hpp"

namespace warpwalk {

constexpr double default_float_tolerance = 1e-5;

/// Throws `BadInput` unless it is a finite number that is not negative.
double parse_tolerance(std::string_view text);

/// Compares a buffer with its file. `usual_step` is for an expectation that names no step.
BufferComparison compare_with_file(RunSource& run, const Expectation& expectation, int usual_step,
                                   std::optional<double> tolerance,
                                   std::vector<std::string>& notes);

/// Starts the second run, and compares the two. If `only` is not empty, it names the one buffer.
RunComparison compare_with_run(RunSource& run, const Spec& spec, const SecondRun& second_run,
                               std::optional<double> tolerance, RunLoader& loader,
                               const std::string& only = "");

/// Comparisons that are ready to be drawn.
struct DrawableComparisons {
  struct Item {
    BufferComparison compared;
    std::shared_ptr<const DifferenceMap> map;  ///< Null if there is nothing to draw.
  };

  std::vector<Item> items;  ///< Those that differ come first.
  std::vector<std::string> notes;
  bool every_step = false;
  std::string problem;  ///< Why nothing could be compared.
};

struct ExpectedQuery {
  using Answer = DrawableComparisons;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  explicit ExpectedQuery(const State& state);

  std::vector<Expectation> expected;
  std::optional<double> tolerance;
  /// Of each file, so that one that has been saved again is read again.
  std::vector<std::filesystem::file_time_type> saved_at;

  bool operator==(const ExpectedQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct AgainstQuery {
  using Answer = DrawableComparisons;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  SecondRun second_run;
  std::optional<double> tolerance;
  /// Only the worker uses it. With it, a new tolerance does not read or run a file again.
  std::shared_ptr<RunLoader> loader;

  bool operator==(const AgainstQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct DifferencePictureQuery {
  using Answer = std::shared_ptr<const Picture>;
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::run;

  std::shared_ptr<const DifferenceMap> map;
  DifferenceMap::Window across;
  DifferenceMap::Window down;
  std::vector<Colour> colours;

  bool operator==(const DifferencePictureQuery&) const = default;
  Answer answer(QueryContext& context) const {
    return std::make_shared<Picture>(map->draw(context.device(), across, down, colours));
  }
};

}  // namespace warpwalk
