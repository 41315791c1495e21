// The image view: the input's picture beside a buffer made from it, under the grid of blocks.
#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/image.hpp"
#include "app/worker/queries/strips.hpp"
#include "gpu/base/format.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {
namespace {

class ImagePane {
 public:
  ImagePane(Frame& frame, Rect box, const ImageQuery::Answer& image)
      : frame_(frame),
        box_(box),
        image_(image),
        info_(frame.run_info.buffer(image.buffer)),
        columns_(picture_columns(frame.timeline, frame.step, image.buffer)),
        span_(cell_span(frame.timeline, image.buffer)) {}

  void draw() const {
    const draw::Clip clip(box_);
    frame_.show(image_.picture, box_);
    std::vector<Value> values;
    for (const auto& entry : image_.cells) values.push_back(entry.second);
    const CellLabels labels(info_, values, 0, cell(0).width());
    for (const auto& [index, value] : image_.cells) {
      const Rect box = cell(index).within(box_);
      if (info_.is_unwritten(value) || box.width() < 0.8F * cell(index).width()) continue;
      labels.write(box, value,
                   theme::ink_on(colour_of(value.number(info_.type.fields[0]), image_.range)));
    }
    // A block that spans the whole picture has no edge worth drawing.
    const bool launched =
        frame_.step > 0 && block_span(frame_.timeline, *frame_.stage()) &&
        (frame_.stage()->grid.count() > 1 || frame_.timeline.stages.front().grid.count() == 1);
    if (!frame_.timeline.stages.empty())
      draw_blocks(launched ? *frame_.stage() : frame_.timeline.stages.front(), launched);
    // The same position in a buffer of the same shape is highlighted too.
    if (frame_.selected && frame_.run_info.buffer(frame_.selected->buffer).width > 0 &&
        picture_columns(frame_.timeline, frame_.step, frame_.selected->buffer) == columns_) {
      draw::outline(cell(frame_.selected->index).inset(-2, -2), frame_.selection_colour(), 2, 2);
    }
  }

  void handle_pointer(const ui::Pointer& pointer) const {
    const glm::dvec2 at =
        image_.corner + glm::dvec2((pointer.at - box_.corner()) / box_.size()) * image_.extent;
    const glm::dvec2 place = glm::floor(at / span_);
    const double index = place.y * columns_ + place.x;
    if (!pointer.hovered || pointer.dragging || place.x < 0 || place.y < 0 || place.x >= columns_ ||
        index >= frame_.timeline.length(frame_.step, image_.buffer))
      return;
    ui::tooltip(fmt::format("{}[{}]\ncolumn {}, row {}", info_.name, index, place.x, place.y));
    if (!pointer.clicked) return;
    frame_.select({image_.buffer, static_cast<int>(index)});
    if (const auto block =
            frame_.step > 0 ? block_span(frame_.timeline, *frame_.stage()) : std::nullopt) {
      frame_.state.threads.block = std::llround(
          std::floor(at.y / block->y) * frame_.stage()->grid.x + std::floor(at.x / block->x));
    }
  }

 private:
  Rect region(glm::dvec2 from, glm::dvec2 to) const {
    const auto place = [&](glm::dvec2 at) {
      return box_.corner() +
             Vec2(glm::clamp((at - image_.corner) / image_.extent, -2.0, 3.0)) * box_.size();
    };
    return {place(from).x, place(from).y, place(to).x, place(to).y};
  }

  Rect cell(int index) const {
    const glm::dvec2 place(index % columns_, index / columns_);
    return region(place * span_, (place + 1.0) * span_);
  }

  void draw_blocks(const Stage& stage, bool launched) const {
    if (covered_buffer(frame_.timeline, stage) < 0) return;
    const glm::dvec2 block = *block_span(frame_.timeline, stage);
    const BufferUse& covered = stage.uses.front();
    const int width = frame_.run_info.buffer(covered.buffer).width;
    const glm::dvec2 inside = glm::dvec2(width, covered.length / std::max(width, 1)) *
                              cell_span(frame_.timeline, covered.buffer);
    const glm::dvec2 end = glm::ceil(inside / block) * block;
    const Rect all = region(glm::dvec2(0), end);
    for (const Rect overhang :
         {region({inside.x, 0}, end), region({0, inside.y}, {inside.x, end.y})}) {
      if (span_ == cell_span(frame_.timeline, covered.buffer)) hatch(overhang);
    }
    const Vec2 size = Vec2(block / image_.extent) * box_.size();
    const Colour line =
        with_alpha(theme::canvas, std::clamp((std::min(size.x, size.y) - 3) / 14, 0.0F, 0.8F));
    for (int axis = 0; axis < 2 && std::min(size.x, size.y) > 3; ++axis) {
      const double last = std::min(image_.corner[axis] + image_.extent[axis], end[axis]);
      for (auto at = static_cast<int>(std::max(image_.corner[axis] / block[axis], 0.0)) + 1;
           at * block[axis] < last; ++at) {
        const Rect edge = region(block * static_cast<double>(at), end);
        axis == 0 ? draw::rule_left_of({edge.left, all.top, 0, all.bottom}, line)
                  : draw::rule_above({all.left, edge.top, all.right, 0}, line);
      }
    }
    draw::outline(all, theme::faint);
    if (!launched) return;
    const std::int64_t chosen = std::min(frame_.state.threads.block, stage.grid.count() - 1);
    const auto across = std::llround(end.x / block.x);
    const glm::dvec2 place(chosen % across, chosen / across);
    draw::outline(region(place * block, (place + 1.0) * block), theme::read, 0, 2);
  }

  void hatch(Rect box) const {
    box = box.within(box_);
    if (box.width() <= 0 || box.height() <= 0) return;
    draw::fill(box, with_alpha(theme::control, 0.75F));
    const draw::Clip clip(box);
    for (int stripe = 0; 7.0F * static_cast<float>(stripe) < box.width() + box.height(); ++stripe) {
      const float x = box.left + 7.0F * static_cast<float>(stripe);
      draw::line({x, box.top}, {x - box.height(), box.bottom}, theme::faint);
    }
  }

  Frame& frame_;
  Rect box_;
  const ImageQuery::Answer& image_;
  const BufferInfo& info_;
  int columns_;
  glm::dvec2 span_;
};

/// An array's sides are given outermost first, and a picture's width first.
std::string picture_size_text(const Frame& frame, int buffer) {
  const BufferInfo& info = frame.run_info.buffer(buffer);
  if (!info.shape.empty() || !info.shape_from_step.empty())
    return shape_text(frame.timeline.shape(frame.step, buffer));
  return shape_text({info.width, frame.timeline.length(frame.step, buffer) / info.width});
}

void draw_image_pane(Frame& frame, Rect box, const std::string& buffer, int user) {
  Camera& camera = frame.state.camera;
  const Rect title = box.cut_top(22);
  const ui::Pointer pointer = ui::area(std::to_string(user), box);
  apply_mouse(camera, pointer, box, true);
  const Reply<ImageQuery> image =
      frame.session.ask(ImageQuery{buffer, camera, frame.pixels(box.width()),
                                   frame.pixels(box.height()), 7 * frame.scale},
                        user);
  if (!image || image->picture == nullptr) return;
  const BufferInfo& info = frame.run_info.buffer(image->buffer);
  const int length = frame.timeline.length(frame.step, image->buffer);
  std::string note = length < 0 ? "does not exist yet" : picture_size_text(frame, image->buffer);
  if (length > 0 && info.type.field_count() == 1)
    note += fmt::format(" · {} to {}", format_short(image->range.low, 8),
                        format_short(image->range.high, 8));
  float x = draw::text(title.left_middle(), Font::code, theme::text, info.name) + 10;
  x = draw::text({x, title.centre().y}, Font::label, theme::muted, note);
  for (const double number : image->not_finite) {
    draw::fill(Rect::around({x + 18, title.centre().y}, 10, 10), not_finite_colour(number), 2);
    x = draw::text({x + 28, title.centre().y}, Font::label, theme::muted, format_short(number, 4));
  }
  const ImagePane pane(frame, box, *image);
  pane.draw();
  pane.handle_pointer(pointer);
}

class ImageView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2.6F}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;
};

void ImageView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  State& state = frame.state;
  ui::Header header(area, "Image", theme::view_padding);
  if (header.chip("Fit", false, "Shows the whole picture (F).")) state.camera = {};
  const int pinned = frame.timeline.find(state.buffer);
  choose_buffer(frame, header.take(150),
                pinned > 0 ? pinned : main_buffer(frame.timeline, frame.step));
  const auto written = frame.session.ask(
      StripsQuery{{frame.run_info.buffer(main_buffer(frame.timeline, frame.step)).name}, 0, 2});
  if (written && written->front().values.size() == 1) {
    const BufferInfo& info = frame.run_info.buffer(written->front().buffer);
    const std::string total =
        fmt::format("{} = {}", info.name, info.text(written->front().values[0]));
    draw::text_in(header.take(draw::text_width(Font::value, total) + 16), Font::value, theme::write,
                  total);
  }
  const bool has_blocks = !frame.timeline.stages.empty() &&
                          covered_buffer(frame.timeline, frame.timeline.stages.front()) >= 0;
  header.note(has_blocks ? "lines separate the blocks; hatched threads are outside the picture"
                         : "");
  area = area.inset(theme::view_padding, 0);
  area.top -= 6;
  area.bottom -= 10;
  const bool alone = std::ranges::count_if(frame.timeline.buffers, &BufferInfo::width) == 1;
  const float width = alone ? area.width() : (area.width() - 16) / 2;
  draw_image_pane(frame, area.cut_left(width),
                  frame.run_info.buffer(image_buffer(frame.timeline)).name, 0);
  if (!alone) draw_image_pane(frame, area.cut_right(width), pinned > 0 ? state.buffer : "", 1);
}

bool image_applies(const RunInfo& run) { return image_buffer(*run.timeline) >= 0; }

}  // namespace

ViewType image_view() { return {"image", "Image", make_view<ImageView>, image_applies}; }

}  // namespace warpwalk
