// The commands with which nvcc or clang compiles and links a program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/sources/code/build_cache.hpp"
#include "app/sources/programs/build.hpp"

namespace warpwalk {

class BuildCommands {
 public:
  using Words = std::vector<std::string>;

  /// Chooses the compiler. Throws `Unavailable`, saying what to install, if there is none.
  explicit BuildCommands(const BuildRequest& request);

  bool uses_clang() const { return uses_clang_; }
  const std::string& compiler() const { return compiler_; }
  /// A hash of the tools, and of the environment that they read.
  BuildKey key() const;

  /// The text that is compiled for a file: it defines the macros, and includes the file. nvcc
  /// passes its arguments through a shell, so no name or value of the user's is among them.
  std::string unit_of(const std::filesystem::path& file) const;
  /// To be run in order. They leave UNIT.o, and lists of the files that they read in UNIT*.d.
  std::vector<Words> compile(const std::filesystem::path& file, const std::string& unit) const;
  Words link(const Words& inputs, const std::string& executable) const;

 private:
  Words compiler_words(const std::filesystem::path& file) const;

  const BuildRequest& request_;
  bool uses_clang_ = false;
  std::string compiler_;
  std::string linker_;
  Words architecture_ = {"-arch=compute_80"};
  std::filesystem::path runtime_folder_;  ///< Empty for a GPU.
};

}  // namespace warpwalk
