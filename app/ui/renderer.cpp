// Paints with ImGui's own OpenGL back end, or on the CPU.
#include "app/ui/renderer.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "app/gl/textures.hpp"
#include "app/ui/compat.hpp"
#include "gpu/base/error.hpp"
#include "gpu/raster/mesh.hpp"

namespace warpwalk {
namespace {

class OpenGlRenderer final : public Renderer {
 public:
  explicit OpenGlRenderer(gl::Textures& textures) : textures_(textures) {}

  void start_ahead(std::span<const std::weak_ptr<const Picture>> pictures) override {
    for (const std::weak_ptr<const Picture>& weak : pictures) {
      if (const auto picture = weak.lock()) textures_.texture_of(picture);
    }
    textures_.upload();
    clear();
    glFlush();
    is_cleared_ = true;
  }

  void paint(ImDrawData& frame, Colour background) override {
    textures_.upload();
    const Vec2 size = Vec2(frame.DisplaySize.x, frame.DisplaySize.y) * frame.FramebufferScale.x;
    const bool is_ready = is_cleared_ && size == size_ && background == background_;
    is_cleared_ = false;
    size_ = size;
    background_ = background;
    if (!is_ready) clear();
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
    textures_.prepare_next();
  }

 private:
  void clear() const {
    const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(background_);
    glClearColor(colour.x, colour.y, colour.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  }

  gl::Textures& textures_;
  Vec2 size_{0};  ///< With `background_`, of the last frame that was painted.
  Colour background_ = 0;
  /// By `start_ahead`. A data-centre GPU has few raster units, and takes 0.15 ms to clear 1080p.
  bool is_cleared_ = false;
};

static_assert(sizeof(ImDrawVert) == sizeof(MeshVertex) &&
              offsetof(ImDrawVert, uv) == offsetof(MeshVertex, u) &&
              offsetof(ImDrawVert, col) == offsetof(MeshVertex, colour));

/// Mesa copies one image to another as plain bytes only if both have one layout. A window has BGRA
/// from the top row, and a texture RGBA from the bottom one.
class CpuRenderer final : public Renderer {
 public:
  explicit CpuRenderer(gl::Textures& textures) : textures_(textures) {}

  void paint(ImDrawData& frame, Colour background) override {
    compat::update_textures(frame);
    GLint target = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    const bool to_window = target == 0;
    const Vec2 units(frame.DisplaySize.x, frame.DisplaySize.y);
    const glm::ivec2 size = units * frame.FramebufferScale.x;
    if (size.x <= 0 || size.y <= 0) return;
    pixels_.resize(std::size_t{1} * size.x * size.y);
    paint_meshes(meshes_of(frame, size.y), background,
                 {to_window ? pixels_.data() : pixels_.data() + pixels_.size() - size.x, size.x,
                  size.y, to_window ? size.x : -size.x, to_window,
                  static_cast<float>(size.x) / units.x, static_cast<float>(size.y) / units.y});

    const GLenum format = to_window ? GL_BGRA : GL_RGBA;
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source_.name());
    if (std::exchange(size_, size) != size) {
      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size.x, size.y, 0, format, GL_UNSIGNED_BYTE, nullptr);
      glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             texture_.name(), 0);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, format, GL_UNSIGNED_BYTE,
                    pixels_.data());
    glBlitFramebuffer(0, to_window ? size.y : 0, size.x, to_window ? 0 : size.y, 0, 0, size.x,
                      size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
  }

 private:
  /// It is rounded as the OpenGL back end rounds it, from the bottom left.
  static PixelBox clip_of(const ImDrawCmd& command, float scale, int height) {
    const ImVec4 clip = command.ClipRect;
    const int left = static_cast<int>(clip.x * scale);
    const int bottom = height - static_cast<int>(static_cast<float>(height) - clip.w * scale);
    return {left, bottom - static_cast<int>(clip.w * scale - clip.y * scale),
            left + static_cast<int>(clip.z * scale - clip.x * scale), bottom};
  }

  MeshTexture texture_of(const ImDrawList& list, const ImDrawCmd& command, float scale) {
    if (const GLuint picture = compat::picture_texture(command)) {
      const ImDrawVert* corners = list.VtxBuffer.Data + command.VtxOffset;
      const ImDrawIdx* indices = list.IdxBuffer.Data + command.IdxOffset;
      const float width = corners[indices[1]].pos.x - corners[indices[0]].pos.x;
      return textures_.on_host(picture, static_cast<int>(width * scale));
    }
    const compat::FontPixels font = compat::font_pixels(command);
    return {reinterpret_cast<const Colour*>(font.rgba), font.width, font.height,
            MeshTexture::Kind::font};
  }

  std::vector<Mesh> meshes_of(const ImDrawData& frame, int height) {
    std::vector<Mesh> meshes;
    for (int index = 0; index < frame.CmdListsCount; ++index) {
      const ImDrawList& list = *frame.CmdLists[index];
      for (const ImDrawCmd& command : list.CmdBuffer) {
        if (command.ElemCount == 0) continue;
        meshes.push_back(
            {reinterpret_cast<const MeshVertex*>(list.VtxBuffer.Data) + command.VtxOffset,
             {list.IdxBuffer.Data + command.IdxOffset, command.ElemCount},
             clip_of(command, frame.FramebufferScale.x, height),
             texture_of(list, command, frame.FramebufferScale.x)});
      }
    }
    return meshes;
  }

  gl::Textures& textures_;
  std::vector<Colour> pixels_;
  gl::Object<glGenTextures, glDeleteTextures> texture_;
  gl::Framebuffer source_;
  glm::ivec2 size_{0};
};

bool paints_on_cpu() {
  const char* variable = std::getenv("WARPWALK_PAINT");
  const std::string_view wanted = variable != nullptr ? variable : "";
  if (wanted == "cpu" || wanted == "opengl") return wanted == "cpu";
  if (!wanted.empty())
    throw BadInput(fmt::format("WARPWALK_PAINT is {}. It takes opengl or cpu.", wanted));
  const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

}  // namespace

std::unique_ptr<Renderer> choose_renderer(gl::Textures& textures) {
  if (paints_on_cpu()) return std::make_unique<CpuRenderer>(textures);
  return std::make_unique<OpenGlRenderer>(textures);
}

}  // namespace warpwalk
