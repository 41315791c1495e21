// Saves a buffer as it is at a step.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// The fields of a cell, and a line end. A cell that is not yet written gives NA.
std::string as_line(const BufferInfo& info, const Value& value, char separator, Notation notation);

/// As NumPy would give it: [length], [length, 3], [height, width, 4], or [blocks, length].
std::vector<std::int64_t> shape_of(const Timeline& timeline, int step, int buffer);

/// The type of the innermost element of that shape: a scalar's name, or a struct's.
std::string base_type_name(const CellType& type);

/// Throws `BadInput` unless the extension is .npy, .csv or .txt.
void check_dump_name(const std::filesystem::path& path);

void dump_buffer(RunSource& source, const Position& at, int buffer,
                 const std::filesystem::path& path);

}  // namespace warpwalk
