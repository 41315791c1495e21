// Owners of OpenGL's objects. Each must be destroyed while its context is current.
#pragma once

#include <glad/gl.h>

#include <glm/glm.hpp>
#include <string_view>

#include "app/io/image.hpp"

namespace warpwalk::gl {

/// `generate` and `destroy` are glad's variables, which it fills once there is a context.
template <auto& generate, auto& destroy>
class Object {
 public:
  Object() { generate(1, &name_); }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { destroy(1, &name_); }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;

/// RGBA, a byte to a channel.
class Texture : public Object<glGenTextures, glDeleteTextures> {
 public:
  /// Binds it, and reallocates it if the size has changed.
  void bind(int width, int height);
  bool has_size(int width, int height) const { return width == width_ && height == height_; }

 private:
  int width_ = 0;
  int height_ = 0;
};

class Program {
 public:
  /// The names of two files in shaders/.
  Program(std::string_view vertex, std::string_view fragment);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(name_); }

  GLuint name() const { return name_; }

 private:
  GLuint name_;
};

/// Loads the functions of the current context. Throws `Unavailable` below OpenGL 3.3.
void load(GLADloadfunc find);

/// With `least_width`, it reads the smallest mipmap level that is at least as wide.
Image read_texture(GLuint texture, int least_width = 0);

/// A part of the bound framebuffer, from its lower left corner.
Image read_pixels(glm::ivec2 corner, glm::ivec2 size);

}  // namespace warpwalk::gl
