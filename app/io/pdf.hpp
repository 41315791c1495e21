// Writes a PDF whose pages are SVG documents, through librsvg's rsvg-convert.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/files.hpp"
#include "app/io/temporary_folder.hpp"

namespace warpwalk {

class Pdf {
 public:
  static constexpr int most_pages = 1000;

  /// Throws `BadInput` if there are too many pages, and `Unavailable` without the converter.
  Pdf(const std::filesystem::path& path, int pages);

  void add_page(std::string_view svg);
  /// The file appears only now.
  void finish();

 private:
  OutputFile file_;
  TemporaryFolder folder_;
  std::vector<std::string> pages_;
};

}  // namespace warpwalk
