// Opens devices once, starts runs, and keeps scratch folders.
#include "tests/support/fixtures.hpp"

#include <fstream>

#include "app/io/files.hpp"

namespace warpwalk {

Device* device_of(Backend backend) {
  // They are never destroyed: CUDA may have shut down before the last static is.
  static Device* const cpu = open_cpu_device().release();
  if (backend == Backend::cpu) return cpu;
  static Device* const cuda = []() -> Device* {
    try {
      return open_cuda_device().release();
    } catch (const Unavailable&) {
      return nullptr;
    }
  }();
  return cuda;
}

std::unique_ptr<RunAnalysis> run_lab(Device& device, std::string_view lab, Settings given,
                                     std::optional<std::string> values,
                                     std::optional<std::size_t> budget) {
  static Progress unwatched;
  LabConfig config{.lab = &find_lab(lab), .given = std::move(given), .budget = budget};
  if (values)
    config.input = std::make_shared<Input>(
        load_input({.values = std::move(values)},
                   config.lab->wants(config.lab->resolve(config.given)), unwatched));
  return std::make_unique<RunAnalysis>(start_lab(device, unwatched, config));
}

std::string trial_size(const Lab& lab, int size) {
  return std::to_string(size <= 33 ? size : lab.size_of(size));
}

std::vector<Trial> every_trial(int size, int block, bool tuned) {
  const std::vector<Trial> extras = {
      {"compact", {{"padding", "on"}}},
      {"compact", {{"keep", "after"}}},
      {"scan", {{"type", "f32"}, {"mode", "inclusive"}}},
      {"reduce", {{"type", "f32"}}},
      {"reduce", {{"distribution", "picture"}}},
      {"radix", {{"type", "f32"}}},
      {"kdtree", {{"dimensions", "2"}, {"axis", "widest"}, {"query", "0.4,-1,0.2"}}},
      {"sah", {{"ray", "-0.9,0.6,2,0.6,-0.5,-1"}}}};
  std::vector<Trial> trials;
  for (const Lab& lab : all_labs()) {
    for (const Variant& variant : lab.variants) {
      if (variant.tuned != tuned) continue;
      Settings given = {
          {"variant", variant.name},
          {"size", trial_size(lab, size)},
          {"block", std::to_string(std::max(block, lab.smallest_block(variant.name)))}};
      if (lab.name == "kdtree") given.set("leaf", "2");
      trials.push_back({lab.name, given});
      for (const Trial& extra : extras) {
        if (extra.lab != lab.name) continue;
        trials.push_back({lab.name, given});
        for (const auto& [name, value] : extra.given.all()) trials.back().given.set(name, value);
      }
    }
  }
  return trials;
}

std::string name_of(const Trial& trial) {
  std::string name = trial.lab;
  for (const auto& [setting, value] : trial.given.all())
    name += fmt::format(" --set {}={}", setting, value);
  return name;
}

std::vector<unsigned char> bytes_of(RunSource& source, int step, int buffer) {
  source.seek(step);
  const BufferView view = source.view(step, buffer);
  std::vector<unsigned char> bytes(view.bytes());
  source.device().download(bytes.data(), view.data, bytes.size());
  return bytes;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string project_file(const std::string& path) {
  Progress unwatched;
  return read_file(path, unwatched);
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "warpwalk-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("Cannot make a scratch folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  std::ifstream file(path(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace warpwalk
