// The names of debug entries and functions, as a reader of the source knows them.
#pragma once

#include <string>
#include <string_view>

#include "gpu/ptx/debug/entries.hpp"

namespace warpwalk::ptx {

constexpr std::size_t longest_name = 200;

/// An entry's name with no scope. nvcc gives the mangled name of what is in a namespace.
std::string declared_name(DebugEntry entry);
/// A function's name with no scope, arguments or result. `name` may be mangled.
std::string function_name(std::string_view name);

}  // namespace warpwalk::ptx
