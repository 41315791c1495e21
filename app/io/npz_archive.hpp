// Lists and unpacks the arrays of a .npz file. It knows nothing about labs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "app/io/npy_header.hpp"

struct zip;

namespace warpwalk {

class NpzArchive {
 public:
  struct Array {
    std::string name;   ///< Without ".npy".
    std::string label;  ///< For messages: "a.npz, array name".
    NpyHeader header;
    std::uint64_t zip_index;
  };

  /// Reads only the headers. The bytes of `file` must live as long as the archive.
  explicit NpzArchive(const FileContents& file);

  const std::vector<Array>& arrays() const { return arrays_; }
  /// The bytes of a whole .npy file.
  std::string unpack(const Array& array) const { return unpack(array.zip_index, SIZE_MAX); }

 private:
  /// Stops when it has at least `enough` bytes.
  std::string unpack(std::uint64_t zip_index, std::size_t enough) const;

  FileContents file_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::vector<Array> arrays_;
};

}  // namespace warpwalk
