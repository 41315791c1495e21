// Samples a window of a buffer, or of its read counts.
#include "app/worker/queries/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/worker/queries/memory.hpp"
#include "app/worker/query_cache.hpp"
#include "gpu/analysis/row_width.hpp"
#include "gpu/model/data_flow.hpp"
#include "gpu/raster/image.hpp"

namespace warpwalk {
namespace {

std::vector<Value> gather_window(Device& device, const BufferView& view, const MatrixQuery& query) {
  const glm::ivec2 begin(query.corner);
  const glm::ivec2 end(query.corner + query.extent);
  std::vector<int> indices;
  for (int y = begin.y; y < end.y; ++y) {
    for (int x = begin.x; x < end.x; ++x) {
      if (const auto index = std::int64_t{y} * query.columns + x; index < view.length)
        indices.push_back(static_cast<int>(index));
    }
  }
  std::vector<Value> values = gather(device, view, indices);
  values.resize(std::size_t{1} * (end.x - begin.x) * (end.y - begin.y));
  return values;
}

/// `view_of` is called only if no picture that is still shown has these cells.
std::shared_ptr<const Picture> picture_of(QueryContext& context, const MatrixQuery& query,
                                          std::optional<QueryCache::Key> version, int first,
                                          std::optional<Interval> range,
                                          const std::function<BufferView()>& view_of) {
  const QueryCache::ImageKey key{version.value_or(QueryCache::Key(-1, 0, 0)),
                                 first,
                                 query.columns,
                                 range.value_or(Interval()),
                                 query.corner,
                                 query.extent,
                                 query.pixels};
  auto& images = context.cache().images;
  std::erase_if(images, [](const auto& image) { return image.second.expired(); });
  for (const auto& [known, image] : images) {
    if (auto picture = image.lock(); picture != nullptr && version && known == key) return picture;
  }
  BufferView view = view_of();
  BufferInfo info = *view.info;
  info.width = query.columns;
  view.info = &info;
  const glm::dvec2 step = query.extent / glm::dvec2(query.pixels);
  auto picture = share_picture(context, draw_image(context.device(), view, key.range,
                                                   {query.corner.x, step.x, query.pixels.x},
                                                   {query.corner.y, step.y, query.pixels.y}));
  images.emplace_back(key, picture);
  return picture;
}

std::shared_ptr<const Picture> draw_read_counts(Device& device, const ReadCounts::Buffer& counts,
                                                const MatrixQuery& query) {
  std::vector<Colour> colours;
  std::pair<std::uint32_t, Colour> last;
  const glm::dvec2 step = query.extent / glm::dvec2(query.pixels);
  for (int y = 0; y < query.pixels.y; ++y) {
    const auto row = static_cast<std::size_t>(query.corner.y + (y + 0.5) * step.y);
    for (int x = 0; x < query.pixels.x; ++x) {
      const std::size_t cell =
          row * query.columns + static_cast<std::size_t>(query.corner.x + (x + 0.5) * step.x);
      const std::uint32_t count = cell < counts.cells.size() ? counts.cells[cell] : 0;
      if (count != last.first) last = {count, read_count_colour(count, query.top_count)};
      colours.push_back(last.second);
    }
  }
  auto picture = std::make_shared<Picture>(device, query.pixels.x, query.pixels.y);
  device.upload(picture->pixels.data<Colour>(), colours.data(), colours.size() * sizeof(Colour));
  return picture;
}

void describe_range(const Summary& summary, MatrixQuery::Answer& made) {
  made.range = summary.drawable;
  if (summary.nans > 0) made.not_finite.push_back(NAN);
  const Interval all = summary.all.value_or(Interval());
  if (all.low == -INFINITY) made.not_finite.push_back(all.low);
  if (all.high == INFINITY) made.not_finite.push_back(all.high);
}

}  // namespace

RowWidthQuery::Answer RowWidthQuery::answer(QueryContext& context) const {
  if (stage >= std::ssize(context.timeline().stages)) return {};
  auto& known = context.cache().row_widths;
  if (!known.contains(stage)) known.emplace(stage, infer_row_widths(context.tracer(), stage));
  return known[stage];
}

ReadCountQuery::Answer ReadCountQuery::answer(QueryContext& context) const {
  return stage < std::ssize(context.timeline().stages) ? count_reads(context.source(), stage)
                                                       : nullptr;
}

std::shared_ptr<const ReadCounts> count_reads(RunSource& source, int stage) {
  const std::optional<Observation> seen = source.observe(
      stage, {.count_accesses = true, .threads = {{0, source.timeline().stages[stage].threads()}}});
  if (!seen || seen->flow == nullptr || !seen->flow->failure.empty()) return nullptr;
  auto made = std::make_shared<ReadCounts>();
  for (const auto& [buffer, cells] : seen->flow->read_counts) {
    const auto [fewest, most] = std::ranges::minmax(cells);
    made->buffers[buffer] = {cells, fewest, most,
                             std::accumulate(cells.begin(), cells.end(), std::int64_t{0})};
  }
  return made;
}

Colour read_count_colour(std::uint32_t count, std::uint32_t top) {
  if (count == 0) return 0;
  return value_colour(static_cast<float>(std::log2(count) / std::log2(std::max(top, 2U))));
}

MatrixQuery::Answer MatrixQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  const int found = timeline.find(buffer);
  if (found < 0) return {};
  Device& device = context.device();
  Answer made;
  if (reads != nullptr) {
    if (const auto counts = reads->buffers.find(found);
        counts != reads->buffers.end() && pixels.x > 0)
      made.picture = draw_read_counts(device, counts->second, *this);
    return made;
  }
  const auto [first, count] = cells_for_block(timeline, context.step, found, block);
  const Summary summary = count > 0 ? context.summary(found, 0) : Summary{.unwritten = 1};
  describe_range(summary, made);
  if (range) made.range = range;
  if (summary.unwritten > 0 && later_step > context.step && later_step <= timeline.steps() &&
      timeline.length(later_step, found) > 0) {
    // The launch runs to its end for this, so it is done once, and not at each of its steps.
    const QueryCache::Key key(found, 0, timeline.version(later_step, found));
    const auto later = [&] { return context.source().shown_view(later_step, found); };
    made.range = context.summary_after(later_step, found, 0).drawable;
    if (pixels.x == 0) made.later_values = gather_window(device, later(), *this);
    if (pixels.x > 0) made.later_picture = picture_of(context, *this, key, 0, made.range, later);
  }
  if (count == 0) return made;
  const auto now = [&, from = first, cells = count] {
    return part_of(device, context.view(found), from, cells);
  };
  // Within a step, buffers have no version.
  const auto key =
      context.line
          ? std::nullopt
          : std::optional(QueryCache::Key(found, 0, timeline.version(context.step, found)));
  if (pixels.x == 0) made.values = gather_window(device, now(), *this);
  if (pixels.x > 0) made.picture = picture_of(context, *this, key, first, made.range, now);
  return made;
}

}  // namespace warpwalk
