// Looks labs, variants and source files up by name.
#include "gpu/labs/catalogue.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <stdexcept>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/generated.hpp"

namespace warpwalk {

const SourceFile* find_source(const std::filesystem::path& path, const Fault* fault) {
  static const auto sources = [] {
    std::map<std::string, SourceFile> files;
    for (const auto [name, text] : embedded_variants())
      files.emplace(name, read_source(name, text));
    for (const auto [name, text] : embedded_differences())
      files.emplace(name, read_source(name.substr(name.find('/') + 1), text, true));
    return files;
  }();
  auto found = fault != nullptr ? sources.find(fault->name / path) : sources.end();
  if (found == sources.end()) found = sources.find(path);
  return found != sources.end() ? &found->second : nullptr;
}

SourceFile read_source(std::string_view path, std::string_view text, bool marked) {
  SourceFile file{path, file_id(path.data())};
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const char change =
        marked && (line.starts_with("+|") || line.starts_with("-|")) ? line[0] : ' ';
    if (change != ' ') line.remove_prefix(2);
    if (change != '-') file.lines.push_back(line);
    file.rows.push_back(
        {line, change == '-' ? 0 : static_cast<int>(file.lines.size()), change == '+'});
  }
  return file;
}

const std::vector<Lab>& all_labs() {
  static const std::vector<Lab> labs = declared_labs();
  return labs;
}

const Lab& find_lab(std::string_view name) {
  std::vector<std::string> names;
  for (const Lab& lab : all_labs()) {
    if (lab.name == name) return lab;
    names.push_back(lab.name);
  }
  throw BadInput(fmt::format("No lab is called '{}'. The labs are {}.", name, listed(names)));
}

Code variant_code(Backend backend, std::string_view lab, std::string_view variant) {
  for (const CompiledVariant& compiled : compiled_variants()) {
    if (compiled.backend == backend && compiled.lab == lab && compiled.name == variant)
      return {compiled.host,
              std::ranges::find(embedded_ptx(), compiled.ptx, &EmbeddedFile::path)->text};
  }
  throw Unavailable(
      fmt::format("The variant {} is tuned for a CUDA GPU, and cannot run on the CPU. Choose "
                  "another variant, or run warpwalk doctor to check the GPU.",
                  variant));
}

std::vector<const SourceFile*> variant_files(std::string_view lab, std::string_view variant,
                                             const Fault* fault) {
  std::vector<const SourceFile*> files = {
      find_source(fmt::format("{}/{}.cu", lab, variant), fault)};
  if (files.front() == nullptr)
    throw std::logic_error(fmt::format("{} has no file for {}", lab, variant));
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::filesystem::path folder = std::filesystem::path(files[next]->path).parent_path();
    for (const std::string_view line : files[next]->lines) {
      if (!line.starts_with("#include \"")) continue;
      if (const SourceFile* header =
              find_source((folder / split(line, '"')[1]).lexically_normal(), fault))
        files.push_back(header);
    }
  }
  return files;
}

}  // namespace warpwalk
