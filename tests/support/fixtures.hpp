// What most tests need: a device, a run on it, its buffers, and a folder of their own.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "app/sources/spec.hpp"
#include "gpu/analysis/findings.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {

/// Null if this machine has no CUDA device.
Device* device_of(Backend backend);

/// Runs each test on the CPU, and on the GPU, where it is skipped if there is none.
class OnDevice : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (device_of(GetParam()) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  }

  static Device& device() { return *device_of(GetParam()); }
};

#define ON_EACH_DEVICE(Suite)                                                       \
  using Suite = OnDevice; /* NOLINT(bugprone-macro-parentheses) */                  \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(Backend::cpu, Backend::cuda), \
                           [](const auto& test) { return backend_name(test.param); })

/// A lab's run on generated data, or on `values` as --values takes them.
std::unique_ptr<RunAnalysis> run_lab(Device& device, std::string_view lab, Settings given,
                                     std::optional<std::string> values = {},
                                     std::optional<std::size_t> budget = {});

struct Trial {
  std::string lab;
  Settings given;
};

/// Every traced variant of every lab, or else every tuned one, and the settings that launch kernels
/// of their own.
/// `size` as a lab takes it. A large one is cut down for a lab whose size is the side of a matrix.
std::string trial_size(const Lab& lab, int size);
std::vector<Trial> every_trial(int size, int block, bool tuned = false);
std::string name_of(const Trial& trial);

std::vector<unsigned char> bytes_of(RunSource& source, int step, int buffer);

/// A negative `step` is the last.
template <class T>
std::vector<T> values_of(RunSource& source, std::string_view buffer, int step = -1) {
  const std::vector<unsigned char> bytes = bytes_of(
      source, step < 0 ? source.timeline().steps() : step, source.timeline().require(buffer));
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<unsigned char*>(values.data()));
  return values;
}

/// The message of the `Error` that `work` throws.
std::string error_of(const std::function<void()>& work);

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The text of a file, by its path from the project's root, which is where the tests are run.
std::string project_file(const std::string& path);

/// A new folder, which is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(std::string_view name) const { return folder_ / name; }
  /// Returns the path.
  std::string write(std::string_view name, std::string_view bytes) const;
  /// Empty if there is no such file.
  std::string read(std::string_view name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace warpwalk
