// The built-in labs, with the code and the text of their variants.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

const std::vector<Lab>& all_labs();

/// Throws `BadInput`, listing the labs, if there is none of this name.
const Lab& find_lab(std::string_view name);

/// Throws `Unavailable` for a tuned variant on the CPU.
HostFunction host_function(Backend backend, std::string_view lab, std::string_view variant);

struct SourceFile {
  std::string_view path;  ///< From gpu/labs/, such as "bitonic/global.cu".
  std::vector<std::string_view> lines;

  std::string_view line(int number) const;
  /// A path is a literal, so it ends in a NUL.
  Place place(int number) const { return place_at(number, path.data()); }
};

const SourceFile& variant_source(std::string_view lab, std::string_view variant);

/// The variant's own file, and then the headers that it includes.
std::vector<const SourceFile*> variant_files(std::string_view lab, std::string_view variant);

/// The variant's own file if the place is there, or else the header that it includes.
const SourceFile& source_at(std::string_view lab, std::string_view variant, Place place);

}  // namespace warpwalk
