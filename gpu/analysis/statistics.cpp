// Launches the statistics jobs, and reads their results.
#include "gpu/analysis/statistics.hpp"

#include <algorithm>
#include <climits>

#include "gpu/device/job.hpp"

namespace warpwalk {
namespace {

std::optional<int> search(Device& device, Search job) {
  if (job.column.length == 0) return std::nullopt;
  const Memory found = Memory::holding(device, std::vector{INT_MAX});
  job.start = std::max(job.start, 0) % job.column.length;
  job.distance = found.data<int>();
  run_job_over(device, job.column.length, job);
  const int distance = found.download<int>(1)[0];
  if (distance == INT_MAX) return std::nullopt;
  return (job.start + distance) % job.column.length;
}

}  // namespace

Column column_of(const BufferView& view, int field) {
  const Field& chosen = view.info->type.fields[field];
  Column column{view.data == nullptr ? nullptr : view.data + chosen.offset, view.info->type.size,
                view.length, chosen.scalar, view.info->input};
  if (view.written_fills != nullptr) {
    const Memory& ranges = view.written_fills->ranges;
    column.written_fills = {ranges.data<KeyRange>(),
                            static_cast<int>(ranges.bytes() / sizeof(KeyRange))};
  }
  return column;
}

std::optional<int> find_value(Device& device, const Column& column, double value, int start) {
  if (is_float(column.scalar)) {
    value = with_scalar(column.scalar, [value](auto zero) {
      return static_cast<double>(static_cast<decltype(zero)>(value));
    });
  }
  return search(device,
                {.column = column, .target = Search::For::value, .value = value, .start = start});
}

std::optional<int> find_nan(Device& device, const Column& column, int start) {
  return search(device, {.column = column, .target = Search::For::nan, .start = start});
}

std::optional<int> find_unwritten(Device& device, const Column& column, int start) {
  return search(device, {.column = column, .target = Search::For::unwritten, .start = start});
}

std::optional<int> find_different(Device& device, const BufferView& view, const BufferView& other,
                                  int start) {
  return search(device, {.column = column_of(view, 0),
                         .target = Search::For::change,
                         .before = other.data,
                         .length_before = other.length,
                         .start = start});
}

std::optional<int> find_changed(RunSource& source, int step, int buffer, int start) {
  if (step == 0 || !source.timeline().may_change(step, buffer)) return std::nullopt;
  const BufferView before = source.view(step - 1, buffer);
  const Memory copy = source.allocate(before.bytes());
  source.device().copy(copy.data(), before.data, before.bytes());
  return find_different(source.device(), source.view(step, buffer),
                        {before.info, copy.data(), before.length}, start);
}

std::optional<int> find_change_in_time(RunSource& source, int step, CellId cell, int direction) {
  const Timeline& timeline = source.timeline();
  const auto value_at = [&](int when) { return source.read(when, cell.buffer, cell.index, 1); };
  for (int at = step + direction; at >= 1 && at <= timeline.steps(); at += direction) {
    source.progress().report("Looking for a change", -1);
    if (!timeline.may_change(at, cell.buffer)) continue;
    const std::vector<Value> before = value_at(at - 1);
    const std::vector<Value> after = value_at(at);
    // Neither a new unwritten cell nor the end of a shared array counts as a change.
    const bool is_new = before.empty() && !after.empty() && after[0].is_unwritten();
    if (!after.empty() && before != after && !is_new) return at;
  }
  return std::nullopt;
}

std::vector<Value> gather(Device& device, const BufferView& view, const std::vector<int>& indices) {
  const int size = view.info->type.size;
  const int count = static_cast<int>(indices.size());
  const Memory listed = Memory::holding(device, indices);
  const Memory gathered(device, indices.size() * size);
  run_job_over(device, std::int64_t{count} * size,
               Gather{view.data, size, listed.data<int>(), count, gathered.data()});
  const auto bytes = gathered.download<unsigned char>(gathered.bytes());
  std::vector<Value> values;
  values.reserve(count);
  for (std::size_t at = 0; at < indices.size(); ++at)
    values.push_back(view.value_of(indices[at], &bytes[at * size]));
  return values;
}

}  // namespace warpwalk
