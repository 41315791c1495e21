// Chosen cells of a buffer, for the rows of numbers in the views of trees.
#pragma once

#include <vector>

#include "app/worker/query_context.hpp"

namespace warpwalk {

struct ValueRow {
  BufferInfo info;  ///< Of `values`, which may have been decoded. Its name is the row's.
  int buffer = -1;
  std::vector<int> indices;
  std::vector<Value> values;
  int field = 0;
  bool written = false;  ///< By the step shown.
};

/// All of [first, first + count), or `most` of them, evenly spaced.
std::vector<int> even_sample(int first, int count, int most);

/// The listed cells at a step. One that does not exist is given as unwritten.
std::vector<Value> cells_at(QueryContext& context, int step, int buffer,
                            const std::vector<int>& indices);

/// Keys and bids become the floats that they hold.
ValueRow read_row(QueryContext& context, int step, int buffer, std::vector<int> indices);

/// The float whose bits were changed so that they sort as unsigned numbers.
float from_ordered_bits(unsigned bits);

}  // namespace warpwalk
