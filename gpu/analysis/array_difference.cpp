// Checks that two arrays have the same form, and then compares their numbers a block at a time.
#include "gpu/analysis/array_difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>
#include <span>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

std::int64_t count_numbers(const HostArray& array) {
  return std::int64_t{array.length()} * array.type.field_count();
}

void pair_fields_by_name(const CellType& actual, CellType& expected) {
  std::vector<Field> paired;
  for (const Field& field : actual.fields) {
    const auto is_namesake = [&](const Field& other) {
      return std::strcmp(other.name, field.name) == 0;
    };
    if (std::ranges::count_if(expected.fields, is_namesake) != 1) return;
    paired.push_back(*std::ranges::find_if(expected.fields, is_namesake));
  }
  if (paired.size() == expected.fields.size()) expected.fields = std::move(paired);
}

/// How many numbers make a row, a plane and so on: what a shape says about the order of the
/// numbers. A division into the parts of one cell says nothing.
std::set<std::int64_t> row_lengths(const HostArray& array, int numbers_in_cell) {
  std::set<std::int64_t> lengths;
  std::int64_t length = array.type.field_count();
  for (auto side = array.shape.rbegin(); side != array.shape.rend(); length *= *side++) {
    if (length > 0 && numbers_in_cell % length != 0) lengths.insert(length);
    if (*side == 0) return {};
  }
  lengths.erase(count_numbers(array));
  return lengths;
}

/// Sides may be merged or split, as from 4 × 8 to 32, but not exchanged, as from 4 × 8 to 8 × 4.
bool shapes_agree(const HostArray& actual, const HostArray& expected) {
  if (actual.length() == 0) return true;
  const int fields = std::max(actual.type.field_count(), expected.type.field_count());
  const std::set<std::int64_t> ours = row_lengths(actual, fields);
  const std::set<std::int64_t> theirs = row_lengths(expected, fields);
  const auto has_whole_cells = [fields](std::int64_t length) { return length % fields == 0; };
  return std::ranges::all_of(ours, has_whole_cells) &&
         std::ranges::all_of(theirs, has_whole_cells) &&
         (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours));
}

std::string full_shape_text(const HostArray& array) {
  std::vector<std::int64_t> shape = array.shape;
  if (array.type.field_count() > 1) shape.push_back(array.type.field_count());
  return shape_text(shape);
}

/// Sets `mismatch`, `compared` and `shape`.
void compare_forms(ArrayDifference& made) {
  const HostArray& actual = made.actual;
  const HostArray& expected = made.expected;
  const int fields = actual.type.field_count();
  const std::int64_t numbers = count_numbers(expected);
  made.shape = actual.shape;
  if (fields > 1 && expected.type.field_count() > 1 && expected.type.field_count() != fields) {
    made.mismatch = fmt::format("has {} fields instead of {}", fields, expected.type.field_count());
  } else if (numbers != count_numbers(actual)) {
    made.mismatch =
        numbers % fields == 0
            ? fmt::format("has {} instead of {}", counted(actual.length(), "cell"),
                          format_count(numbers / fields))
            : fmt::format("has {} instead of {}", counted(count_numbers(actual), "number"),
                          format_count(numbers));
    if (actual.shape.size() > 1 && expected.shape.size() > 1)
      made.mismatch +=
          fmt::format(" ({} instead of {})", full_shape_text(actual), full_shape_text(expected));
    if (shapes_agree(actual, expected))
      made.compared = static_cast<int>(std::min<std::int64_t>(actual.length(), numbers / fields));
  } else if (!shapes_agree(actual, expected)) {
    made.mismatch = fmt::format("has the shape {} instead of {}", full_shape_text(actual),
                                full_shape_text(expected));
  } else {
    made.compared = actual.length();
    if (actual.shape.size() < 2 && expected.shape.size() > 1 && expected.length() == made.compared)
      made.shape = expected.shape;
  }
}

/// Fills `to` with an array's numbers, from its number `first` on.
template <class Real>
void load_numbers(const HostArray& array, std::int64_t first, std::span<Real> to) {
  const std::size_t fields = array.type.fields.size();
  for (std::size_t lead = 0; lead < std::min(fields, to.size()); ++lead) {
    const std::size_t number = first + lead;
    const Field& field = array.type.fields[number % fields];
    with_scalar(field.scalar, [&](auto value) {
      std::size_t offset = number / fields * array.type.size + field.offset;
      for (std::size_t at = lead; at < to.size(); at += fields, offset += array.type.size) {
        std::memcpy(&value, &array.bytes[offset], sizeof value);
        to[at] = static_cast<Real>(value);
      }
    });
  }
}

template <class Real>
double error_between(Real value, Real expected) {
  if (value == expected || (std::isnan(value) && std::isnan(expected))) return 0;
  if (!std::isfinite(value) || !std::isfinite(expected)) return INFINITY;
  const auto error =
      static_cast<double>(std::abs(value - expected) / std::max(Real{1}, std::abs(expected)));
  return std::min(error, std::numeric_limits<double>::max());
}

std::uint8_t severity_of(double error) {
  if (std::isinf(error)) return severity::not_finite;
  return static_cast<std::uint8_t>(
      std::clamp<double>(128 + 2 * std::log2(error), severity::least_wrong, severity::most_wrong));
}

std::string number_text(const HostArray& array, std::int64_t number) {
  const int fields = array.type.field_count();
  const Value value = array.at(static_cast<int>(number / fields));
  if (value.is_unwritten()) return "unwritten";
  return value.text(array.type.fields[number % fields]);
}

CellDifference describe_field(const ArrayDifference& made, int cell, int field, double error) {
  const std::int64_t number = std::int64_t{cell} * made.actual.type.field_count() + field;
  return {cell, field, number_text(made.actual, number), number_text(made.expected, number), error};
}

/// Counts the cells that are not exactly equal, which it is given in order.
class DifferenceTally {
 public:
  explicit DifferenceTally(ArrayDifference& made)
      : made_(made), columns_(made.shape.size() > 1 ? made.shape.back() : 0) {}

  void add_tolerated(int cell, double error) {
    mark(cell, severity::tolerated);
    ++made_.tolerated;
    made_.largest_tolerated = std::max(made_.largest_tolerated, error);
  }

  void add_wrong(int cell, int field, double error) {
    mark(cell, severity_of(error));
    if (made_.wrong++ == 0) made_.first = describe_field(made_, cell, field, error);
    if (std::isinf(error)) ++made_.not_finite;
    if (error > worst_.error) worst_ = {.cell = cell, .field = field, .error = error};
    in_one_column_ = in_one_column_ && columns_ > 0 && (cell - made_.first->cell) % columns_ == 0;
    last_ = cell;
  }

  void finish() {
    if (made_.compared > 0 && made_.compared < made_.actual.length()) {
      made_.severities.resize(made_.compared);
      made_.severities.resize(made_.actual.length(), severity::surplus);
    }
    if (made_.wrong == 0) return;
    made_.worst = describe_field(made_, worst_.cell, worst_.field, worst_.error);
    if (made_.wrong == 1 || made_.shape.size() != 2 || std::ranges::min(made_.shape) < 2) return;
    if (in_one_column_) made_.only_column = last_ % columns_;
    if (made_.first->cell / columns_ == last_ / columns_) made_.only_row = last_ / columns_;
  }

 private:
  void mark(int cell, std::uint8_t how_much) {
    if (made_.severities.empty()) made_.severities.resize(made_.actual.length());
    made_.severities[cell] = how_much;
  }

  ArrayDifference& made_;
  std::int64_t columns_;
  CellDifference worst_;
  int last_ = 0;
  bool in_one_column_ = true;
};

template <class Real>
void compare_numbers(ArrayDifference& made, Tolerance tolerance, Progress& progress) {
  const CellType& type = made.actual.type;
  const int fields = type.field_count();
  const int block = std::max(8192 / fields, 1);
  const bool bytes_are_comparable = same_layout(type, made.expected.type);
  std::vector<Real> values(static_cast<std::size_t>(block) * fields);
  std::vector<Real> expected(values.size());
  DifferenceTally tally(made);
  for (int first = 0; first < made.compared; first += block) {
    if (first / block % 64 == 0) progress.report("Comparing", 1.0 * first / made.compared);
    const auto cells = static_cast<std::size_t>(std::min(block, made.compared - first));
    const std::size_t offset = static_cast<std::size_t>(first) * type.size;
    if (bytes_are_comparable && made.actual.bytes.substr(offset, cells * type.size) ==
                                    made.expected.bytes.substr(offset, cells * type.size))
      continue;
    load_numbers(made.actual, 1LL * first * fields, std::span(values).first(cells * fields));
    load_numbers(made.expected, 1LL * first * fields, std::span(expected).first(cells * fields));
    for (std::size_t cell = 0; cell < cells; ++cell) {
      double largest = 0;
      double largest_wrong = 0;
      int wrong_field = 0;
      for (int field = 0; field < fields; ++field) {
        const double error =
            error_between(values[cell * fields + field], expected[cell * fields + field]);
        largest = std::max(largest, error);
        if (error <= largest_wrong || error <= tolerance.of(type.fields[field].scalar)) continue;
        largest_wrong = error;
        wrong_field = field;
      }
      if (largest_wrong > 0) {
        tally.add_wrong(first + static_cast<int>(cell), wrong_field, largest_wrong);
      } else if (largest > 0) {
        tally.add_tolerated(first + static_cast<int>(cell), largest);
      }
    }
  }
  tally.finish();
}

bool has_long_integers(const CellType& type) {
  return std::ranges::any_of(type.fields, [](const Field& field) {
    return field.scalar == Scalar::i64 || field.scalar == Scalar::u64;
  });
}

}  // namespace

CellDifference ArrayDifference::at(int cell) const {
  const int fields = actual.type.field_count();
  std::vector<long double> ours(fields);
  std::vector<long double> theirs(fields);
  load_numbers(actual, 1LL * cell * fields, std::span(ours));
  load_numbers(expected, 1LL * cell * fields, std::span(theirs));
  std::vector<double> errors(fields);
  std::ranges::transform(ours, theirs, errors.begin(), error_between<long double>);
  const auto worst_field = std::ranges::max_element(errors);
  return describe_field(*this, cell, static_cast<int>(worst_field - errors.begin()), *worst_field);
}

ArrayDifference compare_arrays(HostArray actual, HostArray expected, Tolerance tolerance,
                               Progress& progress) {
  pair_fields_by_name(actual.type, expected.type);
  ArrayDifference made{std::move(actual), std::move(expected)};
  for (const Field& field : made.actual.type.fields)
    made.tolerance = std::max(made.tolerance, tolerance.of(field.scalar));
  compare_forms(made);
  // A long double holds every 64-bit integer exactly.
  static_assert(std::numeric_limits<long double>::digits >= 64);
  if (has_long_integers(made.actual.type) || has_long_integers(made.expected.type)) {
    compare_numbers<long double>(made, tolerance, progress);
  } else {
    compare_numbers<double>(made, tolerance, progress);
  }
  return made;
}

}  // namespace warpwalk
