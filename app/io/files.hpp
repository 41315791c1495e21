// Reads a file whole, and writes one so that a failure harms nothing.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "gpu/base/progress.hpp"

namespace warpwalk {

/// With the dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

std::string lower_case(std::string_view text);

/// Throws `BadInput`, naming the file and the cause.
std::string read_file(const std::filesystem::path& path, Progress& progress);

/// Writes beside the destination, which only `commit` replaces.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// For another program to write through.
  int descriptor() const { return fileno(file_); }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path scratch_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws `BadInput` if there is such a file already.
void write_new_file(const std::filesystem::path& path, std::string_view bytes);

/// From here on, a signal that ends the program first removes the file that is being written.
void clean_up_on_signals();

}  // namespace warpwalk
