// Fits the input and its blocks into a picture, and draws a buffer there.
#include "app/state/queries/image.hpp"

#include "app/state/view_set.hpp"
#include "gpu/raster/image.hpp"

namespace warpwalk {
namespace {

/// Fewer cells than this no longer look like the picture.
constexpr int fewest_telling_cells = 32;

/// The one that the step writes, or else the last written one that still looks like the picture.
int image_to_show(const Scene& scene, const std::string& name) {
  const Script& script = scene.script();
  const int first = image_buffer(script);
  const auto is_image = [&](int buffer) { return buffer >= 0 && script.buffers[buffer].width > 0; };
  if (is_image(script.find(name))) return script.find(name);
  if (const int written = main_buffer(script, scene.step); written > first && is_image(written))
    return written;
  int last = first;
  for (int buffer = first + 1; buffer < std::ssize(script.buffers); ++buffer) {
    const bool telling = scene.step > 0 && scene.length(buffer) >= fewest_telling_cells &&
                         !script.stage_of(scene.step).may_write(buffer);
    if (is_image(buffer) && (last == first || telling)) last = buffer;
  }
  return last;
}

}  // namespace

int covered_buffer(const Script& script, const Stage& stage) {
  const int first = stage.arguments.empty() ? -1 : stage.arguments.front().buffer;
  if (!stage.is_kernel() || first < 0 || script.buffers[first].width == 0) return -1;
  const int width = script.buffers[first].width;
  const int length = stage.arguments.front().length;
  const bool has_thread_for_each =
      width == 1 ? stage.threads() >= length
                 : std::int64_t{stage.grid.x} * stage.block.x >= width &&
                       std::int64_t{stage.grid.y} * stage.block.y >= length / width;
  return has_thread_for_each && length >= width ? first : -1;
}

std::optional<glm::dvec2> block_span(const Script& script, const Stage& stage) {
  const int covered = covered_buffer(script, stage);
  if (covered < 0) return std::nullopt;
  // A single column is covered as a row would be.
  if (script.buffers[covered].width == 1)
    return cell_span(script, covered) * glm::dvec2(1, stage.block.x);
  return cell_span(script, covered) * glm::dvec2(stage.block.x, stage.block.y);
}

glm::dvec2 cell_span(const Script& script, int buffer) {
  const auto writer = std::ranges::find_if(
      script.stages, [buffer](const Stage& stage) { return stage.may_write(buffer); });
  const int covered = writer != script.stages.end() ? covered_buffer(script, *writer) : -1;
  if (covered < 0 || covered >= buffer) return glm::dvec2(1);
  const int length = writer->argument_for(buffer)->length;
  if (length == writer->arguments.front().length) return cell_span(script, covered);
  return length == writer->grid.count() ? *block_span(script, *writer) : glm::dvec2(1);
}

ImageQuery::Answer ImageQuery::answer(Scene& scene) const {
  const Script& script = scene.script();
  const int input = image_buffer(script);
  if (input < 0) return {};
  const int input_width = script.buffers[input].width;
  Answer made{image_to_show(scene, buffer)};
  const glm::dvec2 block =
      (script.stages.empty() ? std::nullopt : block_span(script, script.stages.front()))
          .value_or(glm::dvec2(1));
  const glm::dvec2 covered =
      glm::ceil(glm::dvec2(input_width, script.first_length(input) / input_width) / block) * block;
  const glm::dvec2 size(width, height);
  const double per_pixel = std::max(covered.x / size.x, covered.y / size.y) * 1.02 / camera.zoom;
  made.extent = size * per_pixel;
  made.corner = (covered - made.extent) / 2.0 - glm::dvec2(camera.pan) * made.extent.y;

  const glm::dvec2 span = cell_span(script, made.buffer);
  const glm::dvec2 first = made.corner / span;
  made.range = scene.summary(made.buffer, 0).tame.value_or(Interval());
  const BufferView view = scene.view(made.buffer);
  made.picture = std::make_shared<Picture>(draw_image(scene.device(), view, made.range,
                                                      {first.x, per_pixel / span.x, width},
                                                      {first.y, per_pixel / span.y, height}));
  const auto digits = static_cast<double>(format_short(made.range.high, 10).size());
  if (span.x / per_pixel < std::max(digits + 1, 3.0) * digit_width ||
      span.y / per_pixel < 2.2 * digit_width || view.info->type.field_count > 1)
    return made;

  const glm::dvec2 shape(view.info->width, view.length / view.info->width);
  const glm::ivec2 begin = glm::clamp(first, glm::dvec2(0), shape);
  const glm::ivec2 end = glm::clamp(glm::ceil(first + made.extent / span), glm::dvec2(0), shape);
  std::vector<int> indices;
  for (int y = begin.y; y < end.y; ++y) {
    for (int x = begin.x; x < end.x; ++x) indices.push_back(y * view.info->width + x);
  }
  const std::vector<Value> values = gather(scene.device(), view, indices);
  for (std::size_t at = 0; at < values.size(); ++at)
    made.cells.emplace_back(indices[at], values[at]);
  return made;
}

}  // namespace warpwalk
