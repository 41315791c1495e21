// An OpenGL context that needs no display, and draws into a framebuffer of its own.
#pragma once

#include <optional>

#include "app/gl/objects.hpp"

namespace warpwalk::gl {

class Headless {
 public:
  /// The longest side that every driver supports.
  static constexpr int max_side = 8192;

  /// Tries each of EGL's devices, an NVIDIA GPU first. Throws `Unavailable` if none works.
  Headless(int width, int height);

 private:
  class Context {
   public:
    Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

   private:
    bool start_on(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
  };

  Context context_;
  Texture target_;
  Framebuffer framebuffer_;
};

}  // namespace warpwalk::gl
