// Makes a context with EGL, which is loaded only here so that other commands run without it.
#include "app/gl/headless.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "gpu/base/error.hpp"

namespace warpwalk::gl {
namespace {

GLADapiproc find(const char* name) {
  static void* const library = dlopen("libEGL.so.1", RTLD_NOW);
  if (library == nullptr) {
    throw Unavailable(
        "Drawing without a display needs EGL. Install the packages libegl1 and libegl-mesa0.");
  }
  return reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"))(name);
}

#define EGL_CALL(name) reinterpret_cast<decltype(&(name))>(find(#name))

std::vector<EGLDisplay> candidate_displays() {
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(find("eglQueryDevicesEXT"));
  const auto describe =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(find("eglQueryDeviceStringEXT"));
  std::vector<EGLDeviceEXT> devices(16);
  EGLint count = 0;
  if (list != nullptr && describe != nullptr)
    list(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    const char* extensions = describe(device, EGL_EXTENSIONS);
    return extensions != nullptr && std::strstr(extensions, "EGL_NV_device_cuda") != nullptr;
  });
  std::vector<EGLDisplay> displays;
  displays.reserve(devices.size() + 2);
  for (EGLDeviceEXT device : devices)
    displays.push_back(EGL_CALL(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
  displays.push_back(
      EGL_CALL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return displays;
}

}  // namespace

bool Headless::Context::start_on(void* display) {
  if (display == EGL_NO_DISPLAY || EGL_CALL(eglInitialize)(display, nullptr, nullptr) == EGL_FALSE)
    return false;
  constexpr std::array<EGLint, 7> core_3_3 = {EGL_CONTEXT_MAJOR_VERSION,
                                              3,
                                              EGL_CONTEXT_MINOR_VERSION,
                                              3,
                                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                              EGL_NONE};
  EGL_CALL(eglBindAPI)(EGL_OPENGL_API);
  context_ = EGL_CALL(eglCreateContext)(display, nullptr, EGL_NO_CONTEXT, core_3_3.data());
  if (context_ == EGL_NO_CONTEXT ||
      EGL_CALL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    EGL_CALL(eglTerminate)(display);
    return false;
  }
  display_ = display;
  return true;
}

Headless::Context::Context() {
  if (std::ranges::none_of(candidate_displays(),
                           [this](EGLDisplay display) { return start_on(display); })) {
    throw Unavailable(
        "EGL has no device with OpenGL 3.3. Install a graphics driver, or libegl-mesa0 and "
        "libgl1-mesa-dri.");
  }
  load(find);
}

Headless::Context::~Context() {
  EGL_CALL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  EGL_CALL(eglDestroyContext)(display_, context_);
  EGL_CALL(eglTerminate)(display_);
}

Headless::Headless(int width, int height) {
  target_.bind(width, height);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target_.name(), 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Unavailable(
        fmt::format("OpenGL cannot draw {} by {} pixels. Use a lower resolution.", width, height));
  }
}

}  // namespace warpwalk::gl
