// Sizes textures, compiles shaders, and reads pixels back.
#include "app/gl/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "gpu/base/embedded.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {

std::span<const EmbeddedFile> embedded_shaders();

namespace gl {
namespace {

void attach(GLuint program, GLenum kind, std::string_view path) {
  const std::span<const EmbeddedFile> files = embedded_shaders();
  const std::string_view text = std::ranges::find(files, path, &EmbeddedFile::path)->text;
  const char* source = text.data();
  const auto length = static_cast<GLint>(text.size());
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

void Texture::bind(int width, int height) {
  glBindTexture(GL_TEXTURE_2D, name());
  if (width == width_ && height == height_) return;
  width_ = width;
  height_ = height;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
}

Program::Program(std::string_view vertex, std::string_view fragment) : name_(glCreateProgram()) {
  attach(name_, GL_VERTEX_SHADER, vertex);
  attach(name_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  std::array<char, 1024> log{};
  glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  glDeleteProgram(name_);
  throw Unavailable(fmt::format("OpenGL refuses the shader {}: {}. Update the graphics driver.",
                                fragment, log.data()));
}

void load(GLADloadfunc find) {
  if (gladLoadGL(find) < GLAD_MAKE_VERSION(3, 3)) {
    throw Unavailable(
        "Warpwalk needs OpenGL 3.3. Update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1.");
  }
}

Image read_texture(GLuint texture, int least_width) {
  glBindTexture(GL_TEXTURE_2D, texture);
  const auto side_of = [](int level, GLenum side) {
    int length = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, level, side, &length);
    return length;
  };
  int level = 0;
  while (least_width > 0 && side_of(level + 1, GL_TEXTURE_WIDTH) >= least_width) ++level;
  Image image{side_of(level, GL_TEXTURE_WIDTH), side_of(level, GL_TEXTURE_HEIGHT)};
  image.pixels.resize(std::size_t{1} * image.width * image.height);
  glGetTexImage(GL_TEXTURE_2D, level, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  return image;
}

Image read_pixels(glm::ivec2 corner, glm::ivec2 size) {
  const int width = size.x;
  const int height = size.y;
  Image image{width, height, std::vector<Colour>(std::size_t{1} * width * height)};
  glReadPixels(corner.x, corner.y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  const auto row = [&](int y) { return image.pixels.begin() + std::ptrdiff_t{y} * width; };
  for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
  return image;
}

}  // namespace gl
}  // namespace warpwalk
