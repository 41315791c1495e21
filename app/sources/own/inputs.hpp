// The kinds of input that a user's file can ask for.
#pragma once

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// A lab with that input and the settings of every lab. Throws `BadInput`, listing the kinds.
Lab lab_with_input(std::string_view kind);

}  // namespace warpwalk
