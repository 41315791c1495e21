// All that differs between the versions of Dear ImGui, from 1.86 to 1.92.
#pragma once

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <cstdint>

#include "app/ui/rect.hpp"

namespace warpwalk {

inline ImVec2 im(Vec2 point) { return {point.x, point.y}; }

namespace compat {

inline ImTextureID texture_id(unsigned texture) {
#if IMGUI_VERSION_NUM >= 19131
  return texture;
#else
  return reinterpret_cast<ImTextureID>(std::uintptr_t{texture});
#endif
}

/// The OpenGL name of a command's texture, or 0 if that is the fonts'.
inline unsigned picture_texture(const ImDrawCmd& command) {
#if IMGUI_VERSION_NUM >= 19200
  if (command.TexRef._TexData != nullptr) return 0;
#else
  if (command.GetTexID() == ImGui::GetIO().Fonts->TexID) return 0;
#endif
#if IMGUI_VERSION_NUM >= 19131
  return static_cast<unsigned>(command.GetTexID());
#else
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(command.GetTexID()));
#endif
}

struct FontPixels {
  unsigned char* rgba = nullptr;
  int width = 0;
  int height = 0;
};

inline FontPixels font_pixels([[maybe_unused]] const ImDrawCmd& command) {
#if IMGUI_VERSION_NUM >= 19200
  const ImTextureData& texture = *command.TexRef._TexData;
  return {texture.Pixels, texture.Width, texture.Height};
#else
  FontPixels pixels;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels.rgba, &pixels.width, &pixels.height);
  return pixels;
#endif
}

/// For a frame that the back end does not paint. From 1.92 on, it must still follow the fonts.
inline void update_textures([[maybe_unused]] const ImDrawData& frame) {
#if IMGUI_VERSION_NUM >= 19200
  for (ImTextureData* texture : *frame.Textures) {
    if (texture->Status != ImTextureStatus_OK) ImGui_ImplOpenGL3_UpdateTexture(texture);
  }
#endif
}

/// A font that is `size` layout units high, and sharp at `scale` pixels per unit.
inline ImFont* add_font(const char* path, float size, [[maybe_unused]] float scale,
                        const ImWchar* ranges) {
  ImFontConfig config;
#if IMGUI_VERSION_NUM >= 19200
  return ImGui::GetIO().Fonts->AddFontFromFileTTF(path, size, &config, ranges);
#else
  config.OversampleH = scale < 2 ? 3 : 1;
  ImFont* font = ImGui::GetIO().Fonts->AddFontFromFileTTF(path, size * scale, &config, ranges);
  font->Scale = 1 / scale;
  return font;
#endif
}

/// From 1.92 on, ImGui rasterizes its fonts again for each scale by itself.
template <class Load>
void reload_fonts([[maybe_unused]] Load load) {
#if IMGUI_VERSION_NUM < 19200
  // Before the first frame there is no font texture. The back end creates it in that frame.
  const bool uploaded = ImGui::GetIO().Fonts->TexID != ImTextureID();
  if (uploaded) ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui::GetIO().Fonts->Clear();
  load();
  if (uploaded) ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

inline void push_font(ImFont* font, [[maybe_unused]] float size) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, size);
#else
  ImGui::PushFont(font);
#endif
}

/// Whether the GLFW back end itself turns the position of a key into its letter.
constexpr bool backend_applies_layout = IMGUI_VERSION_NUM >= 18700;

inline auto escape_key() {
#if IMGUI_VERSION_NUM >= 18700
  return ImGuiKey_Escape;
#else
  return ImGui::GetKeyIndex(ImGuiKey_Escape);
#endif
}

/// Call it after the platform back end's NewFrame. It overrides the mouse state that was set there.
inline void set_mouse(Vec2 at, unsigned buttons) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(at.x, at.y);
  for (int button = 0; button < 3; ++button)
    io.AddMouseButtonEvent(button, (buttons >> button & 1U) != 0);
#else
  io.MousePos = im(at);
  for (int button = 0; button < 3; ++button) io.MouseDown[button] = (buttons >> button & 1U) != 0;
#endif
}

}  // namespace compat
}  // namespace warpwalk
