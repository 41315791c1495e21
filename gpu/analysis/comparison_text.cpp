// Says in words how a buffer differs from what it is compared with.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/analysis/comparison.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// "c[643] (row 20, column 3) is 5 instead of 6"
std::string cell_clause(const BufferComparison& compared, const CellDifference& cell) {
  const std::string place = coordinates_text(compared.difference.shape, cell.cell);
  return fmt::format("{}{} is {} instead of {}", compared.cell_name(cell),
                     place.empty() ? "" : " (" + place + ")", cell.value, cell.expected);
}

std::string error_clause(const CellDifference& cell) {
  return std::isinf(cell.error) ? "" : ", an error of " + format_error(cell.error);
}

}  // namespace

std::string format_error(double error) {
  return format_short(std::stod(fmt::format("{:.3g}", std::clamp(error, 1e-300, 1e300))), 9);
}

std::string BufferComparison::cell_name(const CellDifference& cell) const {
  const CellType& type = difference.actual.type;
  if (type.form == CellType::Form::number) return fmt::format("{}[{}]", name, cell.cell);
  return fmt::format("{}[{}].{}", name, cell.cell, type.fields[cell.field].name);
}

std::string BufferComparison::first_clause() const {
  return difference.first && difference.mismatch.empty() ? cell_clause(*this, *difference.first)
                                                         : name + " " + difference.mismatch;
}

std::string BufferComparison::count_text() const {
  const std::string cells = counted(difference.compared, "cell");
  const bool is_part = !difference.mismatch.empty();
  if (difference.compared == 0) return is_part ? "No cell was compared" : "Both are empty";
  if (difference.wrong == 0) {
    const std::string subject = is_part ? "The first" : difference.compared == 1 ? "Its" : "All";
    std::string equal =
        fmt::format("{} {} {} equal", subject, cells, difference.compared == 1 ? "is" : "are");
    if (difference.tolerated == 0) return equal;
    return fmt::format("{} within {}; the largest error is {}", equal,
                       format_error(difference.tolerance),
                       format_error(difference.largest_tolerated));
  }
  std::string text =
      fmt::format("{} of {}{} {}", format_count(difference.wrong), is_part ? "the first " : "",
                  cells, difference.wrong == 1 ? "differs" : "differ");
  if (difference.tolerance > 0) text += " by more than " + format_error(difference.tolerance);
  if (difference.only_row) text += fmt::format(", all in row {}", *difference.only_row);
  if (difference.only_column) text += fmt::format(", all in column {}", *difference.only_column);
  if (difference.not_finite > 0 && difference.wrong > 1)
    text +=
        fmt::format("; in {}, one side is NaN or infinite", format_count(difference.not_finite));
  return text;
}

std::string BufferComparison::message() const {
  std::string text = difference.mismatch.empty()
                         ? fmt::format("{} against {}: ", name, reference)
                         : fmt::format("Against {}, {} {}. ", reference, name, difference.mismatch);
  text += count_text() + ".";
  if (!difference.first || !difference.worst) return text;
  const CellDifference& first = *difference.first;
  const CellDifference& worst = *difference.worst;
  if (difference.wrong == 1)
    return fmt::format("{} {}{}.", text, cell_clause(*this, first), error_clause(first));
  if (first.cell == worst.cell)
    return fmt::format("{} First and worst: {}{}.", text, cell_clause(*this, first),
                       error_clause(first));
  return fmt::format("{} First: {}. Worst: {}{}.", text, cell_clause(*this, first),
                     cell_clause(*this, worst), error_clause(worst));
}

Finding BufferComparison::finding() const {
  return {.kind = BugKind::wrong_result,
          .step = step,
          .message = message(),
          .cell = cell(),
          .count = std::max(difference.wrong, 1)};
}

}  // namespace warpwalk
