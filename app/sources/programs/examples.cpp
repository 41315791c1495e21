// Lists the embedded examples, and keeps an unchanged copy of each in the build cache.
#include "app/sources/programs/examples.hpp"

#include <algorithm>
#include <vector>

#include "app/io/files.hpp"
#include "app/sources/code/build_cache.hpp"
#include "gpu/base/embedded.hpp"

namespace warpwalk {

std::span<const EmbeddedFile> embedded_examples();

namespace {

constexpr const char* example_folder = ".example";

Example described(const EmbeddedFile& file) {
  const std::string_view line = file.text.substr(0, file.text.find('\n')).substr(3);
  const std::size_t colon = line.find(": ");
  return {std::filesystem::path(file.path).stem(), line.substr(0, colon), line.substr(colon + 2),
          file.text};
}

}  // namespace

std::span<const Example> all_examples() {
  static const std::vector<Example> examples = [] {
    std::vector<Example> all(embedded_examples().size());
    std::ranges::transform(embedded_examples(), all.begin(), described);
    return all;
  }();
  return examples;
}

const Example* find_example(std::string_view name) {
  const auto found = std::ranges::find(all_examples(), name, &Example::name);
  return found == all_examples().end() ? nullptr : &*found;
}

const Example* example_in(const std::filesystem::path& file) {
  return file.parent_path().extension() == example_folder ? find_example(file.stem().string())
                                                          : nullptr;
}

std::filesystem::path unpack_example(const Example& example) {
  const std::filesystem::path folder = BuildKey().add(example.text).entry(example_folder);
  const std::string name = example.name + ".cu";
  Progress unwatched;
  // Writing it again would make a window that shows it reload.
  if (!use_cache_entry(folder) || !exists(folder / name) ||
      read_file(folder / name, unwatched) != example.text) {
    std::error_code reported_by_write;
    std::filesystem::create_directories(folder, reported_by_write);
    write_file(folder / name, example.text);
  }
  return folder / name;
}

}  // namespace warpwalk
