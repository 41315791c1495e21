// Feeds ffmpeg, which writes through a descriptor and so never sees the user's file name.
#include "app/io/movie.hpp"

#include <fmt/core.h>

#include "gpu/base/error.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {

Movie::Movie(const std::filesystem::path& path, int width, int height, int frames) : file_(path) {
  std::vector<std::string> words = {"ffmpeg",   "-v",
                                    "error",    "-y",
                                    "-f",       "rawvideo",
                                    "-pix_fmt", "rgb0",
                                    "-s",       fmt::format("{}x{}", width, height),
                                    "-r",       std::to_string(rate_of(path)),
                                    "-i",       "pipe:0"};
  if (extension_of(path) == ".gif") {
    // One palette makes a far smaller file, but ffmpeg holds every frame until it has chosen that.
    const bool one_palette = 4.0 * width * height * frames < 1e9;
    words.insert(
        words.end(),
        {"-vf",
         one_palette
             ? "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"
             : "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=dither=none:new=1",
         "-f", "gif"});
  } else {
    // Players and slide programs want 4:2:0, which needs even sides. They assume BT.709 for HD
    // video, but ffmpeg converts with BT.601 unless it is told otherwise.
    constexpr const char* filters =
        "crop=trunc(iw/2)*2:trunc(ih/2)*2,"
        "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
    words.insert(words.end(),
                 {"-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
                  "bt709", "-color_range", "tv", "-crf", "17", "-preset", "fast", "-f", "mp4"});
  }
  words.emplace_back("file:/dev/stdout");
  try {
    encoder_.emplace(words, Child::Wiring{.output = file_.descriptor()});
  } catch (const Unavailable& error) {
    throw Unavailable(fmt::format("{} Movies need it: sudo apt install ffmpeg.", error.what()));
  }
}

void Movie::add(const Image& frame) {
  if (!encoder_->feed({reinterpret_cast<const char*>(frame.pixels.data()),
                       frame.pixels.size() * sizeof(Colour)}))
    fail();
}

void Movie::finish() {
  // Some versions of ffmpeg report a full disk, and still end with 0.
  if (encoder_->finish() != 0 || encoder_->log().find("Error") != std::string::npos) fail();
  file_.commit();
}

void Movie::fail() {
  encoder_->finish();
  throw Unavailable(fmt::format("ffmpeg could not make the movie: {}", trim(encoder_->log())));
}

}  // namespace warpwalk
