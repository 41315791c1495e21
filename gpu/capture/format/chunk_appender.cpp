// Writes each chunk with one system call, under a lock on the file.
#include "gpu/capture/format/chunk_appender.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <libdeflate.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <span>
#include <tuple>
#include <utility>

#include "gpu/base/error.hpp"

namespace warpwalk::format {
namespace {

static_assert(std::endian::native == std::endian::little);

struct [[gnu::packed]] ChunkHead {
  std::array<char, 4> kind;
  std::uint64_t size;
  std::uint32_t checksum;

  std::uint32_t expected_checksum() const { return libdeflate_crc32(0, this, 12); }
};

constexpr std::size_t overhead_bytes = sizeof(ChunkHead) + sizeof(std::uint32_t);

ChunkHead head_of(std::string_view kind, std::uint64_t size) {
  ChunkHead head{{kind[0], kind[1], kind[2], kind[3]}, size, 0};
  head.checksum = head.expected_checksum();
  return head;
}

bool write_parts(int file, std::span<iovec> parts, std::uint64_t at) {
  while (!parts.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(pwritev(file, parts.data(), parts.size(), at));
    if (written < 0) return false;
    at += written;
    std::size_t left = written;
    for (; !parts.empty() && left >= parts[0].iov_len; parts = parts.subspan(1))
      left -= parts[0].iov_len;
    if (!parts.empty())
      parts[0] = {static_cast<char*>(parts[0].iov_base) + left, parts[0].iov_len - left};
  }
  return true;
}

}  // namespace

std::string chunk_bytes(std::string_view kind, std::string_view contents) {
  const ChunkHead head = head_of(kind, contents.size());
  const std::uint32_t checksum = libdeflate_crc32(0, contents.data(), contents.size());
  return std::string(reinterpret_cast<const char*>(&head), sizeof head)
      .append(contents)
      .append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

ChunkAppender::ChunkAppender(const std::string& path, std::string_view signature, Visit visit)
    : file_(open(path.c_str(), O_RDWR | O_CLOEXEC)),
      end_(signature.size()),
      visit_(std::move(visit)) {
  if (file_ < 0) throw BadInput(fmt::format("Cannot write {}: {}.", path, std::strerror(errno)));
  std::string start(signature.size(), '\0');
  if (pread(file_, start.data(), start.size(), 0) < 0 || start != signature) {
    close(file_);
    throw BadInput(fmt::format("{} is not the recording of a program.", path));
  }
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  most_file_bytes_ = limit.rlim_cur;
}

ChunkAppender::~ChunkAppender() { close(file_); }

void ChunkAppender::lock() {
  TEMP_FAILURE_RETRY(flock(file_, LOCK_EX));
  const std::uint64_t size = std::max<off_t>(lseek(file_, 0, SEEK_END), 0);
  while (end_ + overhead_bytes <= size) {
    struct {
      ChunkHead head;
      std::array<char, 48> start;
    } next{};
    if (pread(file_, &next, sizeof next, end_) < 0 ||
        next.head.checksum != next.head.expected_checksum() ||
        next.head.size > size - end_ - overhead_bytes)
      break;
    const std::uint64_t contents = next.head.size;
    visit_({next.head.kind.data(), 4}, {next.start.data(), std::min(contents, next.start.size())},
           {end_ + sizeof(ChunkHead), contents});
    end_ += overhead_bytes + contents;
  }
  if (end_ < size) std::ignore = ftruncate(file_, end_);
}

void ChunkAppender::unlock() const { flock(file_, LOCK_UN); }

std::optional<std::uint64_t> ChunkAppender::append(std::string_view kind,
                                                   std::string_view contents) {
  const std::uint64_t end = end_ + overhead_bytes + contents.size();
  // A write past `ulimit -f` would end the program with a signal.
  if (end > most_file_bytes_) {
    errno = EFBIG;
    return std::nullopt;
  }
  ChunkHead head = head_of(kind, contents.size());
  std::uint32_t checksum = libdeflate_crc32(0, contents.data(), contents.size());
  std::array parts = {iovec{&head, sizeof head},
                      iovec{const_cast<char*>(contents.data()), contents.size()},
                      iovec{&checksum, sizeof checksum}};
  if (!write_parts(file_, parts, end_)) {
    const int cause = errno;
    std::ignore = ftruncate(file_, end_);
    errno = cause;
    return std::nullopt;
  }
  const std::uint64_t at = std::exchange(end_, end) + sizeof head;
  visit_(kind, contents, {at, contents.size()});
  return at;
}

std::string ChunkAppender::read(Contents contents) const {
  std::string bytes(contents.size, '\0');
  bytes.resize(std::max<ssize_t>(pread(file_, bytes.data(), bytes.size(), contents.at), 0));
  return bytes;
}

}  // namespace warpwalk::format
