// Reads sources, and follows their includes.
#include "app/sources/code/source_files.hpp"

#include <fmt/core.h>

#include <mutex>

#include "app/io/files.hpp"
#include "app/io/text.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// A trace holds a line's number in 16 bits.
constexpr std::ptrdiff_t most_lines = 60'000;
constexpr std::size_t most_source_bytes = 4 << 20;
constexpr std::size_t most_source_files = 64;

const SourceFile* read_source_file(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (std::filesystem::exists(path, unreadable) &&
      (!std::filesystem::is_regular_file(path, unreadable) ||
       std::filesystem::file_size(path, unreadable) > most_source_bytes))
    throw BadInput(fmt::format("{} is not a plain file of at most {}.", path.string(),
                               format_bytes(most_source_bytes)));
  Progress unwatched;
  const std::string bytes = read_file(path, unwatched);
  std::string storage;
  std::string text;
  for (const char letter : as_utf8(bytes, storage)) {
    if (letter != '\r') text += letter == '\t' ? "  " : std::string(1, letter);
  }
  if (std::ranges::count(text, '\n') > most_lines)
    throw BadInput(
        fmt::format("{} has more than {} lines.", path.string(), format_count(most_lines)));

  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, SourceFile> kept;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = kept.try_emplace({path, std::move(text)});
  if (is_new) entry->second = read_source(entry->first.first, entry->first.second);
  return &entry->second;
}

std::optional<std::filesystem::path> local_include(const SourceFile& file, std::string_view line) {
  const std::optional<std::string_view> name = included_by(line);
  if (!name || !name->starts_with('"')) return std::nullopt;
  return (std::filesystem::path(file.path).parent_path() / name->substr(1)).lexically_normal();
}

/// The existing file that a line includes.
std::optional<std::filesystem::path> find_include(const SourceFile& file, std::string_view line,
                                                  const std::vector<std::string>& folders) {
  const std::optional<std::string_view> name = included_by(line);
  if (!name) return std::nullopt;
  std::error_code absent;
  if (auto beside = local_include(file, line); beside && exists(*beside, absent)) return beside;
  for (const std::filesystem::path folder : folders) {
    if (const auto path = folder / name->substr(1); exists(path, absent))
      return path.lexically_normal();
  }
  return std::nullopt;
}

std::vector<const SourceFile*> follow_includes(const std::vector<std::filesystem::path>& paths,
                                               const std::vector<std::string>& folders,
                                               bool is_lenient) {
  std::vector<const SourceFile*> files;
  files.reserve(paths.size());
  for (const std::filesystem::path& path : paths)
    files.push_back(read_source_file(std::filesystem::absolute(path).lexically_normal()));
  for (std::size_t next = 0; next < files.size(); ++next) {
    for (const std::string_view line : files[next]->lines) {
      const std::optional<std::filesystem::path> header = find_include(*files[next], line, folders);
      if (!header || std::ranges::count(files, header->string(), &SourceFile::path) > 0) continue;
      try {
        if (files.size() >= most_source_files)
          throw BadInput(fmt::format("{} includes more than {} files of its own.",
                                     paths.front().string(), most_source_files));
        files.push_back(read_source_file(*header));
      } catch (const BadInput&) {
        if (!is_lenient) throw;
      }
    }
  }
  return files;
}

}  // namespace

std::optional<std::string_view> included_by(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) return std::nullopt;
  const std::size_t open = line.find_first_of("<\"");
  if (open == std::string_view::npos) return std::nullopt;
  return line.substr(open, line.find_first_of(">\"", open + 1) - open);
}

std::vector<const SourceFile*> read_sources(const std::filesystem::path& path) {
  return follow_includes({path}, {}, false);
}

std::vector<const SourceFile*> read_sources_leniently(
    const std::vector<std::filesystem::path>& paths, const std::vector<std::string>& folders) {
  return follow_includes(paths, folders, true);
}

void Joiner::mark(const SourceFile& file, int line) {
  std::string name(file.path);
  std::ranges::replace_if(
      name, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; }, '_');
  if (numbered_) text_ += fmt::format("#line {} \"{}\"\n", line, name);
}

void Joiner::add(const SourceFile& file) {
  if (std::ranges::count(joined_, &file) > 0) return;
  joined_.push_back(&file);
  mark(file, 1);
  for (int number = 1; number <= std::ssize(file.lines); ++number) {
    const std::string_view line = file.line(number);
    const std::optional<std::filesystem::path> path = local_include(file, line);
    const SourceFile* header = path ? find_(*path) : nullptr;
    if (header == nullptr && trim(line) != "#pragma once") {
      text_.append(line) += '\n';
      continue;
    }
    if (header != nullptr) add(*header);
    if (!numbered_ && !text_.ends_with("\n\n")) text_ += '\n';
    mark(file, number + 1);
  }
}

}  // namespace warpwalk
