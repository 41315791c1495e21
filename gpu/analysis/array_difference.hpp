// Compares an array with what it should hold, number by number, within a tolerance.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/base/progress.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {

/// Two numbers are equal within this share of max(1, |expected|). NaN equals only NaN, and an
/// infinity only itself.
struct Tolerance {
  double of_floats = 0;
  double of_integers = 0;

  double of(Scalar scalar) const { return is_float(scalar) ? of_floats : of_integers; }
};

/// How much a cell differs, in one byte. A larger one is worse.
namespace severity {
constexpr std::uint8_t equal = 0;
constexpr std::uint8_t tolerated = 1;
/// From here on, each doubling of the error adds 2.
constexpr std::uint8_t least_wrong = 2;
constexpr std::uint8_t most_wrong = 253;
constexpr std::uint8_t not_finite = 254;  ///< One side is NaN or an infinity.
constexpr std::uint8_t surplus = 255;     ///< The expected array ends before this cell.
}  // namespace severity

/// The field of a cell that differs most.
struct CellDifference {
  int cell = 0;
  int field = 0;
  std::string value;  ///< Exact, or "unwritten".
  std::string expected;
  /// |value - expected| / max(1, |expected|), or infinity if either is not finite.
  double error = 0;
};

struct ArrayDifference {
  HostArray actual;
  HostArray expected;
  /// The actual array's shape; or the expected one's, if only that has several sides.
  std::vector<std::int64_t> shape;
  double tolerance = 0;  ///< The largest that applies to a field.
  /// Such as "has 5 cells instead of 6". Empty if the lengths, shapes and fields agree.
  std::string mismatch;
  int compared = 0;  ///< The first cells, which both have.
  int wrong = 0;
  int not_finite = 0;  ///< Those of the wrong cells in which one side is NaN or an infinity.
  int tolerated = 0;
  double largest_tolerated = 0;
  std::optional<CellDifference> first;
  std::optional<CellDifference> worst;
  std::optional<std::int64_t> only_row;  ///< If several cells are wrong, and all are in it.
  std::optional<std::int64_t> only_column;
  /// For each cell of the actual array. Empty if they are all the same as expected.
  std::vector<std::uint8_t> severities;

  bool differs() const { return wrong > 0 || !mismatch.empty(); }
  /// `cell` is less than `compared`.
  CellDifference at(int cell) const;
};

/// Both are read as lists of numbers, so a vector's parts can be compared with a last side. The
/// fields of two structs are paired by name if both have the same names.
ArrayDifference compare_arrays(HostArray actual, HostArray expected, Tolerance tolerance,
                               Progress& progress);

}  // namespace warpwalk
