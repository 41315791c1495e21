// Chooses the reader by the file's extension, and the array of a .npz by its name.
#include "app/io/expected.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/array_file.hpp"
#include "app/io/files.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

std::string expected_file(const std::string& argument) {
  const std::size_t end = lower_case(argument).rfind(".npz:");
  return end == std::string::npos ? argument : argument.substr(0, end + 4);
}

void check_expected_name(const std::string& argument) {
  const std::string path = expected_file(argument);
  const std::string extension = extension_of(path);
  if (is_array_file(path) || extension == ".csv" || extension == ".tsv" || extension == ".txt")
    return;
  throw BadInput(fmt::format(
      "Cannot tell how to read '{}'. Expected values are a .npy, .npz, .csv or .txt file.{}", path,
      extension == ".wwk" || extension == ".cu" ? " To compare two runs, use --against." : ""));
}

HostArray read_expected(const std::string& argument, const BufferInfo& buffer, int length,
                        Progress& progress, std::vector<std::string>& notes) {
  check_expected_name(argument);
  const std::string path = expected_file(argument);
  const std::string file_name = std::filesystem::path(path).filename();
  std::string bytes = read_file(path, progress);
  if (extension_of(path) == ".txt" && buffer.is_text()) {
    HostArray text{buffer.type, {std::ssize(bytes)}};
    text.take_bytes(std::move(bytes));
    return text;
  }
  if (!is_array_file(path))
    return read_expected_table({file_name, bytes, progress}, buffer, length, notes);

  const ArrayFile file(path, std::move(bytes), progress);
  const std::vector<std::string>& names = file.names();
  if (path == argument && names.size() == 1) return file.read(0, notes);
  const std::string wanted = path == argument ? buffer.name : argument.substr(path.size() + 1);
  const auto found = std::ranges::find(names, wanted);
  if (found == names.end())
    throw BadInput(fmt::format("{0} has no array '{1}'. It has {2:.300}. Choose one as in {0}:{3}.",
                               file_name, wanted, listed(names), names.front()));
  return file.read(found - names.begin(), notes);
}

}  // namespace warpwalk
