// What a program printed, with the part after the current step dimmed.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "app/ui/rect.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

class OutputList {
 public:
  using Output = std::shared_ptr<const std::vector<ProgramInfo::Output>>;

  explicit OutputList(Output output = nullptr) : output_(std::move(output)) {}

  const Output& output() const { return output_; }
  /// Returns the step of the line that was clicked. It draws only the lines in view.
  std::optional<int> draw(Rect box, int step, bool hides_future);

 private:
  struct Row {
    std::string_view text;
    int step;
    bool is_error;
  };

  void wrap(int columns);

  Output output_;
  std::vector<Row> rows_;
  int columns_ = 0;
  int step_in_sight_ = -1;
  double first_row_ = 0;
};

}  // namespace warpwalk
