// Where the network view's columns, comparators and rows go.
#pragma once

#include <string>
#include <vector>

#include "app/views/frame.hpp"
#include "app/worker/queries/network.hpp"

namespace warpwalk {

/// Consecutive columns whose strides do not grow: in a bitonic sort, one merge.
struct NetworkGroup {
  int first;
  int last;
  std::string title;
};

/// Rows that a group's comparators connect, and that it leaves in order.
struct SortedRun {
  int first_row;
  int last_row;
  bool rising;
};

std::vector<NetworkGroup> groups_of(const RunInfo& run, const NetworkQuery::Answer& network);
std::vector<SortedRun> sorted_runs(const NetworkQuery::Answer& network, const NetworkGroup& group,
                                   const Field& field);

/// "8", "2¹⁰", or for a mirrored column its run's length after `mirror`.
std::string stride_label(const NetworkColumn& column, std::string_view mirror);

class NetworkLayout {
 public:
  struct Column {
    float left = 0;
    float right = 0;
    float open = 0;  ///< From 0 to 1, as it makes room for the keys before and after it.
    float run_width = 0;
    std::string label;  ///< Its stride; empty if the labels of all columns do not fit.
    int lane_count = 1;
    std::vector<int> lanes;  ///< By comparator. Two that overlap are in different lanes.
  };

  NetworkLayout(const Frame& frame, const NetworkQuery::Answer& network, Rect area);

  Rect area() const { return area_; }
  const std::vector<NetworkGroup>& groups() const { return groups_; }
  const Column& column(int index) const { return columns_[index]; }
  float row_height() const { return area_.height() / static_cast<float>(network_.rows.size()); }
  float lane_width() const { return lane_width_; }
  float y_of_row(int row) const {
    return area_.top + (static_cast<float>(row) + 0.5F) * row_height();
  }
  /// Of any cell. One that is out of view is just beyond the edge.
  float y_of_cell(int cell) const;
  /// The y of its low and high ends. It is a short stub if one of its cells is out of view.
  std::pair<float, float> ends_of(const Comparator& pair) const;
  float x_of(int index, int comparator) const;
  float middle(int index) const;
  /// The box of a row's key before a column, or after it.
  Rect key_box(int index, int row, bool after) const;
  /// The room for the sorted runs, after the last column of a group.
  Rect run_box(int index) const;

 private:
  void assign_lanes();

  const NetworkQuery::Answer& network_;
  Rect area_;
  std::vector<NetworkGroup> groups_;
  std::vector<Column> columns_;
  float key_width_;
  float lane_width_ = 0;
};

}  // namespace warpwalk
