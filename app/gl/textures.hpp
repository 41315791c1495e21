// The textures of the pictures that a frame shows.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "app/gl/transfer.hpp"
#include "gpu/raster/mesh.hpp"

namespace warpwalk::gl {

class Textures {
 public:
  explicit Textures(Transfer& transfer) : transfer_(transfer) {}

  /// The texture holds the picture once `upload` has been called.
  GLuint texture_of(const std::shared_ptr<const Picture>& picture);

  /// Frees the textures that this frame has not asked for.
  void end_frame();
  /// Sends all of this frame's new pictures at once, since each map and unmap has a fixed cost.
  void upload();
  /// Call it once the frame is painted.
  void prepare_next() { transfer_.prepare(); }
  /// Any texture's pixels in the host's memory, until the next `end_frame`. It needs no `upload`.
  /// `shown_width` is in pixels, and chooses a mipmap level if there are several.
  MeshTexture on_host(GLuint texture, int shown_width);

 private:
  struct Entry {
    Texture texture;
    std::shared_ptr<const Picture> picture;  ///< Null if the texture is free.
    bool used = false;
    bool sent = false;
    std::vector<Colour> copied;  ///< For `on_host`, from a GPU.
  };

  void shade_relief(const Entry& entry);

  Transfer& transfer_;
  std::list<Entry> entries_;
  std::list<Image> read_back_;  ///< Of textures that others own, for `on_host`.
  Texture unshaded_;
  Framebuffer framebuffer_;
  VertexArray no_vertices_;
  Program relief_{"picture.vert", "relief.frag"};
};

}  // namespace warpwalk::gl
