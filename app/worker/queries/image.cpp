// Fits the input and its blocks into a picture, and draws a buffer there.
#include "app/worker/queries/image.hpp"

#include "gpu/raster/image.hpp"

namespace warpwalk {
namespace {

/// Fewer cells than this no longer look like the picture.
constexpr int fewest_recognizable_cells = 32;

/// The one that the step writes, or else the last written one that still looks like the picture.
int image_to_show(const QueryContext& context, const std::string& name) {
  const Timeline& timeline = context.timeline();
  const int first = image_buffer(timeline);
  const auto is_image = [&](int buffer) {
    return buffer >= 0 && timeline.buffers[buffer].width > 0;
  };
  if (is_image(timeline.find(name))) return timeline.find(name);
  if (const int written = main_buffer(timeline, context.step); written > first && is_image(written))
    return written;
  int last = first;
  for (int buffer = first + 1; buffer < std::ssize(timeline.buffers); ++buffer) {
    const bool telling = context.step > 0 && context.length(buffer) >= fewest_recognizable_cells &&
                         !timeline.stage_of(context.step).may_write(buffer);
    if (is_image(buffer) && (last == first || telling)) last = buffer;
  }
  return last;
}

}  // namespace

int picture_columns(const Timeline& timeline, int step, int buffer) {
  const BufferInfo& info = timeline.buffers[buffer];
  if (info.shape_from_step.empty() || timeline.length(step, buffer) <= 0) return info.width;
  const std::vector<std::int64_t> shape = timeline.shape(step, buffer);
  return shape.empty() ? 1 : static_cast<int>(shape.back());
}

int covered_buffer(const Timeline& timeline, const Stage& stage) {
  const int first = stage.uses.empty() ? -1 : stage.uses.front().buffer;
  if (!stage.is_kernel() || first < 0 || timeline.buffers[first].width == 0) return -1;
  const int width = timeline.buffers[first].width;
  const int length = stage.uses.front().length;
  const bool has_thread_for_each =
      width == 1 ? stage.threads() >= length
                 : std::int64_t{stage.grid.x} * stage.block.x >= width &&
                       std::int64_t{stage.grid.y} * stage.block.y >= length / width;
  return has_thread_for_each && length >= width ? first : -1;
}

std::optional<glm::dvec2> block_span(const Timeline& timeline, const Stage& stage) {
  const int covered = covered_buffer(timeline, stage);
  if (covered < 0) return std::nullopt;
  // A single column is covered as a row would be.
  if (timeline.buffers[covered].width == 1)
    return cell_span(timeline, covered) * glm::dvec2(1, stage.block.x);
  return cell_span(timeline, covered) * glm::dvec2(stage.block.x, stage.block.y);
}

glm::dvec2 cell_span(const Timeline& timeline, int buffer) {
  const auto writer = std::ranges::find_if(
      timeline.stages, [buffer](const Stage& stage) { return stage.may_write(buffer); });
  const int covered = writer != timeline.stages.end() ? covered_buffer(timeline, *writer) : -1;
  if (covered < 0 || covered >= buffer) return glm::dvec2(1);
  const int length = writer->use_of(buffer)->length;
  if (length == writer->uses.front().length) return cell_span(timeline, covered);
  return length == writer->grid.count() ? *block_span(timeline, *writer) : glm::dvec2(1);
}

ImageQuery::Answer ImageQuery::answer(QueryContext& context) const {
  const Timeline& timeline = context.timeline();
  if (image_buffer(timeline) < 0) return {};
  Answer made{image_to_show(context, buffer)};
  // An array with a shape of its own has nothing to do with the first picture's pixels.
  const BufferInfo& shown = timeline.buffers[made.buffer];
  const bool stands_alone = !shown.shape.empty() || !shown.shape_from_step.empty();
  const int input = stands_alone ? made.buffer : image_buffer(timeline);
  const int input_width = picture_columns(timeline, context.step, input);
  const int input_length =
      stands_alone ? std::max(context.length(input), input_width) : timeline.first_length(input);
  const glm::dvec2 block =
      (timeline.stages.empty() ? std::nullopt : block_span(timeline, timeline.stages.front()))
          .value_or(glm::dvec2(1));
  const glm::dvec2 covered =
      glm::ceil(glm::dvec2(input_width, input_length / input_width) / block) * block;
  const glm::dvec2 size(width, height);
  const double per_pixel = std::max(covered.x / size.x, covered.y / size.y) * 1.02 / camera.zoom;
  made.extent = size * per_pixel;
  made.corner = (covered - made.extent) / 2.0 - glm::dvec2(camera.pan) * made.extent.y;

  const glm::dvec2 span = cell_span(timeline, made.buffer);
  const glm::dvec2 first = made.corner / span;
  const Summary summary = context.summary(made.buffer, 0);
  made.range = summary.drawable.value_or(Interval());
  if (summary.nans > 0) made.not_finite.push_back(NAN);
  const Interval all = summary.all.value_or(Interval());
  if (all.low == -INFINITY) made.not_finite.push_back(all.low);
  if (all.high == INFINITY) made.not_finite.push_back(all.high);
  BufferInfo at_step = shown;
  at_step.width = picture_columns(timeline, context.step, made.buffer);
  BufferView view = context.view(made.buffer);
  view.info = &at_step;
  made.picture = std::make_shared<Picture>(draw_image(context.device(), view, made.range,
                                                      {first.x, per_pixel / span.x, width},
                                                      {first.y, per_pixel / span.y, height}));
  const auto digits = static_cast<double>(format_short(made.range.high, 10).size());
  if (span.x / per_pixel < std::max(digits + 1, 3.0) * digit_width ||
      span.y / per_pixel < 2.2 * digit_width || view.info->type.field_count() > 1)
    return made;

  const glm::dvec2 shape(view.info->width, view.length / view.info->width);
  const glm::ivec2 begin = glm::clamp(first, glm::dvec2(0), shape);
  const glm::ivec2 end = glm::clamp(glm::ceil(first + made.extent / span), glm::dvec2(0), shape);
  std::vector<int> indices;
  for (int y = begin.y; y < end.y; ++y) {
    for (int x = begin.x; x < end.x; ++x) indices.push_back(y * view.info->width + x);
  }
  const std::vector<Value> values = gather(context.device(), view, indices);
  for (std::size_t at = 0; at < values.size(); ++at)
    made.cells.emplace_back(indices[at], values[at]);
  return made;
}

}  // namespace warpwalk
