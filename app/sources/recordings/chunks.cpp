// Walks from one chunk header to the next, and skips the contents.
#include "app/sources/recordings/chunks.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "gpu/base/error.hpp"
#include "gpu/capture/format/writer.hpp"
#include "gpu/capture/warpwalk/capture.hpp"

namespace warpwalk {
namespace {

constexpr std::string_view magic = "WARPWALK";
constexpr std::size_t head_bytes = 16;
constexpr std::size_t checksum_bytes = 4;

std::uint64_t little_endian_number(std::string_view bytes) {
  std::uint64_t number = 0;
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte)
    number = number << 8 | static_cast<unsigned char>(*byte);
  return number;
}

}  // namespace

ChunkFile::ChunkFile(const std::string& path)
    : name_(std::filesystem::path(path).filename()), file_(nullptr, std::fclose) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode)) refuse("it is not a plain file");
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (file_ == nullptr)
    throw BadInput(fmt::format("Cannot read {}: {}.", path, std::strerror(errno)));
  size_ = facts.st_size;
  next_ = magic.size() + 4;
  const std::string start = bytes_at(0, next_);
  if (start.empty()) refuse("it is empty. A program writes it at its first step");
  if (start.size() < next_ || !start.starts_with(magic)) refuse("it is not a Warpwalk recording");
  const std::uint64_t version = little_endian_number(start.substr(magic.size()));
  if (version != wwk::version && version != format::version) {
    refuse(fmt::format(
        "its format has version {}, and this Warpwalk reads up to version {}. Use a newer Warpwalk",
        version, format::version));
  }
  version_ = static_cast<int>(version);
}

std::string ChunkFile::bytes_at(std::uint64_t place, std::size_t size) const {
  std::string bytes(size, '\0');
  const ssize_t got = pread(fileno(file_.get()), bytes.data(), size, static_cast<off_t>(place));
  if (got < 0) refuse(std::strerror(errno));
  bytes.resize(got);
  return bytes;
}

std::optional<Chunk> ChunkFile::next() {
  if (next_ >= size_) return std::nullopt;
  const std::string head = bytes_at(next_, head_bytes);
  problem_ = "it ends in the middle of a step";
  if (head.size() < head_bytes || size_ - next_ < head_bytes + checksum_bytes) return std::nullopt;
  if (little_endian_number(head.substr(12)) != libdeflate_crc32(0, head.data(), 12)) {
    problem_ = fmt::format("it is damaged at byte {}", next_);
    return std::nullopt;
  }
  Chunk chunk{head.substr(0, 4), next_ + head_bytes, little_endian_number(head.substr(4, 8))};
  if (chunk.size > size_ - chunk.place - checksum_bytes) return std::nullopt;
  problem_.clear();
  next_ = chunk.place + chunk.size + checksum_bytes;
  return chunk;
}

bool ChunkFile::read(const Chunk& chunk, std::size_t unit,
                     const std::function<void(std::string_view)>& take) const {
  const std::size_t most = std::max<std::size_t>((std::size_t{4} << 20) / unit, 1) * unit;
  std::uint32_t crc = 0;
  for (std::uint64_t done = 0; done < chunk.size; done += most) {
    const std::size_t size = std::min<std::uint64_t>(most, chunk.size - done);
    const std::string piece = bytes_at(chunk.place + done, size);
    if (piece.size() < size) return false;
    crc = libdeflate_crc32(crc, piece.data(), size);
    take(piece);
  }
  return bytes_at(chunk.place + chunk.size, checksum_bytes) ==
         wwk::little_endian(crc, checksum_bytes);
}

std::optional<std::string> ChunkFile::contents(const Chunk& chunk, std::uint64_t most_bytes) const {
  std::string text;
  if (chunk.size > most_bytes || !read(chunk, 1, [&](std::string_view piece) { text += piece; }))
    return std::nullopt;
  return text;
}

bool ChunkFile::copy(std::uint64_t place, std::span<std::byte> to) const {
  return pread(fileno(file_.get()), to.data(), to.size(), static_cast<off_t>(place)) ==
         std::ssize(to);
}

void ChunkFile::read_all(const std::function<void(std::string_view)>& take) const {
  constexpr std::uint64_t most = 4 << 20;
  for (std::uint64_t done = 0; done < size_; done += most) {
    const std::size_t size = std::min(most, size_ - done);
    const std::string piece = bytes_at(done, size);
    if (piece.size() < size) refuse("it has been overwritten since it was opened");
    take(piece);
  }
}

void ChunkFile::refuse(std::string_view cause) const {
  throw BadInput(fmt::format("{}: {}.", name_, cause));
}

}  // namespace warpwalk
