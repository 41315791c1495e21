// The built-in labs, with the code and the text of their variants.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/labs/fault.hpp"

namespace warpwalk {

const std::vector<Lab>& all_labs();

/// Throws `BadInput`, listing the labs, if there is none of this name.
const Lab& find_lab(std::string_view name);

/// `variant` may be the name of a fault. Throws `Unavailable` for a tuned variant on the CPU.
HostFunction host_function(Backend backend, std::string_view lab, std::string_view variant);

struct SourceFile {
  /// A line as the source panel shows it. One that a fault has removed has the number 0.
  struct Row {
    std::string_view text;
    int number;
    bool added;
  };

  std::string_view path;  ///< From gpu/labs/, such as "bitonic/global.cu".
  std::vector<std::string_view> lines;
  std::vector<Row> rows;

  std::string_view name() const { return path.substr(path.rfind('/') + 1); }
  std::string_view line(int number) const;
  /// A path is a literal, so it ends in a NUL.
  Place place(int number) const { return place_at(number, path.data()); }
};

/// The variant's own file, and then the headers that it includes, with the fault put in if any.
std::vector<const SourceFile*> variant_files(std::string_view lab, std::string_view variant,
                                             const Fault* fault = nullptr);

}  // namespace warpwalk
