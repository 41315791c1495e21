// A fatbin: one source file's PTX and cubins, for several architectures.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::images {

struct FatbinHead {
  static constexpr std::uint32_t expected_magic = 0xBA55ED50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t head_bytes;
  std::uint64_t body_bytes;
};

struct FatbinEntry {
  enum class Packing : std::uint8_t { none, lz4, zstd };

  bool is_ptx;       ///< Otherwise it is a cubin.
  int architecture;  ///< 90 for sm_90.
  Packing packing;
  std::string_view stored;
  std::uint64_t unpacked_bytes;

  /// Empty if it is damaged.
  std::string unpack() const;
};

/// Its PTX and cubins, up to the first entry that is damaged.
std::vector<FatbinEntry> fatbin_entries(std::string_view fatbin);

}  // namespace warpwalk::images
