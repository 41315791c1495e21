// A .npz file is a zip archive of .npy files, which libzip reads.
#include "app/io/npz_archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include "app/io/files.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr zip_int64_t most_npz_arrays = 4096;
constexpr std::size_t unpack_piece = 1 << 16;

zip* open_zip(const FileContents& file) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(file.bytes.data(), file.bytes.size(), 0, &error);
  zip* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive != nullptr) return archive;
  zip_source_free(source);
  file.refuse(fmt::format("it is cut short, or not a .npz file ({})", cause));
}

}  // namespace

NpzArchive::NpzArchive(const FileContents& file) : file_(file), zip_(open_zip(file), zip_discard) {
  const zip_int64_t count = zip_get_num_entries(zip_.get(), 0);
  if (count > most_npz_arrays)
    file.refuse(fmt::format("it has {} arrays, and the limit is {}", format_count(count),
                            format_count(most_npz_arrays)));
  for (std::uint64_t index = 0; static_cast<zip_int64_t>(index) < count; ++index) {
    const char* entry = zip_get_name(zip_.get(), index, 0);
    if (entry == nullptr || !std::string_view(entry).ends_with(".npy")) continue;
    Array array{.name = entry, .zip_index = index};
    array.name.resize(array.name.size() - 4);
    array.label = fmt::format("{}, array {}", file.name, array.name);
    array.header = parse_npy_header({array.label, unpack(index, unpack_piece), file.progress});
    arrays_.push_back(std::move(array));
  }
}

std::string NpzArchive::unpack(std::uint64_t zip_index, std::size_t enough) const {
  const auto refuse = [&](const char* cause) {
    file_.refuse(fmt::format("an array cannot be unpacked ({}). Save the file again", cause));
  };
  zip_stat_t stated{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(
      zip_fopen_index(zip_.get(), zip_index, 0), zip_fclose);
  if (entry == nullptr || zip_stat_index(zip_.get(), zip_index, 0, &stated) != 0)
    refuse(zip_strerror(zip_.get()));
  if (enough > largest_file && stated.size > largest_file)
    file_.refuse("an array is larger than the limit of " + format_bytes(largest_file));

  // Grow with the data, since the stated size may be wrong. The last read checks the CRC.
  std::string bytes;
  for (zip_int64_t got = 1; got > 0 && bytes.size() < enough;) {
    const std::size_t had = bytes.size();
    if (had > stated.size) refuse("it is longer than the archive says");
    file_.progress.report("Unpacking the file",
                          static_cast<double>(had) / (static_cast<double>(stated.size) + 1));
    bytes.resize(had + unpack_piece);
    got = zip_fread(entry.get(), &bytes[had], unpack_piece);
    if (got < 0) refuse(zip_file_strerror(entry.get()));
    bytes.resize(had + got);
  }
  return bytes;
}

}  // namespace warpwalk
