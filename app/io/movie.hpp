// A GIF or an MP4, made by ffmpeg from frames sent down a pipe.
#pragma once

#include "app/io/child.hpp"
#include "app/io/files.hpp"
#include "app/io/image.hpp"

namespace warpwalk {

class Movie {
 public:
  /// The kind goes by the extension. `frames` is about how many there will be.
  Movie(const std::filesystem::path& path, int width, int height, int frames);

  static int rate_of(const std::filesystem::path& path) {
    return extension_of(path) == ".gif" ? 20 : 30;
  }

  void add(const Image& frame);
  /// The file exists only after this call.
  void finish();

 private:
  [[noreturn]] void fail();

  OutputFile file_;
  std::optional<Child> encoder_;
};

}  // namespace warpwalk
