// Lays the views out until they have nothing more to ask, and then paints them.
#include "app/views/offscreen.hpp"

#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

/// A picture is laid out as one of about 1200 by 675 would be, so that its text reads on a slide.
float scale_for(glm::ivec2 pixels) {
  return std::clamp(
      std::min(static_cast<float>(pixels.x) / 1200, static_cast<float>(pixels.y) / 675), 0.75F,
      6.0F);
}

}  // namespace

Offscreen::Offscreen(Device& device, glm::ivec2 pixels, std::string_view display, bool with_caption)
    : pixels_(pixels),
      with_caption_(with_caption),
      context_(pixels.x, pixels.y),
      chosen_(gl::choose_transfer(device, display)),
      gui_(*chosen_.transfer, with_caption ? scale_for(pixels) : 1),
      session_(device, [] {}) {}

void Offscreen::lay_out(State& state, bool paint) {
  session_.begin_frame(state);
  if (state.notice && state.notice->is_error) throw Unavailable(state.notice->text);
  Rect area = gui_.begin(pixels_);
  if (session_.outline() != nullptr) {
    state.playback.advance(0, session_.step(), session_.outline()->steps());
    Frame frame(state, session_, gui_, {});
    if (with_caption_) ViewStack::draw_caption(frame, area.cut_top(ViewStack::caption_height));
    stack_.draw_views(frame, area);
  }
  gui_.end(paint);
  session_.end_frame(state);
}

const Outline& Offscreen::open(State& state) {
  session_.end_frame(state);
  session_.wait();
  session_.begin_frame(state);
  return *session_.outline();
}

void Offscreen::draw(State& state) {
  lay_out(state, false);
  do {
    session_.wait();
    lay_out(state, true);
  } while (session_.busy());
  glFinish();
}

}  // namespace warpwalk
