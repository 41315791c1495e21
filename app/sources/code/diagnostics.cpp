// Finds each error in a log, and the user's line that it is about.
#include "app/sources/code/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// A compiler's line may hold FILE:LINE:, FILE(LINE), or "at line LINE of FILE".
std::optional<Diagnostic> place_in(std::string_view input,
                                   const std::vector<const SourceFile*>& files) {
  for (const SourceFile* file : files) {
    const std::size_t at = input.find(file->path);
    if (at == nowhere) continue;
    const std::string_view before = input.substr(0, at);
    const std::string_view rest =
        before.ends_with(" of ") && before.rfind("line ") != nowhere
            ? before.substr(before.rfind("line ") + 5)
            : input.substr(std::min(at + file->path.size() + 1, input.size()));
    if (const auto line = parse_index(rest.substr(0, rest.find_first_of(":), "))))
      return Diagnostic{file, std::clamp<int>(*line, 1, std::max<int>(file->lines.size(), 1))};
  }
  return std::nullopt;
}

/// Empty if the line reports no error. GCC quotes code after a bar.
std::string_view error_in(std::string_view input) {
  for (const std::string_view linker : {"undefined reference to ", "multiple definition of "}) {
    if (const std::size_t at = input.find(linker); at != nowhere)
      return input.substr(at, input.find(';', at) - at);
  }
  const std::size_t at = std::min(input.find("error: "), input.find("error #"));
  if (at == nowhere || input.find('|') < at || input.find(": ", at) == nowhere ||
      input.starts_with("collect2") || input.starts_with("clang"))
    return {};
  return input.substr(input.find(": ", at) + 2);
}

}  // namespace

std::string shortened(std::string_view message) {
  constexpr std::size_t most = 300;
  if (message.size() <= most) return std::string(message);
  return std::string(message.substr(0, std::min(message.rfind(' ', most), most))) + " …";
}

std::vector<Diagnostic> compiler_diagnostics(std::string_view log,
                                             const std::vector<const SourceFile*>& files,
                                             const Rewording& reword) {
  constexpr std::size_t most = 8;
  const std::vector<std::string_view> lines = split(log, '\n');
  std::vector<Diagnostic> found;
  // For an error inside a library's template, GCC names the user's line before the error, and
  // nvcc and clang after it.
  Diagnostic latest{files.front(), 1};
  for (auto line = lines.begin(); line != lines.end() && found.size() < most; ++line) {
    std::optional<Diagnostic> place = place_in(*line, files);
    const std::string_view error = error_in(*line);
    for (auto next = line + 1; !error.empty() && !place && next != lines.end(); ++next) {
      if (!error_in(*next).empty()) break;
      if (next->find(" at line ") != nowhere || next->ends_with("requested here"))
        place = place_in(*next, files);
    }
    latest = place.value_or(latest);
    if (error.empty() ||
        (!found.empty() && found.back().file == latest.file && found.back().line == latest.line))
      continue;
    found.push_back({latest.file, latest.line, reword(error, latest.file->line(latest.line))});
  }
  return found;
}

void throw_build_failure(const std::string& compiler, std::string_view log,
                         const std::vector<const SourceFile*>& files, const Rewording& reword) {
  const auto is_named = [&](const SourceFile* file) { return log.find(file->name()) != nowhere; };
  if (std::ranges::any_of(files, is_named) && log.find("No space left") == nowhere) {
    if (std::vector<Diagnostic> found = compiler_diagnostics(log, files, reword); !found.empty())
      throw CompileError(files, std::move(found));
  }
  throw Unavailable(
      fmt::format("{} cannot build {}: {:.600}", compiler, files.front()->name(), trim(log)));
}

}  // namespace warpwalk
