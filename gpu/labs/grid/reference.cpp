// Checks a grid by counting each cell's points, with no sort.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

using Steps = std::array<int, 3>;

Mismatch compare(const RunBuffers& run, const char* name, const std::vector<int>& expected) {
  const std::vector<int> actual = run.result<int>(name);
  if (actual.size() != expected.size())
    return fmt::format("{} has {} values, and should have {}.", name, actual.size(),
                       expected.size());
  const auto [wrong, right] = std::ranges::mismatch(actual, expected);
  if (wrong == actual.end()) return std::nullopt;
  return fmt::format("{}[{}] is {}, and should be {}.", name, wrong - actual.begin(),
                     run.text(name, wrong - actual.begin()), *right);
}

class GridCheck {
 public:
  explicit GridCheck(const RunBuffers& run) : run_(run) {
    const std::vector<double> low = run.settings().numbers("box");
    const double cell = run.settings().number("cell");
    std::ranges::transform(run.settings().numbers("sides"), sides_.begin(),
                           [](double side) { return static_cast<int>(side); });
    counts_.resize(number_of({0, 0, sides_[2]}));
    const auto points = run.input<std::array<float, 3>>("points");
    places_.reserve(points.size());
    for (const auto& point : points) {
      run.pace(places_.size(), points.size());
      Steps& steps = places_.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
        steps[axis] = static_cast<int>(
            std::clamp(std::floor((point[axis] - low[axis]) / cell), 0.0, sides_[axis] - 1.0));
      ++counts_[number_of(steps)];
    }
  }

  Mismatch check_result() const {
    std::vector<int> next(counts_.size());
    std::exclusive_scan(counts_.begin(), counts_.end(), next.begin(), 0);
    const std::vector<int> begins = run_.result<int>("cell_begin");
    const std::vector<int> ends = run_.result<int>("cell_end");
    for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
      run_.pace(cell, counts_.size());
      if (ends.at(cell) - begins.at(cell) != counts_[cell] ||
          (counts_[cell] > 0 && begins[cell] != next[cell])) {
        return fmt::format("Cell {} does not have the range of its {} points.", cell,
                           counts_[cell]);
      }
    }
    const int least = run_.settings().whole("min-neighbours");
    std::vector<int> cells;
    std::vector<int> order(places_.size());
    std::vector<int> neighbours;
    std::vector<int> kept;
    for (std::vector<int>* list : {&cells, &neighbours, &kept}) list->reserve(places_.size());
    for (int point = 0; point < std::ssize(places_); ++point) {
      run_.pace(point, places_.size());
      order[next[cells.emplace_back(number_of(places_[point]))]++] = point;
      if (neighbours.emplace_back(points_around(places_[point]) - 1) >= least)
        kept.push_back(point);
    }
    for (const auto& [name, expected] : {std::pair("cell", &cells),
                                         {"order", &order},
                                         {"neighbours", &neighbours},
                                         {"kept", &kept}}) {
      if (Mismatch mismatch = compare(run_, name, *expected)) return mismatch;
    }
    return std::nullopt;
  }

 private:
  int number_of(Steps steps) const {
    return (steps[2] * sides_[1] + steps[1]) * sides_[0] + steps[0];
  }

  int points_around(Steps at) const {
    int count = 0;
    for (int z = std::max(at[2] - 1, 0); z < std::min(at[2] + 2, sides_[2]); ++z) {
      for (int y = std::max(at[1] - 1, 0); y < std::min(at[1] + 2, sides_[1]); ++y) {
        for (int x = std::max(at[0] - 1, 0); x < std::min(at[0] + 2, sides_[0]); ++x)
          count += counts_[number_of({x, y, z})];
      }
    }
    return count;
  }

  const RunBuffers& run_;
  Steps sides_{};
  std::vector<Steps> places_;
  std::vector<int> counts_;
};

}  // namespace

Mismatch check_grid(const RunBuffers& run) { return GridCheck(run).check_result(); }

}  // namespace warpwalk
