// Sets ImGui up, and begins and ends its frames.
#include "app/ui/gui.hpp"

#include <imgui_impl_opengl3.h>

#include "app/gl/textures.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/fonts.hpp"
#include "app/ui/renderer.hpp"
#include "app/ui/svg.hpp"

namespace warpwalk {
namespace {

void set_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {0, 0};
  style.WindowMinSize = {1, 1};
  style.ItemSpacing = {0, 0};
  style.WindowBorderSize = 0;
  style.PopupRounding = style.FrameRounding = theme::radius;
  style.CircleTessellationMaxError = 0.1F;
  // Textured lines are a whole number of pixels thick, and blur at any scale but 100%.
  style.AntiAliasedLinesUseTex = false;
  const auto set = [&](ImGuiCol part, Colour colour) {
    style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(ImGuiCol_Text, theme::text);
  set(ImGuiCol_PopupBg, theme::control);
  set(ImGuiCol_Border, theme::raised);
  set(ImGuiCol_FrameBg, 0);
  set(ImGuiCol_TextSelectedBg, with_alpha(theme::read, 0.4F));
}

}  // namespace

Gui::Gui(gl::Transfer& transfer, float scale)
    : textures_(std::make_unique<gl::Textures>(transfer)),
      renderer_(choose_renderer(*textures_)),
      scale_(scale) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // A blinking caret would make an idle window redraw.
  io.ConfigInputTextCursorBlink = false;
  set_style();
  load_fonts(scale);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

void Gui::restyle(float scale) {
  set_style();
  if (std::exchange(scale_, scale) != scale) compat::reload_fonts([scale] { load_fonts(scale); });
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Gui::start_ahead(std::span<const std::weak_ptr<const Picture>> pictures) {
  renderer_->start_ahead(pictures);
}

Rect Gui::begin(glm::ivec2 pixels) {
  const Vec2 size = Vec2(pixels) / scale_;
  ImGuiIO& io = ImGui::GetIO();
  // The back end truncates size × scale, which must not lose a pixel.
  io.DisplaySize = im(size + 0.001F);
  io.DisplayFramebufferScale = {scale_, scale_};
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(im(glm::ceil(size)));
  ImGui::Begin("surface", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoNav);
  ImGui::GetWindowDrawList()->_FringeScale = 1 / scale_;
  return {0, 0, size.x, size.y};
}

void Gui::end(bool paint) {
  ImGui::End();
  ImGui::Render();
  textures_->end_frame();
  if (Svg::recording() != nullptr) textures_->upload();
  if (paint) renderer_->paint(*ImGui::GetDrawData(), theme::canvas);
}

}  // namespace warpwalk
