// Walks a fatbin's entries. NVIDIA does not document the layout: this is what nvcc writes.
#include "gpu/capture/images/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include "gpu/capture/images/bytes.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::images {
namespace {

struct EntryHead {
  static constexpr std::uint16_t ptx = 1;
  static constexpr std::uint16_t cubin = 2;
  static constexpr std::uint64_t lz4_flag = 0x2000;
  static constexpr std::uint64_t zstd_flag = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t head_bytes;
  std::uint64_t padded_bytes;
  std::uint32_t packed_bytes;
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t architecture;
  std::uint32_t name_offset;
  std::uint32_t name_bytes;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpacked_bytes;
};

}  // namespace

std::string FatbinEntry::unpack() const {
  if (packing == Packing::none) return std::string(stored);
  if (unpacked_bytes > ptx::Module::most_bytes) return {};
  std::string bytes(unpacked_bytes, '\0');
  const std::size_t size =
      packing == Packing::zstd
          ? ZSTD_decompress(bytes.data(), bytes.size(), stored.data(), stored.size())
          : LZ4_decompress_safe(stored.data(), bytes.data(), static_cast<int>(stored.size()),
                                static_cast<int>(bytes.size()));
  if (size != bytes.size()) bytes.clear();
  return bytes;
}

std::vector<FatbinEntry> fatbin_entries(std::string_view fatbin) {
  using Packing = FatbinEntry::Packing;
  std::vector<FatbinEntry> entries;
  for (std::uint64_t at = read_at<FatbinHead>(fatbin, 0).head_bytes; at < fatbin.size();) {
    const auto head = read_at<EntryHead>(fatbin, at);
    const std::string_view padded = slice(fatbin, at + head.head_bytes, head.padded_bytes);
    if (head.head_bytes < sizeof head || padded.size() != head.padded_bytes) break;
    at += head.head_bytes + head.padded_bytes;
    if (head.kind != EntryHead::ptx && head.kind != EntryHead::cubin) continue;
    const Packing packing = (head.flags & EntryHead::zstd_flag) != 0  ? Packing::zstd
                            : (head.flags & EntryHead::lz4_flag) != 0 ? Packing::lz4
                                                                      : Packing::none;
    entries.push_back({head.kind == EntryHead::ptx, static_cast<int>(head.architecture), packing,
                       packing == Packing::none ? padded : padded.substr(0, head.packed_bytes),
                       head.unpacked_bytes});
  }
  return entries;
}

}  // namespace warpwalk::images
