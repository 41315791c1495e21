// Finds columns by name or number, or picks likely ones.
#include "app/io/column_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/io/files.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

int find_name(const std::vector<std::string>& names, std::string_view name) {
  const auto exact = std::ranges::find(names, name);
  const auto found =
      exact != names.end() ? exact : std::ranges::find(names, lower_case(name), lower_case);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::vector<int> named_columns(const ReadRequest& request, const std::vector<std::string>& labels) {
  std::vector<int> columns;
  // A name may itself hold a comma.
  const bool is_one_name = find_name(labels, trim(request.columns)) >= 0;
  for (const std::string_view wanted :
       is_one_name ? std::vector{trim(request.columns)} : split(request.columns, ',')) {
    const double number = parse_number(wanted).value_or(0);
    int column = find_name(labels, wanted);
    if (column < 0 && number >= 1 && number <= static_cast<double>(labels.size()) &&
        number == std::trunc(number)) {
      column = static_cast<int>(number) - 1;
    }
    if (column < 0)
      request.refuse(
          fmt::format("it has no column '{}'. Its columns are {}", wanted, listed(labels)));
    columns.push_back(column);
  }
  return columns;
}

std::vector<int> likely_columns(const ReadRequest& request, const std::vector<std::string>& labels,
                                const std::vector<bool>& numeric, std::size_t most) {
  const std::vector<std::vector<const char*>> usual = {
      {"x", "y", "z"}, {"longitude", "latitude"}, {"lon", "lat"}, {"lng", "lat"}};
  std::vector<int> columns;
  for (const auto& axes : usual) {
    for (const char* axis : axes) {
      if (const int column = find_name(labels, axis); column >= 0 && numeric[column])
        columns.push_back(column);
    }
    if (columns.size() >= 2 && request.kind == InputKind::points) return columns;
    columns.clear();
  }
  for (int column = 0; column < std::ssize(numeric) && columns.size() < most; ++column) {
    if (numeric[column]) columns.push_back(column);
  }
  return columns;
}

}  // namespace

std::vector<int> choose_columns(const ReadRequest& request, const std::vector<std::string>& names,
                                const std::vector<bool>& numeric, Input& input) {
  std::vector<std::string> labels;
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    const bool named = column < names.size() && !names[column].empty();
    labels.push_back(named ? names[column] : std::to_string(column + 1));
    if (numeric[column]) input.available_columns.push_back(labels.back());
  }
  std::size_t most = request.kind == InputKind::points      ? 3
                     : request.kind == InputKind::triangles ? 9
                                                            : 1;
  if (request.kind == InputKind::matrix && request.columns.empty())
    most = std::max(most, input.available_columns.size());
  const std::size_t least = request.kind == InputKind::points ? 2 : most;
  std::vector<int> columns = request.columns.empty()
                                 ? likely_columns(request, labels, numeric, most)
                                 : named_columns(request, labels);
  if (columns.size() < least || columns.size() > most) {
    const std::string wanted =
        least < most ? "2 or 3 columns" : counted(static_cast<int>(most), "column");
    request.refuse(fmt::format("this lab reads {} of numbers, and {} {}", wanted,
                               request.columns.empty() ? "there are" : "--columns names",
                               columns.size()));
  }
  for (const int column : columns) input.chosen_columns.push_back(labels[column]);
  input.columns = static_cast<int>(columns.size());
  if (request.columns.empty() && input.available_columns.size() > columns.size()) {
    request.add_note(
        input,
        fmt::format("using {} {}, of {} with numbers", columns.size() == 1 ? "column" : "columns",
                    listed(input.chosen_columns), input.available_columns.size()));
  }
  if (request.columns.empty() && columns.size() == 2 && request.kind == InputKind::points) {
    if (const int z = find_name(labels, "z"); z >= 0 && !numeric[z])
      request.add_note(input, "column z does not begin with numbers, so the points are 2D");
  }
  return columns;
}

std::vector<int> choose_cloud_fields(const ReadRequest& request,
                                     const std::vector<std::string>& names, Input& input) {
  if (request.kind == InputKind::triangles)
    request.refuse("it is a point cloud with no faces, and this lab needs triangles");
  std::vector<bool> offered(names.size(), true);
  if (request.kind == InputKind::points && request.columns.empty()) {
    if (find_name(names, "x") < 0 || find_name(names, "y") < 0)
      request.refuse(fmt::format("it has no fields x and y. Choose from {:.200} with --columns",
                                 listed(names)));
    for (std::size_t field = 0; field < names.size(); ++field)
      offered[field] = find_name({"x", "y", "z"}, names[field]) >= 0;
  }
  return choose_columns(request, names, offered, input);
}

}  // namespace warpwalk
