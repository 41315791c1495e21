// Fetches and decodes rows of cells.
#include "app/worker/queries/rows.hpp"

#include <algorithm>
#include <bit>

namespace warpwalk {

std::vector<int> even_sample(int first, int count, int most) {
  const int taken = std::clamp(count, 0, most);
  std::vector<int> indices(taken);
  for (int at = 0; at < taken; ++at)
    indices[at] = static_cast<int>(first + (2 * std::int64_t{at} + 1) * count / taken / 2);
  return indices;
}

std::vector<Value> cells_at(QueryContext& context, int step, int buffer,
                            const std::vector<int>& indices) {
  std::vector<Value> values(indices.size());
  if (indices.empty() || context.timeline().length(step, buffer) <= 0) return values;
  const BufferView view =
      step == context.step ? context.view(buffer) : context.source().shown_view(step, buffer);
  const auto exists = [&](int index) { return index >= 0 && index < view.length; };
  std::vector<int> existing;
  std::ranges::copy_if(indices, std::back_inserter(existing), exists);
  if (existing.empty()) return values;
  const std::vector<Value> found = gather(context.device(), view, existing);
  for (std::size_t at = 0, next = 0; at < indices.size(); ++at) {
    if (exists(indices[at])) values[at] = found[next++];
  }
  return values;
}

ValueRow read_row(QueryContext& context, int step, int buffer, std::vector<int> indices) {
  ValueRow row{context.timeline().buffers[buffer], buffer, std::move(indices)};
  row.values = cells_at(context, step, buffer, row.indices);
  row.written =
      step == context.step && step > 0 && context.timeline().stage_of(step).may_write(buffer);
  if (row.info.role != Role::place_keys && row.info.role != Role::bids) return row;
  row.info.type = element_type<float>;
  for (Value& value : row.values) {
    if (value.is_unwritten()) continue;
    // A bid with no plane is one less than that of the leaf's cost.
    const float number = row.info.role == Role::bids
                             ? std::bit_cast<float>(value.as<unsigned>(4) +
                                                    static_cast<unsigned>(value.as<int>() < 0))
                             : from_ordered_bits(value.as<unsigned>());
    // The key of a node with no axis holds no coordinate.
    value = std::isnan(number) ? Value() : Value(&number, sizeof number);
  }
  return row;
}

float from_ordered_bits(unsigned bits) {
  return std::bit_cast<float>(bits >> 31 != 0 ? bits & 0x7FFFFFFFU : ~bits);
}

}  // namespace warpwalk
