// Tells the kinds of image apart, and chooses among a fatbin's entries as the driver does.
#include "gpu/capture/images/image.hpp"

#include <algorithm>
#include <iterator>

#include "gpu/capture/images/bytes.hpp"
#include "gpu/capture/images/embedded_ptx.hpp"
#include "gpu/capture/images/fatbin.hpp"

namespace warpwalk::images {
namespace {

/// What nvcc's generated host code registers: `__fatBinC_Wrapper_t` of fatbinary_section.h.
struct FatbinWrapper {
  static constexpr std::uint32_t expected_magic = 0x466243B1;
  static constexpr std::uint32_t linked_version = 2;

  std::uint32_t magic;
  std::uint32_t version;
  const char* fatbin;
  const char* const* linked_fatbins;  ///< Ends with null.
};

std::string_view whole_image(const char* start) {
  const std::string_view head(start, sizeof(FatbinHead));
  if (head.starts_with(ELFMAG)) return {start, Cubin::size_at(start)};
  if (const auto fatbin = read_at<FatbinHead>(head, 0); fatbin.magic == FatbinHead::expected_magic)
    return {start, fatbin.head_bytes + fatbin.body_bytes};
  return start;
}

void add_ptx(std::string_view text, ImageContents& contents) {
  if (text = text_at(text, 0); !text.empty()) contents.ptx.emplace_back(text);
}

void add_cubin(std::string_view bytes, ImageContents& contents) {
  const Cubin cubin(bytes);
  std::ranges::move(embedded_ptx(cubin), std::back_inserter(contents.ptx));
  if (contents.variables.empty()) contents.variables = cubin.variables();
}

void add_fatbin(std::string_view bytes, int architecture, ImageContents& contents) {
  const std::vector<FatbinEntry> entries = fatbin_entries(bytes);
  const FatbinEntry* ptx = nullptr;
  const FatbinEntry* cubin = nullptr;
  for (const FatbinEntry& entry : entries) {
    // Machine code runs only within its major version.
    if (entry.architecture > architecture ||
        (!entry.is_ptx && entry.architecture / 10 != architecture / 10))
      continue;
    const FatbinEntry*& best = entry.is_ptx ? ptx : cubin;
    if (best == nullptr || entry.architecture > best->architecture) best = &entry;
  }
  // PTX for an older architecture may be other code than the cubin was made from.
  const bool is_older =
      ptx != nullptr && cubin != nullptr && ptx->architecture < cubin->architecture;
  if (ptx != nullptr && !is_older) add_ptx(ptx->unpack(), contents);
  if (cubin != nullptr) add_cubin(cubin->unpack(), contents);
  if (is_older) add_ptx(ptx->unpack(), contents);
}

}  // namespace

std::vector<std::string_view> image_parts(const void* image) {
  const auto* start = static_cast<const char*>(image);
  const auto wrapper = read_at<FatbinWrapper>({start, sizeof(FatbinWrapper)}, 0);
  if (wrapper.magic != FatbinWrapper::expected_magic) return {whole_image(start)};
  std::vector parts = {whole_image(wrapper.fatbin)};
  if (wrapper.version == FatbinWrapper::linked_version && wrapper.linked_fatbins != nullptr) {
    for (const char* const* linked = wrapper.linked_fatbins; *linked != nullptr; ++linked)
      parts.push_back(whole_image(*linked));
  }
  return parts;
}

ImageContents read_image(const std::vector<std::string_view>& parts, int architecture) {
  ImageContents contents;
  for (const std::string_view part : parts) {
    if (part.starts_with(ELFMAG))
      add_cubin(part, contents);
    else if (read_at<FatbinHead>(part, 0).magic == FatbinHead::expected_magic)
      add_fatbin(part, architecture, contents);
    else
      add_ptx(part, contents);
  }
  return contents;
}

}  // namespace warpwalk::images
