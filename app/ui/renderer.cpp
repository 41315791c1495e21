// Paints with ImGui's own OpenGL back end.
#include "app/ui/renderer.hpp"

#include "app/gl/objects.hpp"
#include "app/ui/compat.hpp"

namespace warpwalk {
namespace {

class OpenGlRenderer final : public Renderer {
 public:
  void paint(ImDrawData& frame, Colour background) override {
    const ImVec4 clear = ImGui::ColorConvertU32ToFloat4(background);
    glClearColor(clear.x, clear.y, clear.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
  }
};

}  // namespace

std::unique_ptr<Renderer> opengl_renderer() { return std::make_unique<OpenGlRenderer>(); }

}  // namespace warpwalk
