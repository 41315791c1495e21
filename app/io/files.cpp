// Reads and writes files, and turns system errors into messages.
#include "app/io/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <utility>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/remedies.hpp"

namespace warpwalk {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

std::string read_file(const std::filesystem::path& path, Progress& progress) {
  const auto refuse = [&](std::string_view cause) {
    return BadInput(fmt::format("Cannot read {}: {}.", path.string(), cause));
  };
  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (file == nullptr) throw refuse(std::strerror(errno));
  std::error_code is_stream;
  const std::size_t stated = std::filesystem::file_size(path, is_stream);
  const std::size_t expected = is_stream ? 0 : stated;

  std::string bytes;
  constexpr std::size_t piece = std::size_t{1} << 20;
  for (std::size_t got = piece; got == piece;) {
    const std::size_t had = bytes.size();
    if (std::max(had, expected) > largest_file)
      throw refuse("it is larger than " + format_bytes(largest_file));
    progress.report("Reading the file",
                    expected > 0 ? static_cast<double>(had) / static_cast<double>(expected) : -1);
    if (had == 0) bytes.reserve(expected + piece);
    bytes.resize(had + piece);
    got = std::fread(&bytes[had], 1, piece, file.get());
    bytes.resize(had + got);
  }
  if (std::ferror(file.get()) != 0) throw refuse(std::strerror(errno));
  return bytes;
}

namespace {

/// The latest temporary file, for the signal handler.
std::atomic<const char*> unfinished = nullptr;

}  // namespace

void clean_up_on_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(number, [](int caught) {
      if (const char* path = unfinished.load()) unlink(path);
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    });
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_new_file(const std::filesystem::path& path, std::string_view bytes) {
  // Create the file exclusively first, so that a file made by another process is not replaced.
  std::FILE* claim = std::fopen(path.c_str(), "wxe");
  if (claim == nullptr && errno == EEXIST)
    throw BadInput(fmt::format("{} is there already, and is left as it is. Choose another name.",
                               path.string()));
  if (claim != nullptr) std::fclose(claim);
  try {
    write_file(path, bytes);
  } catch (const Error&) {
    if (claim != nullptr) std::remove(path.c_str());
    throw;
  }
}

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)),
      scratch_(path_.parent_path() / fmt::format(".warpwalk-{}-{}.part", getpid(), gettid())),
      file_(std::fopen(scratch_.c_str(), "wbe")) {
  if (file_ == nullptr) fail();
  unfinished = scratch_.c_str();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::remove(scratch_.c_str());
  const char* own = scratch_.c_str();
  unfinished.compare_exchange_strong(own, nullptr);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(scratch_.c_str(), path_.c_str()) != 0)
    fail();
}

void OutputFile::fail() const {
  const int cause = errno;
  const std::string message =
      fmt::format("Cannot write {}: {}.", path_.string(), std::strerror(cause));
  if (cause == ENOSPC || cause == EDQUOT) throw Unavailable(message + " " + remedy::full_disk);
  throw BadInput(message);
}

}  // namespace warpwalk
