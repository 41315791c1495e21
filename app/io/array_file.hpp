// Reads the arrays of a .npy or .npz file with their own types and shapes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/base/progress.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {

class NpzArchive;

bool is_array_file(const std::string& path);

/// Its functions throw `BadInput`, naming the file, the array and the cause.
class ArrayFile {
 public:
  /// `bytes` are the file's. The name's extension says which of the two formats it has.
  ArrayFile(const std::string& path, std::string bytes, Progress& progress);
  ArrayFile(const ArrayFile&) = delete;
  ArrayFile& operator=(const ArrayFile&) = delete;
  ~ArrayFile();

  /// The one array of a .npy is named after the file.
  const std::vector<std::string>& names() const { return names_; }
  /// Adds a sentence to `notes` if a value is not shown exactly as it is stored.
  HostArray read(std::size_t index, std::vector<std::string>& notes) const;
  const std::shared_ptr<const std::string>& bytes() const { return bytes_; }

 private:
  std::string file_name_;
  std::shared_ptr<const std::string> bytes_;
  Progress& progress_;
  std::unique_ptr<NpzArchive> archive_;  ///< Null for a .npy.
  std::vector<std::string> names_;
};

}  // namespace warpwalk
