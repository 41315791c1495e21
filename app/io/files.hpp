// Reads a whole file, and writes a file so that a failure leaves the old one as it was.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "gpu/base/progress.hpp"

namespace warpwalk {

/// Also the limit of an array in a .npz file, once it is unpacked.
constexpr std::size_t largest_file = std::size_t{8} << 30;

/// With the dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

std::string lower_case(std::string_view text);

/// Throws `BadInput`, naming the file and the cause.
std::string read_file(const std::filesystem::path& path, Progress& progress);

/// Writes to a temporary file in the same folder. `commit` renames it to the destination.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Lets a child process write to the file.
  int descriptor() const { return fileno(file_); }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path scratch_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws `BadInput` if the file already exists.
void write_new_file(const std::filesystem::path& path, std::string_view bytes);

/// Installs signal handlers that remove the temporary file before the program ends.
void clean_up_on_signals();

}  // namespace warpwalk
