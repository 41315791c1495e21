// Finds the kernels that a file defines, from its text alone.
#pragma once

#include <string>
#include <vector>

#include "gpu/model/source_file.hpp"

namespace warpwalk {

struct KernelParameter {
  std::vector<std::string> type;  ///< Its words, without qualifiers and stars.
  std::string name;               ///< Empty if it has none.
  int pointers = 0;               ///< Its stars and array brackets.
  bool is_const = false;
};

struct KernelSignature {
  std::string name;  ///< With its namespaces.
  int line;
  std::vector<KernelParameter> template_parameters;
  std::vector<KernelParameter> parameters;
  std::vector<std::string> body;  ///< Its words.
};

/// It does not expand macros, and skips a declaration that has no body.
std::vector<KernelSignature> kernels_in(const SourceFile& file);

}  // namespace warpwalk
