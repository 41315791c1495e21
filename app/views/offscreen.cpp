// Repeats the layout until all the views' queries are answered, and then paints.
#include "app/views/offscreen.hpp"

#include "app/ui/svg.hpp"
#include "app/views/warp/moves.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

/// A picture is laid out as if it were about 1200 by 675, so that its text is legible on a slide.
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
      second_device_(open_device_like(device)),
      chosen_(gl::choose_transfer(device, display)),
      gui_(*chosen_.transfer, with_caption ? scale_for(pixels) : 1),
      session_(device, [] {}),
      view_area_(*second_device_, [] {}) {}

void Offscreen::lay_out(State& state, double seconds, bool paint,
                        const std::function<void(Frame&)>& also) {
  if (session_.begin_frame(state) && paint) gui_.start_ahead(session_.new_pictures());
  view_area_.begin_frame(state, session_, seconds);
  if (state.notice && state.notice->is_error) throw Unavailable(state.notice->text);
  for (const DrawableComparisons* compared :
       {session_.latest<ExpectedQuery>().answer, session_.latest<AgainstQuery>().answer}) {
    if (compared != nullptr && !compared->problem.empty()) throw BadInput(compared->problem);
  }
  make_line_moves(state, session_);
  const ui::HiddenControls hidden;
  Rect area = gui_.begin(pixels_);
  if (session_.run_info() != nullptr) {
    if (!session_.run_info()->is_partial)
      state.playback.advance(seconds, session_.step(), session_.run_info()->steps());
    Frame frame(state, session_, gui_, {});
    if (surround_) surround_(frame, area);
    view_area_.draw(frame, gui_, area, with_caption_);
    if (also) also(frame);
  }
  gui_.end(paint);
  session_.end_frame(state);
  view_area_.end_frame();
}

const RunInfo& Offscreen::open(State& state) {
  session_.end_frame(state);
  session_.wait();
  session_.begin_frame(state);
  if (state.compile_error != nullptr) throw CompileError(*state.compile_error);
  if (state.notice && state.notice->is_error) throw BadInput(state.notice->text);
  state.go_to_pending(*session_.run_info());
  return *session_.run_info();
}

void Offscreen::draw(State& state, double seconds, const std::function<void(Frame&)>& also) {
  lay_out(state, seconds, false, also);
  do {
    session_.wait();
    view_area_.wait();
    lay_out(state, 0, true, also);
  } while (session_.busy() || view_area_.busy());
  glFinish();
}

void Offscreen::draw_first_picture(State& state) {
  session_.set_interactive();
  lay_out(state, 0, false, {});
  do {
    session_.wait_for_picture();
    lay_out(state, 0, true, {});
  } while (!session_.has_picture() && session_.busy());
  glFinish();
}

Image Offscreen::image() const {
  Image image = gl::read_pixels({0, 0}, pixels_);
  if (glGetError() == GL_OUT_OF_MEMORY)
    throw Unavailable("OpenGL has too little memory for the picture. Use a lower resolution.");
  // The background is opaque. A lost context reads back zeros, and reports no error.
  if (image.pixels.front() == Colour{})
    throw Unavailable("OpenGL drew nothing: its driver may have been reset. Try again.");
  return image;
}

std::string Offscreen::svg_within(State& state, const Surround& surround) {
  surround_ = surround;
  std::string document = svg(state);
  surround_ = nullptr;
  return document;
}

std::string Offscreen::svg(State& state, const std::function<void(Frame&)>& also) {
  draw(state, 0, also);
  Svg svg;
  lay_out(state, 0, false, also);
  return svg.document(Vec2(pixels_) / gui_.scale(), pixels_);
}

}  // namespace warpwalk
