// Finds which of a program's files have device code, and whether they share any.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/model/source_file.hpp"

namespace warpwalk {

/// Whether it has device code or launches a kernel, as a .cpp file for nvcc -x cu does.
bool is_written_in_cuda(const SourceFile& file);

/// Visual Studio writes a launch as << <grid, block >> >, which only nvcc reads. This moves the
/// spaces out of the brackets, and returns whether there were any.
bool close_up_launches(std::string& text);

/// nvcc would silently give each file a variable of its own.
bool declares_extern_device_variable(const std::vector<const SourceFile*>& files);

/// Whether the PTX in an object file calls a function that neither it nor the driver defines.
bool calls_undefined_function(std::string_view object);

}  // namespace warpwalk
