// Keeps a command from writing over a file that it reads.
#pragma once

#include <string>
#include <vector>

namespace warpwalk {

/// Throws `BadInput` if an output and an input are the same file, also through links. An output may
/// have "%03d" for a step number. Names that are not files are ignored.
void check_no_input_is_overwritten(const std::vector<std::string>& inputs,
                                   const std::vector<std::string>& outputs);

}  // namespace warpwalk
