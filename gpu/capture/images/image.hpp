// What a program gives the driver to load as a module: a fatbin, a cubin or PTX.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/capture/images/cubin.hpp"

namespace warpwalk::images {

/// The bytes of an image that the driver has accepted. With separate compilation, the fatbins of
/// the files that were linked follow.
std::vector<std::string_view> image_parts(const void* image);

struct ImageContents {
  /// A kernel's PTX is the first of these that defines it.
  std::vector<std::string> ptx;
  std::vector<CubinVariable> variables;
};

/// What a GPU of this architecture runs; 90 is sm_90.
ImageContents read_image(const std::vector<std::string_view>& parts, int architecture);

}  // namespace warpwalk::images
