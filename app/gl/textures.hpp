// The textures of the pictures that a frame shows.
#pragma once

#include <list>
#include <memory>

#include "app/gl/transfer.hpp"

namespace warpwalk::gl {

class Textures {
 public:
  explicit Textures(Transfer& transfer) : transfer_(transfer) {}

  /// The texture holds the picture once `flush` has been called.
  GLuint texture_of(const std::shared_ptr<const Picture>& picture);

  /// Sends all of this frame's new pictures at once, since each map and unmap has a fixed cost.
  void flush();

 private:
  struct Entry {
    Texture texture;
    std::shared_ptr<const Picture> picture;  ///< Null if the texture is free.
    bool used = false;
    bool sent = false;
  };

  void shade_relief(const Entry& entry);

  Transfer& transfer_;
  std::list<Entry> entries_;
  Texture unshaded_;
  Framebuffer framebuffer_;
  VertexArray no_vertices_;
  Program relief_{"picture.vert", "relief.frag"};
};

}  // namespace warpwalk::gl
