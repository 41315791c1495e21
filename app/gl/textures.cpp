// Uploads new pictures, and recycles the textures of those that are no longer shown.
#include "app/gl/textures.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace warpwalk::gl {

GLuint Textures::texture_of(const std::shared_ptr<const Picture>& picture) {
  auto entry = std::ranges::find(entries_, picture, &Entry::picture);
  if (entry == entries_.end()) {
    // A texture of the same size needs no new memory.
    entry = std::ranges::find_if(entries_, [&](const Entry& free) {
      return free.picture == nullptr && free.texture.has_size(picture->width, picture->height);
    });
    if (entry == entries_.end())
      entry = std::ranges::find_if(entries_, [](const Entry& free) { return !free.picture; });
    if (entry == entries_.end()) entry = entries_.emplace(entries_.end());
    entry->picture = picture;
    entry->sent = false;
    entry->copied.clear();
  }
  entry->used = true;
  return entry->texture.name();
}

void Textures::end_frame() {
  read_back_.clear();
  for (Entry& entry : entries_) {
    if (!std::exchange(entry.used, false)) entry.picture = nullptr;
  }
}

MeshTexture Textures::on_host(GLuint texture, int shown_width) {
  const auto found =
      std::ranges::find(entries_, texture, [](const Entry& each) { return each.texture.name(); });
  if (found == entries_.end()) {
    const Image& image = read_back_.emplace_back(read_texture(texture, shown_width));
    return {image.pixels.data(), image.width, image.height, MeshTexture::Kind::picture};
  }
  Entry& entry = *found;
  const Picture& picture = *entry.picture;
  const bool on_cpu = transfer_.path() == std::string_view("cpu");
  if (!on_cpu && entry.copied.empty()) {
    transfer_.send(std::array{&picture});
    entry.copied.resize(picture.pixels.bytes() / sizeof(Colour));
    glGetBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, static_cast<GLsizeiptr>(picture.pixels.bytes()),
                       entry.copied.data());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }
  return {on_cpu ? picture.pixels.data<Colour>() : entry.copied.data(), picture.width,
          picture.height,
          picture.has_relief ? MeshTexture::Kind::relief : MeshTexture::Kind::picture};
}

void Textures::upload() {
  std::vector<const Picture*> pictures;
  for (const Entry& entry : entries_) {
    if (entry.picture != nullptr && !entry.sent) pictures.push_back(entry.picture.get());
  }
  if (pictures.empty()) return;

  transfer_.send(pictures);
  GLint buffer = 0;
  glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &buffer);
  std::size_t offset = 0;
  for (Entry& entry : entries_) {
    if (entry.picture == nullptr || std::exchange(entry.sent, true)) continue;
    const Picture& picture = *entry.picture;
    // With a buffer bound, sizing a texture would read from it.
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    entry.texture.bind(picture.width, picture.height);
    if (picture.has_relief) unshaded_.bind(picture.width, picture.height);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture.width, picture.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, reinterpret_cast<const void*>(offset));
    offset += picture.pixels.bytes();
    if (picture.has_relief) shade_relief(entry);
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void Textures::shade_relief(const Entry& entry) {
  GLint target = 0;
  glGetIntegerv(GL_FRAMEBUFFER_BINDING, &target);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, entry.texture.name(),
                         0);
  glViewport(0, 0, entry.picture->width, entry.picture->height);
  glUseProgram(relief_.name());
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
}

}  // namespace warpwalk::gl
