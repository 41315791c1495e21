// Reads the file that says what a buffer should hold.
#pragma once

#include <string>
#include <vector>

#include "app/io/readers.hpp"
#include "gpu/model/host_array.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// The path in "FILE" or "FILE.npz:ARRAY".
std::string expected_file(const std::string& argument);

/// Throws `BadInput` unless its extension is one that can be read.
void check_expected_name(const std::string& argument);

/// Reads a .npy, .npz, .csv or .txt for a buffer of `length` cells. What it skips or rounds is
/// added to `notes`. Throws `BadInput`.
HostArray read_expected(const std::string& argument, const BufferInfo& buffer, int length,
                        Progress& progress, std::vector<std::string>& notes);

/// The numbers of a table, row by row. Text has no type, so each is rounded as the buffer would
/// store it, if the buffer can.
HostArray read_expected_table(const FileContents& file, const BufferInfo& buffer, int length,
                              std::vector<std::string>& notes);

}  // namespace warpwalk
