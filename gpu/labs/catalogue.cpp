// Looks labs, variants and source files up by name.
#include "gpu/labs/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "gpu/labs/generated.hpp"
#include "gpu/runtime/embedded.hpp"
#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {

std::span<const EmbeddedFile> embedded_variants();

namespace {

const std::vector<SourceFile>& all_sources() {
  static const std::vector<SourceFile> sources = [] {
    std::vector<SourceFile> files;
    for (auto [path, text] : embedded_variants()) {
      files.push_back({path, {}});
      for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
           text.remove_prefix(end + 1)) {
        files.back().lines.push_back(text.substr(0, end));
      }
    }
    return files;
  }();
  return sources;
}

}  // namespace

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

HostFunction host_function(Backend backend, std::string_view lab, std::string_view variant) {
  for (const CompiledVariant& compiled : compiled_variants()) {
    if (compiled.backend == backend && compiled.lab == lab && compiled.name == variant)
      return compiled.host;
  }
  throw Unavailable(
      fmt::format("The variant {} is tuned for a CUDA GPU, and cannot run on the CPU. Choose "
                  "another variant, or see what warpwalk doctor says of the GPU.",
                  variant));
}

std::string_view SourceFile::line(int number) const {
  return number >= 1 && number <= std::ssize(lines) ? lines[number - 1] : "";
}

const SourceFile& variant_source(std::string_view lab, std::string_view variant) {
  const std::string path = fmt::format("{}/{}.cu", lab, variant);
  const auto found = std::ranges::find(all_sources(), path, &SourceFile::path);
  if (found == all_sources().end()) throw std::logic_error(path + " is not embedded");
  return *found;
}

std::vector<const SourceFile*> variant_files(std::string_view lab, std::string_view variant) {
  std::vector<const SourceFile*> files = {&variant_source(lab, variant)};
  for (std::size_t next = 0; next < files.size(); ++next) {
    for (const std::string_view line : files[next]->lines) {
      if (!line.starts_with("#include \"")) continue;
      // Headers have names that are unique among the labs.
      const std::string_view quoted = line.substr(0, line.rfind('"'));
      const std::string name = "/" + std::string(quoted.substr(quoted.find_last_of("/\"") + 1));
      const auto header = std::ranges::find_if(
          all_sources(), [&](const SourceFile& file) { return file.path.ends_with(name); });
      if (header != all_sources().end()) files.push_back(&*header);
    }
  }
  return files;
}

const SourceFile& source_at(std::string_view lab, std::string_view variant, Place place) {
  for (const SourceFile* file : variant_files(lab, variant)) {
    if (file->place(0).file == place.file) return *file;
  }
  return variant_source(lab, variant);
}

}  // namespace warpwalk
